"""`grader doctor`: what works on this machine."""

import argparse
import platform
import textwrap

from grader.version import __version__


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """It takes none."""


def run(arguments: argparse.Namespace) -> int:
    from grader.engine.doctor import examine

    print(f"grader {__version__}, Python {platform.python_version()}, {platform.system()}\n")
    findings = list(examine())
    for finding in findings:
        print(
            textwrap.fill(
                finding.text, 80, initial_indent=f"{finding.state:<6}", subsequent_indent=" " * 6
            )
        )
    return 2 if any(finding.state == "FAIL" for finding in findings) else 0
