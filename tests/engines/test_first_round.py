"""Classes that a lemma or a short formula settles, where trying every start would take long."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import shatterproof
from enumeration import evolution_complexity
from shatterproof.engines.evolution import lemmas
from shatterproof_model.families import load_class
from shatterproof_model.problem import Problem
from shatterproof_verify.proofs import check_side
from shatterproof_verify.proofs.lemma import first_round
from shatterproof_verify.rejection import Rejected

LEMMA = {"kind": "lemma", "name": "first-round"}


def network(nodes):
    rows = [{"inputs": inputs, "values": 3, "rules": rules} for inputs, rules in nodes]
    return load_class({"family": "rules", "nodes": rows})


NODE = st.sampled_from([[], [0], [1]]).flatmap(
    lambda inputs: st.tuples(
        st.just(inputs),
        st.lists(
            st.text("012", min_size=3 ** len(inputs), max_size=3 ** len(inputs)),
            min_size=1,
            max_size=5,
            unique=True,
        ),
    )
)


@given(st.lists(NODE, min_size=2, max_size=2).map(network))
def test_the_first_round_lemma_holds_and_gives_only_its_own_bound(cls):
    problem, value = Problem(cls), evolution_complexity(cls)
    bound = dict(lemmas.ceilings(problem))["first-round"]
    assert value <= bound == first_round(problem)
    assert shatterproof.solve(cls).value == value
    with pytest.raises(Rejected, match="lemma"):
        check_side(problem, "upper", bound - 1, LEMMA, lambda: None)


def test_the_lemma_needs_independent_nodes():
    with pytest.raises(Rejected, match="does not apply"):
        check_side(
            Problem(shatterproof.get_class("automaton:n=3")), "upper", 9, LEMMA, lambda: None
        )


def test_unknown_constants_cost_one_mistake():
    cls = network([([], ["0", "1", "2"])] * 5 + [([i], ["120"]) for i in range(35)])
    result = shatterproof.solve(cls)
    assert (result.value, result.certified) == (1, ["lower", "upper"])
    assert result.methods == {"lower": "lemma", "upper": "lemma"}


def test_a_path_is_settled_by_a_formula():
    nodes = [f"g{i}" for i in range(12)]
    edges = [[nodes[i], nodes[i + 1], "1"] for i in range(11)]
    result = shatterproof.solve(load_class({"family": "wiring", "nodes": nodes, "edges": edges}))
    assert (result.value, result.certified) == (4, ["lower", "upper"])
    assert result.methods["upper"] == "SAT"
