"""The plain words for a result, which all the formats share."""

import re

from verify.evidence.result import Place, Result, Verdict
from verify.reports.readable import readable
from verify.reports.report import is_unexpected
from verify.terms import Basis, Given

# Controls, the marks that reorder or break a line, and what neither UTF-8 nor XML can hold.
_UNPRINTABLE = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def printable(text: str) -> str:
    """The text with escapes in place of whatever a terminal or a parser would act on. Line breaks stay."""
    return _UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], text)


def one_line(text: str, most: int = 400) -> str:
    text = printable(re.sub(r"[\t\r\n]\s*", " ", text.strip()))
    return text if len(text) <= most else text[: most - 1] + "…"


def location(result: Result) -> str:
    """Where the step is, in the form that editors follow."""
    return f"{result.place.path}:{result.place.line}" if result.place else ""


def name(result: Result) -> str:
    return result.id or location(result) or "claim"


def statement(result: Result) -> str:
    return result.plain or result.read


def groups(result: Result) -> tuple[str, ...]:
    """The headings that a suite's case stands under."""
    return tuple(result.extra.get("group", ()))


def title(result: Result) -> str:
    """What to call a step under its headings. A case's id repeats them: `lecture/topic/its-own-name`."""
    if not groups(result):
        return result.id or ""
    words = (result.id or "").rpartition("/")[2].replace("-", " ")
    return str(result.extra.get("title") or words[:1].upper() + words[1:])


def parting(result: Result) -> tuple[str, ...]:
    """The two parts outside which the sides are written alike, if there are such."""
    return tuple(result.extra.get("parting", ()))


def origin(given: Given) -> str:
    basis = {Basis.STATED: "", Basis.UNREAD: "not read"}.get(given.basis, given.basis.value)
    return ", ".join(filter(None, (basis, f"line {given.line}" if given.line else "")))


def details(result: Result) -> list[tuple[str, str]]:
    """Labelled lines: the reason, the evidence, the hypotheses, and what to write instead."""
    lines = [("expected", str(result.expected))] if is_unexpected(result) else []
    lines.append(("why", result.reason))
    lines += result.evidence.shown if result.evidence else ()
    if parts := parting(result):
        lines.append(("parts", "the sides differ only in  {}  and  {}".format(*parts)))
    lines += [("given", readable(given.text) + _aside(origin(given))) for given in result.givens]
    lines += [("where", condition) for condition in result.conditions]
    if repair := result.repair:
        lines.append(("try", repair.summary + _aside("" if repair.verdict is Verdict.PROVED else "tested, not proved")))
        if not repair.given:
            lines.append(("", repair.line or repair.read))
    return lines


def message(result: Result) -> str:
    """The whole result as a few lines of text, for formats that place it themselves."""
    lines = [f"{label}: {text}" if label else text for label, text in details(result)]
    head = ": ".join(filter(None, (result.verdict, statement(result))))
    return "\n".join(one_line(line, 2000) for line in (head, *lines))


def excerpt(place: Place, width: int = 160) -> str:
    """A paragraph may be one long line, so only the part around the step is shown."""
    start = max(0, min(place.column - width // 2, len(place.source) - width))
    before, after = "…" * (start > 0), "…" * (start + width < len(place.source))
    return before + printable(place.source[start : start + width].rstrip().replace("\n", " ")) + after


def _aside(text: str) -> str:
    return f"   ({text})" if text else ""
