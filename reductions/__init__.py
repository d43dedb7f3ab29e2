"""Write a reduction in a few lines, and get a certified check up to a size or the smallest instance that breaks it."""

from reductions.checking.deciding import decide
from reductions.checking.verdicts import Refused, check_instance, check_up_to
from reductions.framework import Problem, Reduction, Spurious
from reductions.instances import subsets
from reductions.instances.files import Malformed, read_graph
from reductions.instances.formulas import CnfFormula, DnfFormula
from reductions.instances.graphs import Graph, SetSystem, complete_graph, graphs
from reductions.instances.samples import Sample
from reductions.problems.colouring import Colouring
from reductions.problems.consistent_dnf import ConsistentDnf
from reductions.problems.independent_set import GraphAndSize, IndependentSet
from reductions.problems.network import Network, ThreeNodeNetwork
from reductions.problems.satisfiability import Satisfiability
from reductions.problems.set_splitting import SetSplitting
from reductions.problems.thresholds import Threshold
from verify.evidence.cnf import Cnf

__all__ = [
    "Cnf",
    "CnfFormula",
    "Colouring",
    "ConsistentDnf",
    "DnfFormula",
    "Graph",
    "GraphAndSize",
    "IndependentSet",
    "Malformed",
    "Network",
    "Problem",
    "Reduction",
    "Refused",
    "Sample",
    "Satisfiability",
    "SetSplitting",
    "SetSystem",
    "Spurious",
    "ThreeNodeNetwork",
    "Threshold",
    "check_instance",
    "check_up_to",
    "complete_graph",
    "decide",
    "graphs",
    "read_graph",
    "subsets",
]
