"""Zero tests, for what the normal form does not show."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice, product

from verify.evidence.combination import Letter, Word, starred
from verify.operators import is_complex, is_scalar, loose_shape
from verify.provers.assembly import StandardSimplifier
from verify.provers.matrices import blocks
from verify.provers.matrices.algebra import Algebra
from verify.provers.matrices.completion import System
from verify.provers.matrices.definiteness import any_entry, is_nonzero, is_semidefinite
from verify.provers.matrices.indices import in_entries, in_products, is_about_entries
from verify.provers.matrices.polynomials import Polynomial, common_prefix, evaluated_parts, pieces, reciprocal, spelled
from verify.provers.matrices.relations import penrose_gaps
from verify.provers.matrices.squares import is_nonnegative
from verify.provers.matrices.traces import turns, word_of
from verify.provers.simplifier import Simplifier
from verify.provers.theory import MATRICES, woken
from verify.terms import ONE, SCALAR, ZERO, Term, apply, as_term, children, mentions, op_of, subterms

FURTHER_STEPS = 600
DEPTH = 3
LONGEST_SQUARED = 6
MOST_EQUATIONS = 24


def is_zero(algebra: Algebra, term: Term) -> bool:
    return _scalar_vanishes(algebra, term) if is_scalar(term) else vanishes(algebra, algebra.expand(term))


def completed(algebra: Algebra, letters: list[Letter]) -> System:
    system = algebra.system(letters)
    if not algebra.simplifier.quick:
        algebra.simplifier.work.attempt(lambda: system.complete(FURTHER_STEPS), share=0.3)
    return system


def vanishes(algebra: Algebra, matrix: Polynomial, depth: int = DEPTH) -> bool:
    matrix = algebra.reduce(matrix)
    matrix = matrix.like((word, c) for word, c in matrix if not (isinstance(c, Term) and algebra.simplifier.is_zero(c)))
    if not matrix or matrix.shape == SCALAR or not depth:
        return not matrix
    tests: list[Callable[[Algebra, Polynomial, int], bool]] = [_by_blocks, _by_definition]
    if depth == DEPTH:
        tests += [_by_completion, _by_gram, _by_entries, _by_cases]
    return any(algebra.simplifier.work.attempt(partial(test, algebra, matrix, depth)) for test in tests)


def _by_blocks(algebra: Algebra, matrix: Polynomial, depth: int) -> bool:
    parts = blocks.parts_of(algebra, matrix)
    return bool(parts) and all(vanishes(algebra, part, depth) for part in parts)


def _by_definition(algebra: Algebra, matrix: Polynomial, depth: int) -> bool:
    """Clear an inverse, or show that the rest has the properties that define a pseudo-inverse or a root."""
    for way in (matrix, matrix.star):
        bases = [base for word in way.words if word for base in algebra.parts(word[0], "inverse")]
        if bases and vanishes(algebra, algebra.product(max(bases, key=algebra.key), way), depth - 1):
            return True
    for word, coefficient in matrix:
        if len(word) != 1 or not algebra.simplifier.is_nonzero(as_term(coefficient)) or is_complex(matrix.term()):
            continue
        other = algebra.word(word) - matrix.scaled(reciprocal(coefficient))
        for a in algebra.parts(word[0], "pinv"):
            if all(vanishes(algebra, gap, depth - 1) for gap in penrose_gaps(algebra, a, other)):
                algebra.simplifier.uses("the Penrose equations have one solution")
                return True
        for a in algebra.parts(word[0], "matrix_sqrt"):
            if vanishes(algebra, algebra.product(other, other) - a, depth - 1) and is_nonnegative(algebra, other):
                return True
    return False


def _by_completion(algebra: Algebra, matrix: Polynomial, depth: int) -> bool:
    return not algebra.reduce(matrix, completed(algebra, matrix.letters))


def _by_gram(algebra: Algebra, matrix: Polynomial, depth: int) -> bool:
    """For real matrices and a semidefinite M, M V = 0 if Vᵀ M V is, or just the trace of that."""
    if is_complex(matrix.term()) or len(matrix) > LONGEST_SQUARED:
        return False
    has_relations = algebra.system(matrix.letters).rules or any(_given_gaps(algebra.simplifier))
    if not has_relations or mentions(matrix.term(), "sum", "matrix_power"):
        return False
    for way in (way for way in (matrix, matrix.star) if way.rows != ONE):
        factors = [way]
        if (prefix := common_prefix(way.words)) and is_semidefinite(algebra, algebra.word(prefix[:1])):
            factors.append(way.like((word[1:], c) for word, c in way))
        grams = (algebra.product(factor.star, way) for factor in factors)
        if any(not algebra.reduce(gram) or algebra.simplifier.number(algebra.trace(gram)) == 0 for gram in grams):
            return True
    return False


def _by_entries(algebra: Algebra, matrix: Polynomial, depth: int) -> bool:
    if all(map(blocks.count_of, matrix.shape)):
        return all(algebra.simplifier.is_zero(cell) for row in blocks.entries_of(algebra, matrix) for cell in row)
    if not is_about_entries(matrix.term()):
        return False
    simplifier, entry = any_entry(algebra, matrix)
    _, i, j = children(entry)
    if not matrix.is_square or not mentions(simplifier.simplify(entry), "indicator"):
        return simplifier.is_zero(entry)
    return simplifier.is_zero(apply("entry", matrix.term(), i, i)) and simplifier.assuming(apply("ne", i, j)).is_zero(
        entry
    )


def _by_cases(algebra: Algebra, matrix: Polynomial, depth: int) -> bool:
    """A relation whose last word has a coefficient that may be 0 is a rule only when it is not."""
    for doubt in islice(algebra.system(matrix.letters).doubts, 1):
        cases = (algebra.simplifier.in_case(apply(op, doubt, 0)) for op in ("ne", "eq"))
        return all(case.is_zero(matrix.term()) for case in cases)
    return False


def _scalar_vanishes(algebra: Algebra, term: Term) -> bool:
    simplifier = algebra.simplifier
    if "indices" in algebra.in_progress:
        return False
    if algebra.premises.nonzero and simplifier.in_case(*_of_nonzero(algebra)).simplify(term) == ZERO:
        return True
    if all(map(is_scalar, subterms(term))):
        return False
    if equations := simplifier.work.attempt(lambda: list(islice(scalar_equations(algebra, term), MOST_EQUATIONS))):
        informed = simplifier.in_case(*equations)
        if informed.simplify(term) == ZERO:
            return True
    rewritings = [in_products] if mentions(term, "sum", "maximum") else []
    rewritings += [in_entries] if is_about_entries(term) else []
    algebra.in_progress.add("indices")
    try:
        return any(simplifier.work.attempt(partial(_vanishes_rewritten, simplifier, term, way)) for way in rewritings)
    finally:
        algebra.in_progress.discard("indices")


def _of_nonzero(algebra: Algebra) -> Iterator[Term]:
    """c W = 0 gives c = 0, where W or WᵀW is not 0."""
    system = algebra.system(letter for matrix in algebra.premises.nonzero for letter in matrix.letters)
    for coefficient, relation in system.doubts.items():
        word, *others = relation.words
        half = word[len(word) // 2 :]
        is_gram = word == starred(half) + half and not is_complex(spelled(word))
        if word and not others and is_nonzero(algebra, algebra.word(half if is_gram else word)):
            yield from [apply("eq", coefficient, 0)] * system.vouches_for(relation)


def _vanishes_rewritten(simplifier: Simplifier, term: Term, way: Callable[[Term, Simplifier], Term]) -> bool:
    """The given equations are rewritten in the same way, or they would no longer speak of the same atoms."""
    other, unaware = simplifier.simplify(way(term, simplifier)), StandardSimplifier(quick=True)
    unaware.work = simplifier.work
    gaps = (simplifier.simplify(way(unaware.simplify(gap), unaware)) for gap in _given_gaps(simplifier))
    informed = simplifier.in_case(*(apply("eq", gap, 0) for gap in gaps if gap != ZERO))
    Algebra.of(informed).in_progress.add("indices")
    return (other != term or informed is not simplifier) and informed.is_zero(other)


def _given_gaps(simplifier: Simplifier) -> Iterator[Term]:
    """The scalar equations that mention matrices, and the entries of the small matrix equations."""
    for fact in simplifier.facts:
        if op_of(fact) == "eq" and MATRICES in woken(fact):
            gap = children(fact)[0] - children(fact)[1]
            rows, columns = (range(1, (blocks.count_of(side) or 0) + 1) for side in loose_shape(gap))
            yield from (gap if is_scalar(gap) else apply("entry", gap, i, j) for i, j in product(rows, columns))


def scalar_equations(algebra: Algebra, term: Term) -> Iterator[Term]:
    """Equations between atoms that the relations imply, though each atom is in normal form."""
    atoms = [part for part in evaluated_parts(term) if op_of(part) in ("trace", "inner", "entry", "det", "rank")]
    letters = list(dict.fromkeys(a for atom in atoms for arg in children(atom) for a in algebra.expand(arg).letters))
    if not (system := completed(algebra, letters)).rules:
        return
    seen = {ZERO}
    for gap in _gaps(algebra, system, atoms, letters):
        if (simple := algebra.simplifier.simplify(gap)) not in seen:
            seen |= {simple, algebra.simplifier.simplify(-simple)}
            yield apply("eq", simple, 0)


def _gaps(algebra: Algebra, system: System, atoms: list[Term], letters: list[Letter]) -> Iterator[Term]:
    def traces(word: Word) -> Iterator[Term]:
        first, *others = (algebra.trace(algebra.reduce(algebra.word(turn), system)) for turn in turns(word))
        return (first - other for other in others)

    for atom in atoms:
        if word := word_of(algebra, atom):
            yield atom - algebra.trace(algebra.reduce(algebra.word(word), system))
            yield from traces(word)
    for letter in letters:
        for a in algebra.parts(letter, "pinv"):
            yield apply("rank", a.term()) - algebra.trace(algebra.product(algebra.word((letter,)), a))
    square_rules = [(lead, rule) for lead, rule in system.rules.items() if lead[0].rows == lead[-1].columns != ONE]
    for lead, rule in square_rules if any(op_of(atom) == "det" for atom in atoms) else ():
        rest = algebra.word(lead) - algebra.polynomial(rule.words.items(), (lead[0].rows,) * 2)
        yield _determinant_of_word(lead) - apply("det", rest.term())
    if any(op_of(atom) == "trace" for atom in atoms):
        closings: list[Word] = [(), *((way,) for letter in letters for way in dict.fromkeys((letter, letter.star)))]
        for lead, closing in product(list(system.rules), closings):
            word = lead + closing
            if word[0].rows == word[-1].columns != ONE and (not closing or lead[-1].columns == closing[0].rows):
                yield from traces(word) if len(pieces(word, ONE)) == 1 else ()


def _determinant_of_word(word: Word) -> Term:
    """Factor by factor, since the word as a whole would be rewritten."""
    return apply("mul", *(apply("det", spelled(piece)) for piece in pieces(word, word[0].rows)))
