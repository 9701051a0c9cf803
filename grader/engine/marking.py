"""One submission from its files to a result for each part. Every interface comes through here."""

import functools
from collections.abc import Callable

from grader.engine.explain import explain, explain_graded_only
from grader.engine.trials import Trials
from grader.judge.figures import figures
from grader.judge.outcome import Outcome
from grader.result import PartResult, Status
from grader.rubric.model import Course, Exercise, Part
from grader.rubric.schema import Language
from grader.runners.runner import Runner
from grader.submission import Upload, Work


class Marking:
    """Right work takes one child, shared by its parts. Each failed part then gets its own."""

    def __init__(
        self,
        course: Course,
        exercise: Exercise,
        upload: Upload,
        seed: int | None,
        runner_for: Callable[[Language], Runner],
    ) -> None:
        """A `seed` of None marks the practice draw."""
        self._exercise, self._seed = exercise, seed
        self._work = Work(upload, course, exercise)
        self._trials = Trials(course, exercise, self._work, runner_for)
        self._early_practice: dict[str, tuple[Outcome, str]] = {}
        self._printed: dict[str, str] = {}
        self._with_models: dict[str, Outcome] = {}
        self.flags = list(self._work.flags)
        self.outcomes: dict[str, Outcome] = {}
        """How each part that was run did on the draw that counts, with the student's helpers."""

    def mark(self, with_figures: bool = False, practice_first: bool = False) -> list[PartResult]:
        """`practice_first` is for where one child could leave a file for the next."""
        exercise = self._exercise
        # Helpers go first, so that a part knows which of them have failed.
        ordered = sorted(exercise.parts.values(), key=lambda part: len(exercise.helpers_of(part)))
        judged = self._trials.prepared.keys() - self._trials.withheld
        parts = [part for part in ordered if part.name in judged]
        self._trials.settle(parts)
        if practice_first and self._seed is not None:
            self._early_practice = {p.name: self._trials.practise_alone(p) for p in parts}
        for part in parts:
            if not self._excused_from_stalling(part):
                self.outcomes[part.name], self._printed[part.name] = self._trials.run(
                    part, self._seed
                )
        results = {part.name: self._judge(part) for part in parts}
        results |= {name: self._withheld(exercise.parts[name]) for name in self._trials.withheld}
        if with_figures and self._seed is None:
            for name, outcome in self.outcomes.items():
                results[name].figures = figures(outcome)
        return [results.get(name) or self._missing(part) for name, part in exercise.parts.items()]

    def _failed_helpers(self, part: Part) -> list[str]:
        helpers = [n for n in self._exercise.helpers_of(part) if n not in self._trials.withheld]
        return [name for name in helpers if name not in self.outcomes or self.outcomes[name].failed]

    def _excused_from_stalling(self, part: Part) -> bool:
        """A part that would only wait on an endless helper need not, if it passes without it."""
        leaned_on = (self.outcomes.get(name) for name in self._trials.prepared[part.name].leans_on)
        if not any(helper and helper.status is Status.TIMEOUT for helper in leaned_on):
            return False
        outcome = self._follow_through(part)
        return outcome is not None and not outcome.failed

    def _follow_through(self, part: Part) -> Outcome | None:
        """The part's outcome with model versions of its failed helpers, if it has any."""
        models = self._trials.available_models(part, self._failed_helpers(part))
        if models and part.name not in self._with_models:
            passed = [name for name, outcome in self.outcomes.items() if not outcome.failed]
            self._with_models[part.name] = self._trials.run_with_models(
                part, self._seed, models, passed
            )
        return self._with_models.get(part.name)

    def _missing(self, part: Part) -> PartResult:
        reason = self._work.choices[part.name].absence or f"No function {part.call} was found."
        message = " ".join([reason, *self._work.unread[:3]])
        return PartResult(
            name=part.name,
            status=Status.MISSING,
            score=0,
            max_score=part.spec.points,
            message=message,
        )

    def _withheld(self, part: Part) -> PartResult:
        result = self._new_result(part)
        result.status, result.score = Status.WITHHELD, None
        return result

    def _judge(self, part: Part) -> PartResult:
        result, outcome = self._new_result(part), self.outcomes.get(part.name)
        if outcome and not outcome.failed:
            return self._passed(result, outcome)
        blank = outcome and (outcome.is_blank or self._work.definition(part).hollow)
        if blank and self._work.choices[part.name].untouched:
            result.status, result.score = Status.NOT_STARTED, 0
            result.message = "This part is not started."
            return result
        # A mistake costs points once. Nothing from that run is shown but its score.
        mended = self._follow_through(part)
        if mended and not mended.failed:
            result.conventions = []  # Its own probe met the broken helper, and so showed nothing.
            return self._credited(part, result)
        assert outcome is not None
        outcome = self.outcomes[part.name] = self._look_closer(outcome, result)
        if not outcome.failed:
            return self._passed(self._new_result(part), outcome)
        result.status, result.score = outcome.status, outcome.score
        result.failed_cases = [row.case.title for row in outcome.failed]
        if not result.message and explain_graded_only(result, outcome):
            self.flags.append(f"{part.name} passes the practice draw and fails the graded one.")
        if mended and mended.score > outcome.score:
            result.score = mended.score
            return self._credited(part, result)
        return result

    def _look_closer(self, outcome: Outcome, result: PartResult) -> Outcome:
        """Explain a failure from the practice draw, and make sure that no other part caused it."""
        part = outcome.part
        if outcome.status is not Status.TIMEOUT:
            early = self._early_practice.get(part.name)
            practice, result.printed = early or self._trials.practise_alone(part)
        elif self._seed is None:
            practice = outcome
        else:
            return outcome
        if practice.failed:
            prepared = self._trials.prepared[part.name]
            sources = self._work.sources[self._work.definition(part).language]
            explain(
                result,
                practice,
                [name for name in self._failed_helpers(part) if name in prepared.leans_on],
                functools.partial(sources.locate, prepared.program),
                lambda inputs: [] if self._early_practice else self._trials.call(part, inputs),
            )
        if self._seed is None:
            return practice
        if not practice.failed or practice.beats(outcome):
            return self._trials.run(part, self._seed, alone=True)[0]
        return outcome

    def _new_result(self, part: Part) -> PartResult:
        definition, prepared = self._work.definition(part), self._trials.prepared[part.name]
        renamed = [f"named {definition.name}"] if definition.name != part.name else []
        forbidden = [
            f"{part.name} uses {name}, which this exercise forbids."
            for name in dict.fromkeys(prepared.forbidden)
        ]
        self.flags += [flag for flag in forbidden if flag not in self.flags]
        return PartResult(
            name=part.name,
            status=Status.PASSED,
            score=part.spec.points,
            max_score=part.spec.points,
            file=definition.path,
            language=definition.language,
            conventions=renamed + self._trials.describe_conventions(part),
            notes=[*prepared.notes, *forbidden, *self._work.choices[part.name].flags],
            printed=self._printed.get(part.name, "") if self._seed is None else "",
        )

    @staticmethod
    def _passed(result: PartResult, outcome: Outcome) -> PartResult:
        missed = (row.case.title for row in outcome.rows if not row.passed)
        result.notes += [f"It does not handle {title}. That costs no points." for title in missed]
        return result

    def _credited(self, part: Part, result: PartResult) -> PartResult:
        helpers = " and ".join(self._trials.available_models(part, self._failed_helpers(part)))
        result.notes.append(
            f"Marked with a correct {helpers}, so that the same fault does not cost points twice."
        )
        return result
