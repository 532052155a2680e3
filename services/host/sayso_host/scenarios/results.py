"""The result of each scenario, and its form as JUnit XML."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from sayso.cli.text import visible


class Result(NamedTuple):
    name: str
    path: Path
    seconds: float
    problems: list[str]
    could_run: bool
    """False if a file could not be read, or its workspace or request was refused. JUnit calls that an error."""


def junit_xml(results: Sequence[Result]) -> bytes:
    root = Element("testsuites")
    suite = SubElement(
        root,
        "testsuite",
        name="sayso",
        tests=str(len(results)),
        failures=str(sum(bool(each.problems) and each.could_run for each in results)),
        errors=str(sum(not each.could_run for each in results)),
        time=f"{sum(each.seconds for each in results):.3f}",
    )
    for result in results:
        # XML cannot hold control characters, even escaped.
        name, file, problems = visible(result.name), visible(result.path.as_posix()), [*map(visible, result.problems)]
        case = SubElement(suite, "testcase", name=name, classname=file, file=file, time=f"{result.seconds:.3f}")
        if problems:
            SubElement(case, "failure" if result.could_run else "error", message=problems[0]).text = "\n".join(problems)
    indent(root)
    return bytes(tostring(root, encoding="utf-8", xml_declaration=True))
