"""The normal form of a term, under the facts of a sequent and some lemmas of the table."""

from abc import abstractmethod
from collections.abc import Collection, Iterable
from contextlib import suppress
from math import factorial
from typing import Self

from quicktions import Fraction

from verify.kernel.forms import conjuncts, joined, negated
from verify.kernel.lemmas import lemmas_on, matched
from verify.kernel.polynomials import MINUS_ONE, Poly, leading, less, number, offset, term_of, total, whole
from verify.kernel.sequents import Rejected
from verify.kernel.signs import ALLOWED, Signs, range_of
from verify.kernel.words import LINEAR, Words
from verify.sorts import is_complex, is_infinite, is_random, is_scalar, loose_shape
from verify.terms import ONE, TRUE, Bind, Number, Symbol, Term, subterms, with_children

FEW = 40  # terms of a sum, or factors of a product, that are written out


class Operations(Words):
    """One for the sequent, and one inside each range of a binder. A term belongs to the outermost that can have it."""

    def __init__(
        self,
        facts: Iterable[Term],
        lemmas: Collection[str],
        outer: Self | None = None,
        variable: Symbol | None = None,
        work: list[int] | None = None,
    ) -> None:
        super().__init__(outer, work)
        self.lemmas, self.outer, self.variable = lemmas, outer, variable
        self.used: dict[str, None] = outer.used if outer else {}
        self.depth: int = outer.depth + 1 if outer else 0
        self.facts: list[Term] = [*outer.facts] if outer else []
        self._forms: dict[Term, Poly] = {}
        self._inner: dict[object, Self] = {}
        self._atoms: dict[object, list[tuple[Term, list[Poly]]]] = {}
        self.facts += (own := [part for fact in facts for part in conjuncts(fact)])
        equations = [fact for fact in own if fact.op == "eq"]
        orders = [fact for fact in own if fact.op in ALLOWED and fact.op != "eq"]
        # The sums in an inner fact do without the facts of their ranges, or each would call for the next.
        self._is_bare: bool = outer is not None
        for fact in (*orders, *equations, *orders * bool(equations)):
            with suppress(Rejected):
                self._learn(fact)
        self._is_bare = bool(outer and outer._is_bare)

    @abstractmethod
    def of_binder(self, term: Term) -> Poly:
        """Of a binder, or of an expectation."""

    def _learn(self, fact: Term) -> None:
        gap = self.normal(fact.children[0] - fact.children[1])
        if gap and is_scalar(fact.children[0]):
            self.gaps.append((gap, ALLOWED[fact.op]))
        is_matrix = bool(gap and leading(gap)[1])
        for pivot in ([leading(gap)] if is_matrix else sorted(gap, key=hash)) if fact.op == "eq" else ():
            (powers, word), rest = pivot, total([(gap, -1 / gap[pivot]), ({pivot: Fraction(1)}, 1)])
            atom, power = next(iter(powers)) if len(powers) == 1 else (ONE, None)
            if word and not powers:
                self.rules[word] = rest
            elif not word and power == 1 and atom.op not in ("add", "pow"):
                sizes = (size for symbol in fact.free for size in symbol.shape)
                if atom in subterms(term_of(rest)) or any(atom in size.free for size in sizes):
                    continue
                self.values[atom] = term_of(rest)
                break
        self._forms, self._inner, self._atoms, self._ranges = {}, {}, {}, {}

    def moves(self, term: Term) -> bool:
        return self.variable in term.free if self.variable else is_random(term)

    def signs_of(self, term: Term) -> Signs:
        """By its own form, and by its normal one."""
        return range_of(term, self.signs_of) & self.signs(self.normal(term))

    def holds(self, relation: Term) -> bool:
        if relation == TRUE or relation in self.facts:
            return True
        if (parts := conjuncts(relation)) != [relation]:
            return all(map(self.holds, parts))
        if relation.op == "or":
            return any(map(self.holds, relation.children))
        if (
            relation.op not in ALLOWED
            or not is_scalar(relation.children[0])
            or any(map(is_infinite, relation.children))
        ):
            return False
        return self.signs_of(relation.children[0] - relation.children[1]) <= ALLOWED[relation.op]

    def normal(self, term: Term) -> Poly:
        if self.outer and not self.moves(term):
            return self.outer.normal(term)
        if term not in self._forms:
            self.spend(1)
            self._forms[term] = self._of(term)
        return self._forms[term]

    def _of(self, term: Term) -> Poly:
        if not term.op:
            return number(term.value) if isinstance(term, Number) else self._named(term)
        if (other := self._by_lemma(term, "definition")) is not None:
            return self.normal(other)
        if isinstance(term, Bind) or term.op in LINEAR:
            return self.of_binder(term)
        if term.op == "cases":
            return self._of_cases(term)
        args = [*map(self.normal, term.children)]
        found = self._arithmetic(term, args)
        return self._applied(term, args) if found is None else found

    def _of_cases(self, term: Term) -> Poly:
        """Its parts need not be defined, so nothing that is found of them is kept."""
        value, condition, *rest = term.children
        if self.holds(condition):
            return self.normal(value)
        if rest and self.holds(negated(condition)):
            return self.normal(joined("cases", rest))
        return self._named(with_children(term, map(type(self)((), self.lemmas, work=self.work).written, term.children)))

    def written(self, term: Term) -> Term:
        with suppress(Rejected):
            if not is_infinite(term):
                return term_of(self.normal(term), None if is_scalar(term) else loose_shape(term))
        return term

    def _arithmetic(self, term: Term, args: list[Poly]) -> Poly | None:
        match term.op, args:
            case "add" | "neg", _:
                return total((arg, 1 if term.op == "add" else -1) for arg in args)
            case "mul", _:
                return self.times(*args)
            case "div", [top, bottom]:
                return self.times(top, self.power(bottom, number(-1)))
            case "pow", [base, exponent]:
                return self.power(base, exponent)
            case "exp", [exponent]:
                return self.exp(exponent)
            case "abs" | "log", [inside] if term.op == "abs" or not is_complex(term):
                return self.modulus(inside, term.op)
            case "imaginary", _:
                return self.monomial([(MINUS_ONE, Fraction(1, 2))])
            case "zeros" | "identity", _:
                return number(term.op == "identity")
            case "transpose", [matrix]:
                return self.transposed(matrix)
            case "trace", [matrix]:
                return self.trace(matrix, loose_shape(term.children[0])[0])
            case "inverse", [matrix]:
                return self.inverse(matrix, loose_shape(term))
            case "matrix_power", [matrix, exponent] if (count := whole(exponent, -FEW, FEW)) is not None:
                return self.times(*[matrix if count >= 0 else self.inverse(matrix, loose_shape(term))] * abs(count))
            case "gamma", [x] if count := whole(x, 1, 500):
                return number(factorial(count - 1))
            case "gamma", [x] if offset(x) < 4 and (shifted := self._by_lemma(term, "recurrence")):
                return self.normal(shifted)
        return None

    def _applied(self, term: Term, args: list[Poly]) -> Poly:
        """Equal arguments give one atom."""
        shapes = tuple(None if is_scalar(part) else loose_shape(part) for part in term.children)
        earlier = self._atoms.setdefault((term.op, is_complex(term), shapes), [])
        for atom, others in earlier:
            are_equal = (self.is_zero(less(a, b)) for a, b in zip(args, others, strict=True))
            if others == args or (atom.free == term.free and all(are_equal)):
                return self._named(atom)
        atom = with_children(term, map(term_of, args, shapes))
        earlier.append((atom if is_complex(atom) == is_complex(term) else term, args))  # a real root is not principal
        return self._named(earlier[-1][0])

    def _named(self, atom: Term) -> Poly:
        return self.atom(atom) if is_scalar(atom) else self.monomial((), (atom,))

    def atom(self, term: Term) -> Poly:
        return super().atom(term) if (value := self._by_lemma(term, "value")) is None else self.normal(value)

    def _by_lemma(self, term: Term, use: str, is_local: bool = False) -> Term | None:
        """What is `is_local` must hold nearby as well, where the facts need not."""
        for lemma in (one for one in lemmas_on(term.op, use) if one.name in self.lemmas):
            if (values := matched([lemma.pattern], [term])) is not None:
                conclusion, *premises = lemma.at(values)
                if not (is_local and premises) and all(map(self.holds, premises)):
                    self.used[lemma.name] = None
                    return conclusion.children[1]
        return None
