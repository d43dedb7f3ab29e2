"""The two reductions that make proper learning hard, on all small instances."""

from flint import fmpq

from reductions import ConsistentDnf, DnfFormula, check_instance, check_up_to, complete_graph, decide
from reductions.blum_rivest import BLUM_RIVEST, check_gadget
from reductions.elimination import learn
from reductions.instances.formulas import consistent_sets, points
from reductions.instances.graphs import grotzsch_graph, petersen_graph
from reductions.instances.samples import labelled
from reductions.pitt_valiant import pitt_valiant, sample_of
from reductions.symbolic import check_all_graphs
from reductions.textbook import more_colours
from verify.suites import Check, Checks, Run, case, cited, equal


@case("blum-rivest", expect="proved")
def the_gadget_forces_an_and() -> Check:
    return check_gadget()


@case("blum-rivest", expect="refuted")
def the_gadget_with_a_parity_output() -> Check:
    return check_gadget(allow_parity=True)


@case("blum-rivest", expect="proved")
def all_small_families() -> Check:
    return check_up_to(BLUM_RIVEST, 3)


@case("pitt-valiant", expect="proved")
def all_small_graphs(run: Run) -> Check:
    return check_up_to(pitt_valiant(3), run.depth(5, 6))


@case("pitt-valiant", expect="proved")
def one_proof_for_each_size(run: Run) -> Check:
    return check_all_graphs(run.depth(7, 14))


@case("pitt-valiant", expect="proved")
def two_famous_graphs() -> Checks:
    """Three terms fit the sample of Petersen's graph, which has a 3-colouring, and not that of Grötzsch's."""
    for graph, is_colourable in ((petersen_graph(), True), (grotzsch_graph(), False)):
        yield (result := check_instance(pitt_valiant(3), graph))
        yield equal([result.extra["source"], result.extra["target"]], is_colourable, "a colouring, and a DNF")


@case("pitt-valiant", expect="proved")
def more_terms(run: Run) -> Checks:
    for k in run.depth((4,), (4, 5)):
        yield check_up_to(more_colours(k), run.depth(4, 5))
        yield check_all_graphs(run.depth(5, 9), k)


@case("proper-learning", expect="proved")
def an_outsider_beats_the_best_member() -> Checks:
    """On the parity of two bits, the best conjunction errs a quarter of the time, and a 2-CNF never does."""
    sample = labelled(2, points(2), lambda x: sum(x) == 1)
    errors = (len([*sample.mistakes(DnfFormula(2, (term,)))]) for term in consistent_sets(2))
    yield equal(fmpq(min(errors), 4), fmpq(1, 4), "the best error in the class")
    yield equal(len([*sample.mistakes(learn(sample, 2))]), 0, "mistakes of the 2-CNF")


@case("proper-learning", expect="proved")
def four_mutual_neighbours() -> Checks:
    """No DNF of three terms fits the sample made from K4, and elimination finds a 3-CNF that does."""
    sample = sample_of(complete_graph(4))
    yield equal(decide(ConsistentDnf(3), sample).is_yes, False, "some DNF fits")
    yield equal(len([*sample.mistakes(learn(sample))]), 0, "mistakes of the 3-CNF")


cited(
    "blum-rivest",
    "three-nodes-are-np-hard",
    "It is NP-hard to decide whether a network of three threshold nodes fits a sample.",
    beyond="all sizes, and the hardness of set splitting",
)
cited(
    "pitt-valiant",
    "no-proper-learner",
    "Unless RP = NP, no polynomial-time algorithm properly learns DNFs of k terms, for k ≥ 3.",
    beyond="all sizes, and the hardness of colouring",
)
cited(
    "proper-learning",
    "the-two-kinds-differ",
    "A class can be hard to learn properly and easy to learn improperly.",
    beyond="RP ≠ NP, which the separation assumes",
)
