"""One submission from its files to its Result. Every interface comes through here."""

import functools
from collections.abc import Callable, Sequence

import numpy as np

from grader.engine import conventions
from grader.engine.explain import explain
from grader.judge.faults import describe_fault
from grader.judge.figures import figures
from grader.judge.outcome import Outcome
from grader.program import Call, Observation, Program
from grader.result import PartResult, Status
from grader.rubric.key import Input
from grader.rubric.model import SUFFIXES, Course, Exercise, Part
from grader.rubric.schema import Language
from grader.runners import Runner
from grader.submission import Upload, Work

_PROBE_SHARE = 0.25
"""Of a part's time, for a probe: a call under the wrong convention may never end."""


class Marking:
    def __init__(
        self,
        course: Course,
        exercise: Exercise,
        upload: Upload,
        seed: int | None,
        runner_for: Callable[[Language], Runner],
    ) -> None:
        """A `seed` of None marks the practice draw."""
        self._course, self._exercise, self._seed = course, exercise, seed
        self._runner_for = runner_for
        self._keys = {n: course.answers.key(exercise, p, seed) for n, p in exercise.parts.items()}
        self._shapes = {
            name: tuple(np.ndim(each) for each in next(iter(key.draws.values())).probe.inputs)
            for name, key in self._keys.items()
        }
        self._work = Work(upload, course, exercise)
        self._prepared = self._work.prepare_all(self._shapes)
        self._settled: dict[str, conventions.Settled] = {}
        self._practice: dict[str, tuple[Outcome, str]] = {}
        self.flags = list(self._work.flags)
        self.outcomes: dict[str, Outcome] = {}
        """How each part that was run did on the draw that counts."""

    def mark(self, with_figures: bool = False, practice_first: bool = False) -> list[PartResult]:
        """`practice_first` is for where one child could leave a file for the next."""
        parts = [self._exercise.parts[name] for name in self._prepared]
        self._settle(parts)
        if practice_first and self._seed is not None:
            self._practice = {part.name: self._run(part, None, alone=True) for part in parts}
        printed = {}
        for part in parts:
            self.outcomes[part.name], printed[part.name] = self._run(part, self._seed)
        results: dict[str, PartResult] = {}
        # Helpers first, so that a part knows which of them have failed.
        for part in sorted(
            self._exercise.parts.values(), key=lambda p: len(self._exercise.helpers_of(p))
        ):
            if part.name not in self.outcomes:
                results[part.name] = self._missing(part)
                continue
            result = results[part.name] = self._judge(part, printed[part.name], practice_first)
            if with_figures and self._seed is None:
                result.figures = figures(self.outcomes[part.name])
        return [results[name] for name in self._exercise.parts]

    def _settle(self, parts: Sequence[Part]) -> None:
        """This comes before any graded input is sent, because the report shows what it finds."""
        accept = self._exercise.accept

        def probe(part: Part, calls: Sequence[Call]) -> list[Observation]:
            program, seconds = self._prepared[part.name].program, part.cpu_seconds * _PROBE_SHARE
            return self._runner(part).run(program, calls, seconds, part.memory_mb)[0]

        for language, accepted in (("python", accept.python), ("octave", accept.octave)):
            own = [part for part in parts if self._work.definition(part).language == language]
            self._settled |= conventions.settle(own, self._keys, self._prepared, accepted, probe)

    def _runner(self, part: Part) -> Runner:
        return self._runner_for(self._work.definition(part).language)

    def _call(
        self, part: Part, inputs: Sequence[tuple[Input, ...]], program: Program | None = None
    ) -> tuple[list[Observation], str]:
        calls = [Call(each, self._settled[part.name].reading) for each in inputs]
        program = program or self._prepared[part.name].program
        return self._runner(part).run(program, calls, part.cpu_seconds, part.memory_mb)

    def _run(
        self, part: Part, seed: int | None, alone: bool = False, program: Program | None = None
    ) -> tuple[Outcome, str]:
        """With `alone`, in a new child that has seen no other part and no other draw."""
        key = self._course.answers.key(self._exercise, part, seed)
        draw = key.draws[self._settled[part.name].option]
        if alone:
            self._runner(part).end_child()
        observations, printed = self._call(part, [case.inputs for case in draw.cases], program)
        return Outcome(part, draw, observations), printed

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

    def _judge(self, part: Part, printed: str, practice_first: bool) -> PartResult:
        outcome, prepared = self.outcomes[part.name], self._prepared[part.name]
        result = self._new_result(part)
        if outcome.failed and self._work.choices[part.name].untouched and outcome.is_blank:
            result.status, result.message = Status.NOT_STARTED, "This part is not started."
            return result
        failed_helpers = [
            name
            for name in self._exercise.helpers_of(part)
            if name not in self.outcomes or self.outcomes[name].failed
        ]
        practice = outcome if self._seed is None else None
        if outcome.failed and outcome.status is not Status.TIMEOUT:
            practice, printed = self._practice.get(part.name) or self._run(part, None, alone=True)
            if practice.failed:
                explain(
                    result,
                    practice,
                    [name for name in failed_helpers if name in prepared.leans_on],
                    functools.partial(
                        self._work.sources[self._work.definition(part).language].locate,
                        prepared.program,
                    ),
                    lambda inputs: [] if practice_first else self._call(part, inputs)[0],
                )
            if self._seed is None:
                outcome = practice
            elif _better(practice, outcome):
                # Another part may have spoiled the child that they shared.
                outcome, _ = self._run(part, self._seed, alone=True)
            self.outcomes[part.name] = outcome
        elif outcome.failed and practice:
            explain(result, practice, [], lambda *_: ("", ""), lambda _: [])
        result.printed = printed if practice else ""
        self._record(result, outcome)
        if outcome.failed:
            self._follow_through(
                part, result, [n for n in failed_helpers if n in prepared.mentions]
            )
        if result.status is Status.PASSED:
            return self._cleared(result)
        if not result.message:
            self._graded_only(result, outcome)
        return result

    def _new_result(self, part: Part) -> PartResult:
        definition, prepared = self._work.definition(part), self._prepared[part.name]
        words = conventions.describe(
            part, self._keys[part.name], prepared, self._settled[part.name]
        )
        remarks = [
            f"{part.name} uses {name}, which this exercise forbids."
            for name in dict.fromkeys(prepared.forbidden)
        ]
        self.flags += remarks
        return PartResult(
            name=part.name,
            status=Status.WRONG,
            score=0,
            max_score=part.spec.points,
            file=definition.path,
            language=definition.language,
            conventions=[f"named {definition.name}"] * (definition.name != part.name) + words,
            notes=[*prepared.notes, *remarks, *self._work.choices[part.name].flags],
        )

    def _record(self, result: PartResult, outcome: Outcome) -> None:
        result.status, result.score = outcome.status, outcome.score
        result.failed_cases = [row.case.title for row in outcome.failed]
        if not outcome.failed:
            missed = (row.case.title for row in outcome.rows if not row.passed)
            result.notes += [
                f"It does not handle {title}. That costs no points." for title in missed
            ]

    def _follow_through(self, part: Part, result: PartResult, helpers: list[str]) -> None:
        """A mistake costs points once. Nothing from this run is shown but its score."""
        language = self._work.definition(part).language
        folder = self._exercise.model_folder(language)
        models = [name for name in helpers if (folder / (name + SUFFIXES[language])).is_file()]
        if not models or not self._exercise.follow_through:
            return
        program = self._work.prepare(part, self._shapes[part.name], models).program
        outcome = self._run_with_models(part, program)
        self._runner(part).end_child()
        if not outcome.failed or outcome.score > (result.score or 0):
            result.score = outcome.score
            result.status = result.status if outcome.failed else Status.PASSED
            result.notes.append(
                f"Marked with a correct {' and '.join(models)} in place of yours, so that mistake costs points only once."
            )

    def _run_with_models(self, part: Part, program: Program) -> Outcome:
        """The failed helper may have hidden this part's conventions, so they are settled anew."""
        runner, before = self._runner(part), self._settled[part.name]
        runner.end_child()
        key, accept = self._keys[part.name], self._exercise.accept
        accepted = dict(
            accept.python if self._work.definition(part).language == "python" else accept.octave
        )
        decided = any(
            name != part.name
            and not outcome.failed
            and self._keys[name].convention == key.convention
            for name, outcome in self.outcomes.items()
        )
        if key.convention and decided:
            accepted[key.convention] = [before.option]
        seconds = part.cpu_seconds * _PROBE_SHARE
        self._settled |= conventions.settle(
            [part],
            self._keys,
            self._prepared,
            accepted,
            lambda _, calls: runner.run(program, calls, seconds, part.memory_mb)[0],
        )
        outcome, _ = self._run(part, self._seed, program=program)
        return outcome

    @staticmethod
    def _cleared(result: PartResult) -> PartResult:
        result.mistake = result.output_digest = result.tolerance_ratio = None
        result.message = result.hint = result.call = result.place = result.source_line = ""
        result.failed_cases = []
        return result

    def _graded_only(self, result: PartResult, outcome: Outcome) -> None:
        """Case titles and our own words are all that a graded draw may reveal."""
        stop = next(
            (each for each in outcome.faults if each.kind not in ("error", "skipped")), None
        )
        if stop:
            result.message = describe_fault(stop, outcome.part)
            return
        titles = "; ".join(result.failed_cases)
        result.message = f"It passes the practice cases, but with other numbers it fails: {titles}."
        self.flags.append(f"{result.name} passes the practice draw and fails the graded one.")


def _better(practice: Outcome, graded: Outcome) -> bool:
    """Whether some output is right on a practice case and wrong on its graded twin."""
    twins = {row.case.title: row for row in graded.failed}
    return any(
        mine.kind == "right" and theirs.kind != "right"
        for row in practice.scored
        if row.case.title in twins
        for mine, theirs in zip(row.comparisons, twins[row.case.title].comparisons, strict=True)
    )
