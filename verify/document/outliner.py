"""A document's blocks → its statements, with their roles and scopes."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from verify.document import cues, elimination, narration, quantifiers, topics
from verify.document.assertions import about_a_bound, assertions_in
from verify.document.hints import Hint, hints_in
from verify.document.hypotheses import MOST_HYPOTHESES, Hypotheses, Hypothesis
from verify.document.narration import Says
from verify.document.sentences import MARK, Sentence, sentences
from verify.document.statements import Reach, Statement, Use
from verify.document.tasks import Task, continuation
from verify.document.theorems import is_self_contained
from verify.evidence.result import Verdict
from verify.sources import Directive, Document, Formula, Heading
from verify.syntax.chains import Chain, chains, chains_of
from verify.syntax.layout import Form, Node, Row, has_sign, layout, names_in, text_of, unmarked
from verify.syntax.layout.vocabulary import ARROWS, RELATIONS
from verify.syntax.tokens import Token, tokenize
from verify.syntax.units import without_units

_BLOCK = re.compile(
    r"\W*(?:(?P<theorem>theorem|lemma|proposition|corollary|claim|fact)|(?P<proof>proof)"
    r"|(?P<other>definition|assumption|example|exercise|remark))(?:\W*$|\s*[\d:(\[]| of | by | [A-Z]\b)",
    re.IGNORECASE,
)
_ROLES = {use.value: use for use in (Use.CLAIM, Use.DEFINITION, Use.ASSUMPTION, Use.SKIP)}
_VERDICTS = {verdict.value: verdict for verdict in Verdict}
_TOO_MANY = f"more than {MOST_HYPOTHESES} `given:` comments bear on it; put them in sections of their own"
_SHORT = 8  # statements; a minor heading after so few only marks a step of the same argument
_CUE_REACH, _WORDING = 240, 500  # characters


@dataclass
class Outline:
    statements: list[Statement] = field(default_factory=list)
    starts: set[int] = field(default_factory=set)  # the statements at which a section or a theorem starts
    mistakes: list[tuple[int, str]] = field(default_factory=list)  # the directives that make no sense, by line
    ignores: list[tuple[int, str]] = field(default_factory=list)  # the line and reason of each `lemmalint: ignore`
    passed: list[tuple[int, str, str]] = field(default_factory=list)  # the line, role and text of what is no statement


@dataclass
class _Section:
    level: int
    title: str
    reach: Reach
    givens: Hypotheses
    subjects: dict[topics.Topic, None] = field(default_factory=dict)
    particular: frozenset[str] = frozenset()
    has_induction: bool = False


class _Words(NamedTuple):
    """Those around a formula."""

    before: str
    after: str
    sentence: str
    general: frozenset[str]  # the letters of which it says "for all"


def outline_of(document: Document) -> Outline:
    outliner = _Outliner()
    for item in sentences(document.blocks):
        if isinstance(item, Sentence):
            outliner.read(item)
        elif isinstance(item, Heading):
            outliner.enter(item)
        else:
            outliner.close_block()
    outliner.drop_directives()
    outliner.close_block()
    return outliner.outline


class _Outliner:
    def __init__(self) -> None:
        self.outline = Outline()
        self._sections = [_Section(0, "", Reach(0), Hypotheses())]
        self._block: Reach | None = None
        self._theorem: Reach | None = None  # the latest one that has had no proof
        self._case: Reach | None = None
        self._case_of: Row = ()  # what it is a case of
        self._part: Reach | None = None  # of a proof
        self._theorem_cases: list[Reach] = []
        self._sentence = Reach(0)
        self._start = 0  # the first statement under the latest heading that began something new
        self._is_asserting = self._is_doubting = self._is_local = self._is_supposing = False
        self._base_of_logarithms, self._trades = "", frozenset[topics.Trade]()
        self._directives: dict[str, Directive] = {}  # those that wait for the next display
        self._last = Chain(((),))  # the last chain of the latest display
        self._stated: tuple[str, list[Row]] = "", []  # the words and formulas of the theorem so far
        self._previous = ""  # the sentence before, if it has no formula
        self._latest = ""  # the same, whatever it has
        self._words = ""  # all since the latest display or relation
        self._task: Task | None = None
        self._label = ""  # of the theorem or assumption
        self._matrix = ""  # the name of the latest that was written out

    @property
    def _next(self) -> int:
        return len(self.outline.statements)

    def enter(self, heading: Heading) -> None:
        self.drop_directives()
        self.close_block()
        self._trades |= topics.trades_in(heading.title, [])
        lasting = {topic: None for topic in self._sections[-1].subjects if topic.lasts}
        while self._sections[-1].level >= heading.level:
            self._sections.pop().reach.last = self._next - 1
        givens = Hypotheses(self._sections[-1].givens)
        self._sections.append(_Section(heading.level, heading.title, Reach(self._next), givens, lasting))
        if not self._open_block(heading.title):
            is_minor = heading.level > 2 and not cues.is_exercise(heading.title)
            if not (is_minor and self._next - self._start < _SHORT):
                self.outline.starts.add(self._next)
                self._start = self._next
        if self._is_asserting and self._theorem:
            self._theorem.wording = f"{heading.title}."
        self._previous, self._latest, self._words, self._last = "", "", "", Chain(((),))

    def close_block(self) -> None:
        if self._task:
            self._task.close(self.outline.statements, self._words)
            self._task = None
        for reach in filter(None, (self._block, self._case, self._part)):
            reach.last = self._next - 1
        self._block = self._case = self._part = None
        self._label = ""
        self._is_asserting = self._is_doubting = self._is_local = self._is_supposing = False
        self._sections[-1].particular, self._sections[-1].has_induction = frozenset(), False

    def drop_directives(self) -> None:
        self.outline.mistakes += [
            (d.formula.line, f"no display follows `{d.name}:`") for d in self._directives.values()
        ]
        self._directives = {}

    def _open_block(self, words: str) -> bool:
        """Whether a proof starts. It shares the scope of its theorem."""
        if not (kind := _BLOCK.match(words)):
            return False
        self.close_block()
        self._block = (self._theorem if kind["proof"] else None) or Reach(self._next)
        self._block.last = Reach(0).last
        # What a theorem supposes with its only "if" holds in its proof.
        if self._block is self._theorem and len(self._theorem_cases) == 1:
            self._theorem_cases[0].last = self._block.last
        self._theorem, self._theorem_cases = self._block if kind["theorem"] else None, []
        self._is_asserting, self._stated = bool(kind["theorem"]), ("", [])
        self._is_local = (kind["other"] or "").lower() not in ("definition", "assumption", "remark")
        self._is_supposing = (kind["other"] or "").lower() == "assumption"
        if kind["theorem"]:
            self.outline.starts.add(self._next)
        return bool(kind["proof"])

    def read(self, sentence: Sentence) -> None:
        if sentence.opens_paragraph:
            self._open_block(sentence.text.split("⟦")[0])
            self._is_doubting = self._is_doubting and self._block is not None
        is_expected = self._next == self._sections[-1].reach.first or bool(self._task and sentence.opens_paragraph)
        if narration.sets_a_task(sentence.phrasing, self._latest, is_expected):
            self._open_block("Exercise")
            self._task, self._words = Task(self._next), ""
        elif self._task and sentence.opens_paragraph and narration.is_a_label(sentence.phrasing):
            self.close_block()
        self._is_doubting = self._is_doubting or "contradiction" in sentence.text
        text, section = sentence.phrasing, self._sections[-1]
        rows = [without_units(layout(formula.tokens)) if formula.tokens else () for formula in sentence.formulas]
        bare = [unmarked(row) for row in rows]
        self._base_of_logarithms = topics.base_of_logarithms(text[:2000], bare) or self._base_of_logarithms
        section.subjects |= dict.fromkeys(topics.topics_in(text[:2000], bare))
        self._trades |= topics.trades_in(text[:2000], bare)
        section.has_induction |= cues.starts_induction(text)
        general = quantifiers.general(text, bare) if rows else frozenset()
        section.particular = (section.particular | quantifiers.particular(text, bare)) - general
        is_doubted = self._is_doubting or cues.casts_doubt(text[:2000])
        if self._case and cues.ends_case(text):
            self._case.last, self._case = self._next - 1, None
        if self._block and self._block.wording and not self._is_asserting and cues.opens_a_part(text):
            if self._part:
                self._part.last = self._next - 1
            self._part = Reach(self._next)
        hints = [*hints_in(text, bare, self._latest)] if rows else []
        self._latest = text[-_CUE_REACH:] or self._latest
        first = self.outline.statements[-1].sentence if self._next and cues.looks_back(text) else self._next
        self._sentence = Reach(first)
        for place, (formula, row) in enumerate(zip(sentence.formulas, rows, strict=True)):
            self._obey(sentence.directives.get(place, []))
            row = topics.in_base(row, self._base_of_logarithms)
            before = sentence.before(place)[-_CUE_REACH:]
            after = sentence.text.partition(f"⟦{place}⟧")[2][:_CUE_REACH]
            base = replace(self._base(formula, row, first, sentence), is_doubted=is_doubted)
            if self._is_asserting and place == len(rows) - 1:
                words, earlier = f"{self._stated[0]} {text}", [*self._stated[1], *bare[:-1]]
                base = replace(base, is_self_contained=is_self_contained(words, earlier, bare[-1]))
            self._words += sentence.between(place)
            self._add_formula(
                base, formula, row, _Words(before if before.strip() else self._previous, after, text, general)
            )
            for hint in (hint for hint in hints if hint.place == place):
                self._add_hint(base, hint, is_goal=self._is_asserting and not cues.is_supposed(before))
        self._add_assertions(sentence, bare, first, is_doubted)
        self._obey(sentence.directives.get(len(rows), []))
        self._sentence.last = self._next - 1
        self._words = f"{self._words[-2000:]} {sentence.between(len(rows))} "
        if self._is_asserting and len(self._stated[0]) < 2000:
            self._stated = f"{self._stated[0]} {text}", [*self._stated[1], *bare]
            if self._theorem and len(self._theorem.wording) < _WORDING:
                spelled = re.sub(MARK, lambda mark: f"`{text_of(bare[int(mark[1])])}`", text.replace("`", "'"))
                self._theorem.wording = f"{self._theorem.wording} {spelled}{'.' * bool(text)}".strip()
        if text:
            self._previous = "" if sentence.formulas else text[-_CUE_REACH:]

    def _add_assertions(self, sentence: Sentence, rows: Sequence[Row], first: int, is_doubted: bool) -> None:
        text = sentence.phrasing[:2000]
        for row in rows:
            self._matrix = (
                row[0].latex if has_sign(row[1:2], ("=",)) and elimination.is_matrix(row[2:]) else self._matrix
            )
        bound = (
            self._last.members[-1] if self._last.signs and not any(one.is_display for one in sentence.formulas) else ()
        )
        for start, latex, words in (
            (*assertions_in(text, rows, self._matrix), *about_a_bound(text, rows, bound)) if rows else ()
        ):
            formula = sentence.formulas[min(text.count("⟦", 0, start), len(rows) - 1)]
            start_of = (*formula.tokens, Token("", formula.line))[0]
            chain = chains([start_of._replace(text=token.text) for token in tokenize(latex)])[0]
            if cues.use_of(chain, text[:start], False, False)[0] is Use.CLAIM and not cues.withholds(
                text[:start], text
            ):
                base = self._base(formula, chain.row, first, sentence)
                self._add(
                    replace(base, chain=chain, is_display=False, is_doubted=is_doubted, guess=words, is_worded=True)
                )

    def _add_hint(self, base: Statement, hint: Hint, is_goal: bool) -> None:
        """That a name has some sort is never what a theorem has to prove."""
        said = replace(base, cue=hint.cue, traits=hint.traits, varies_with=hint.varies_with, error="", topics=())
        said = replace(said, function_class=hint.function_class, modulus=hint.modulus)
        for chain in chains(tokenize(hint.latex, base.line)):
            statement = replace(said, chain=chain, use=Use.ASSUMPTION, is_hint=True, is_aside=True, is_display=False)
            self._add(replace(statement, formula=self._next), is_goal and hint.cue != "sort")

    def _obey(self, directives: list[Directive]) -> None:
        for directive in directives:
            formula, known = directive.formula, _ROLES if directive.name == "role" else _VERDICTS
            if directive.name == "given":
                broken = (Node(Form.BROKEN, formula.error or "it is empty", Token(directive.text, formula.line)),)
                tokens = formula.tokens[1:-1] if re.fullmatch(r"\$[^$]+\$", directive.text) else formula.tokens
                row = layout(tokens) if tokens else broken
                self._sections[-1].givens.add(Hypothesis(directive.text, row, formula.line))
            elif directive.name == "label":
                self._label = directive.text if self._is_asserting or self._is_supposing else ""
            elif directive.name == "lemmalint":
                if ignore := re.fullmatch(r"ignore\b\W*(.*)", directive.text, re.IGNORECASE):
                    self.outline.ignores.append((formula.line, ignore[1]))
                else:
                    self.outline.mistakes.append((formula.line, "`lemmalint:` takes `ignore`, and then any reason"))
            elif directive.text.lower() in known:
                self._directives[directive.name] = directive
            else:
                self.outline.mistakes.append((formula.line, f"`{directive.name}:` takes one of {', '.join(known)}"))

    def _base(self, formula: Formula, row: Row, first: int, sentence: Sentence) -> Statement:
        givens = self._sections[-1].givens.bearing_on(row)
        return Statement(
            self._next,
            Chain(((),)),
            formula.line,
            Use.CLAIM,
            formula=self._next,
            sentence=first,
            is_display=formula.is_display,
            cites=tuple(re.findall(r"\\eqref\{([^{}]*)\}", sentence.text[:2000])),
            givens=givens or (),
            topics=tuple(topic.subject for topic in self._sections[-1].subjects if topic.uses(row)),
            trades=self._trades,
            headings=tuple(section.title for section in self._sections[1:]),
            error=_TOO_MANY if givens is None else formula.error,
        )

    def _add_formula(self, base: Statement, formula: Formula, row: Row, words: _Words) -> None:
        stated: Use | None = None
        if formula.is_display and self._directives:
            said = {name: directive.text.lower() for name, directive in self._directives.items()}
            stated, self._directives = _ROLES[said.get("role", "claim")], {}
            base = replace(base, is_stated=True, expected=_VERDICTS.get(said.get("expect", "")))
        if stated is Use.SKIP:
            self.outline.passed.append((formula.line, "skipped display", text_of(row)))
            return
        if stated is Use.CLAIM or base.error:
            self._add(replace(base, chain=Chain((row,))))
            return
        found, before = chains_of(self._task.in_its_unknown(row) if self._task else row), words.before
        says = narration.said_in(self._words)
        says |= {Says.TURNS, Says.ALTERNATIVE} if narration.is_one_of_several(before, words.after) else set()
        is_withheld = cues.withholds(before, words.sentence) or cues.is_one_side(before, words.after)
        is_withheld = is_withheld and not (
            self._task and says & {Says.REWRITES, Says.DRAWS} and "?" not in words.sentence
        )
        is_withheld = is_withheld or (not formula.is_display and narration.throws_out(before, words.after))
        if formula.is_display and len(found) == 1 and (whole := continuation(self._last, found[0], says)):
            found, base = [whole], replace(base, guess="the display is meant to equal the one before")
        if formula.is_display or any(chain.signs for chain in found):
            self._words = ""
        base = replace(base, is_listed=cues.lists_equations(before), is_qualified=cues.gives_a_reason(before))
        words = words._replace(general=words.general | quantifiers.ranged(found))
        labels = (formula.label, self._label, *(label for chain in found for label in chain.labels))
        goes_on = bool(formula.is_display and found and not found[0].members[0] and self._last.members[-1])
        if goes_on:
            found[0] = replace(found[0], members=(self._last.members[-1], *found[0].members[1:]))
        if formula.is_display and found:
            self._last = next((one for one in reversed(found) if one.starts_row), found[0])
        for chain, *alternatives in _grouped(found):
            if not chain.signs and not _says_something(chain.members[0], formula.is_display):
                role = "compound statement" if has_sign(chain.row, RELATIONS) else "expression"
                is_counted = formula.is_display and (role != "expression" or len(found) == 1)
                self.outline.passed += [(chain.row[0].token.line, role, text_of(chain.row))] * is_counted
                continue
            use, cue = cues.use_of(chain, before, formula.is_display, not words.after.strip())
            use, cue = (stated, "role:") if stated else (Use.CLAIM, "") if goes_on and chain is found[0] else (use, cue)
            if not stated and elimination.is_reduction(chain, topics.Trade.ELIMINATION in self._trades):
                use, cue = Use.CLAIM, elimination.CUE
            if self._is_asserting and cue == "satisfies" and not stated and cues.concludes(before):
                use, cue = Use.CLAIM, ""
            is_condition = chain is not found[0] and not chain.starts_row and use is Use.CLAIM and _is_bound(chain)
            use, cue = (Use.ASSUMPTION, "for") if is_condition else (use, cue)
            is_count = not (cue or formula.is_display) and _is_bound(chain) and cues.counts_things(words.after)
            if use is Use.CLAIM and not stated and len(chain.signs) <= 2 and (self._is_supposing or is_count):
                use, cue = Use.ASSUMPTION, "assume"
            own = (
                says
                if chain is found[0]
                else narration.said_in(chain.lead.strip(",") if chain.lead not in ARROWS else "")
            )
            if self._task and chain.signs and self._task.is_set_by(chain, cue, self._next):
                use, cue, own = Use.EQUATION, "solve", own | {Says.TASK}
            is_aside = cues.is_aside(cue) or (chain.lead == "," and use is not Use.CLAIM)
            line = chain.signs[0].token.line if chain.signs else formula.line
            # A derivation asserts each of its lines, while P ⟹ Q as a statement asserts neither.
            is_statement = not formula.is_display or self._is_asserting or use is Use.ASSUMPTION
            is_side = is_statement and any(other.lead in ARROWS and other is not found[0] for other in found)
            statement = replace(
                base,
                chain=chain,
                line=line,
                use=use,
                cue=cue,
                says=own,
                labels=labels,
                alternatives=tuple(alternatives),
                goes_on=goes_on and chain is found[0],
                is_aside=is_aside,
                is_withheld=not stated and (is_withheld or is_side),
                is_inductive=self._is_inductive(use, words),
                particular=self._particular(chain, use, words) - words.general,
                general=words.general,
            )
            self._add(
                statement,
                self._is_goal(statement, before),
                _is_passing(cue, before, self._is_asserting or self._is_supposing),
                cues.gives_an_example(words.sentence),
            )
            for reason in _reasons(chain, line) if not stated else ():
                aside = replace(base, chain=reason, line=line, use=Use.ASSUMPTION, cue="for", is_aside=True)
                self._add(replace(aside, is_display=False), is_passing=True)
            if stated:
                row = _as_definition(chain) if stated is Use.DEFINITION else chain.row
                self._sections[-1].givens.add(Hypothesis(text_of(row), row, line))

    def _particular(self, chain: Chain, use: Use, words: _Words) -> frozenset[str]:
        """All that an induction supposes is about one value."""
        names = names_in(chain.row)
        return names if self._is_inductive(use, words) else names & self._sections[-1].particular

    def _is_inductive(self, use: Use, words: _Words) -> bool:
        is_supposed = use is Use.ASSUMPTION and cues.supposes(words.before)
        return self._sections[-1].has_induction and (is_supposed or "hypothesis that" in words.before)

    def _is_goal(self, statement: Statement, before: str) -> bool:
        is_setting = statement.use in (Use.DEFINITION, Use.UPDATE) or statement.cue in ("where", "with", "for", r"\to")
        if is_setting or statement.is_stated:
            return False
        if statement.use is Use.CLAIM:
            return self._is_asserting or cues.announces_goal(before)
        is_side_condition = not statement.is_display and _is_bound(statement.chain)
        is_announced = self._is_asserting or cues.announces_goal(before)
        return is_announced and not (cues.is_supposed(before) or is_side_condition or statement.cue == r"\in")

    def _add(
        self, statement: Statement, is_goal: bool = False, is_passing: bool = False, is_example: bool = False
    ) -> None:
        section = self._sections[-1].reach
        is_standing = self._is_supposing and not is_passing  # a numbered assumption holds for what follows
        scopes = [section, self._block] if statement.use in (Use.ASSUMPTION, Use.EQUATION) and not is_standing else []
        if statement.cue in ("sort", "property", "where"):
            scopes = [self._sections[min(1, len(self._sections) - 1)].reach]
        scopes += [outer.reach for outer in self._sections if cues.is_exercise(outer.title)]
        scopes += [self._sentence] * is_passing + [section] * is_example
        is_lasting = any(statement.labels) or statement.cue in ("sort", ":=")
        scopes += [None if is_lasting else self._part]
        signs = [sign.text for sign in statement.chain.signs]
        is_opening = statement.cue == "for" and not (is_passing or statement.is_display or statement.is_hint)
        is_value = is_opening and signs == ["="] and text_of(statement.chain.members[1]).isdigit()  # "For n = 1, …"
        if self._case and self._case.first < statement.sentence:
            is_sibling = is_opening and bool(signs) and statement.chain.members[0] == self._case_of
            if cues.is_case(statement.cue) or is_sibling:
                self._case.last, self._case = statement.sentence - 1, None
        if cues.is_case(statement.cue) or is_value:
            self._case_of = statement.chain.members[0]
            self._case = self._case or Reach(self._next)
            if self._is_asserting and not any(case is self._case for case in self._theorem_cases):
                self._theorem_cases.append(self._case)
            scopes.append(self._case)
        is_local = self._is_local and statement.cue != "sort" and not (self._is_asserting and is_goal)
        self.outline.statements.append(
            replace(
                statement,
                number=self._next,
                scopes=tuple(filter(None, scopes)),
                block=self._block if is_local else None,
                goal_of=(self._block or section) if is_goal else None,
            )
        )


def _is_passing(cue: str, before: str, is_theorem: bool) -> bool:
    """A "for x > 0" within a sentence qualifies only that sentence."""
    return cue.startswith("for") and not is_theorem and not re.match(r"\W*(?:now,? )?for\b", before, re.IGNORECASE)


def _reasons(chain: Chain, line: int) -> Iterator[Chain]:
    """The conditions in the remarks beside its rows: "(since x ≥ 0)"."""
    for comment in chain.comments:
        for said in chains(tokenize(comment, line)) if len(comment) < _CUE_REACH else ():
            words = said.lead.strip("([ ")
            if said.signs and all(said.members) and cues.is_aside(words) and not cues.withholds(words, words):
                yield replace(said, comments=())


def _grouped(found: Sequence[Chain]) -> list[list[Chain]]:
    """The cases of `x = 1 or x = 2` stay together. In `y = 2x or x = y/2`, the word only joins two ways to say it."""
    groups: list[list[Chain]] = []
    for chain in found:
        last = groups[-1][-1] if groups else chain
        are_values = chain.members[0] == last.members[0] and not names_in(chain.members[-1] + last.members[-1])
        is_listed = (
            chain.lead in (",", "and") and are_values and {sign.text for sign in chain.signs + last.signs} == {"="}
        )
        is_case = (is_listed or chain.lead.strip(", ") == "or") and len(chain.signs) == len(last.signs) == 1
        is_alike = is_case and (names_in(chain.row) == names_in(last.row) and len(names_in(last.row)) == 1)
        if (
            groups
            and is_case
            and (is_alike or chain.members[0] == last.members[0] or chain.members[1] == last.members[1])
        ):
            groups[-1].append(chain)
        else:
            groups.append([chain])
    return groups


def _as_definition(chain: Chain) -> Row:
    signs = tuple(replace(sign, text=":=") if sign.text == "=" else sign for sign in chain.signs[:1])
    return Chain(chain.members[:2], signs).row


def _says_something(row: Row, is_display: bool) -> bool:
    r"""Whether a formula with no relation sign is a declaration, such as `X \perp Y`, or a display that is broken."""
    return any(node.sign == r"\perp" or (is_display and node.form is Form.BROKEN) for node in row)


def _is_bound(chain: Chain) -> bool:
    """Whether it looks like a side condition: `0 < x < 1`, or `i = 1, …, n`."""
    if not chain.signs:
        return False
    is_range = any(node.sign == r"\dots" for node in chain.members[-1])
    return is_range or (all(len(member) <= 2 for member in chain.members) and chain.signs[0].text != "=")
