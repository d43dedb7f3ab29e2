"""JUnit XML: a test suite for each file and a test case for each step. An open step is skipped."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from verify.evidence.result import Result, Verdict
from verify.reports.report import Report
from verify.reports.wording import groups, message, name, one_line


def render(results: Iterable[Result], report: Report) -> Iterator[str]:
    suites: defaultdict[str, list[Element]] = defaultdict(list)
    seen: Counter[tuple[str, str]] = Counter()
    for result in results:
        suite = one_line(" / ".join(groups(result)) or (result.place.path if result.place else report.title))
        title = one_line(name(result))
        # Servers tell cases apart by name, and one line may hold several steps.
        seen[suite, title] += 1
        suites[suite].append(
            _case(result, suite, title + f" ({seen[suite, title]})" * (seen[suite, title] > 1), report)
        )
    for error in map(one_line, report.tally.errors):
        case = Element("testcase", name=error, classname="unreadable files")
        SubElement(case, "error", message=error)
        suites["unreadable files"].append(case)
    root = Element("testsuites", name="lemmalint")
    for suite, cases in suites.items():
        SubElement(root, "testsuite", name=suite).extend(cases)
    for element in (root, *root):
        for total, tag in (("tests", "testcase"), ("failures", "failure"), ("errors", "error"), ("skipped", "skipped")):
            element.set(total, str(len([*element.iter(tag)])))
    indent(root)
    yield f'<?xml version="1.0" encoding="utf-8"?>\n{tostring(root, encoding="unicode")}\n'


def _case(result: Result, suite: str, title: str, report: Report) -> Element:
    case = Element("testcase", name=title, classname=suite)
    if result.place:
        case.attrib |= {"file": one_line(result.place.path), "line": str(result.place.line)}
    if report.is_failure(result):
        SubElement(case, "failure", type=result.verdict.value, message=one_line(result.reason)).text = message(result)
    elif result.verdict is Verdict.OPEN and result.expected is None:
        SubElement(case, "skipped", message=one_line(result.reason))
    else:
        SubElement(case, "system-out").text = message(result)
    return case
