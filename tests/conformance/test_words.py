"""Every class puts itself and its members into words, and no proof reads them."""

import itertools
import re

import pytest
from definitions import SAMPLES

from shatterproof import Functions, Network, get_class, solve, verify
from shatterproof.words.classes import describe
from shatterproof.words.members import describe_member
from shatterproof.words.nodes import rule_of
from shatterproof_verify.certificate import Certificate


def spelled(cls, function):
    return list(map(str, describe_member(get_class(cls, labels=True), function)))


@pytest.mark.parametrize("name", [name for name, _ in SAMPLES], ids=lambda name: str(name)[:30])
def test_different_members_read_differently_and_line_up(name):
    cls = get_class(name, labels=True)
    title, meaning = describe(cls)
    assert ":" not in title
    assert meaning.endswith(".")
    members = list(itertools.islice(cls.spaces.members(cls.spaces.everything), 300))
    texts = {tuple(map(str, describe_member(cls, f))) for f in members}
    assert len(texts) == len(members)
    assert len(set(map(len, texts))) == 1


def test_members_read_as_their_authors_write_them():
    edges = [["a", "b", "0.5"], ["b", "b", "-1.25"], ["b", "a", "3"]]
    wiring = {"family": "wiring", "nodes": ["a", "b"], "edges": edges}
    kept = ["a reads no node", "b reads a (weight 0.5), b (weight -1.25)"]
    assert spelled(wiring, [[0, 0], [2, -5]]) == kept
    assert spelled("gf:n=2,q=5", [[1, 3], [0, 0]])[0] == "next x[0] = x[0] + 3·x[1] (mod 5)"
    rule_30 = (0, 1, 1, 1, 1, 0, 0, 0)
    assert get_class("automaton:n=5").apply(rule_30, (0, 0, 1, 0, 0)) == (0, 1, 1, 1, 0)
    assert spelled("automaton:n=5", rule_30)[:2] == ["Wolfram's rule 30", "111 → 0"]


def test_each_boolean_rule_is_spelled_as_a_formula_that_means_it():
    tables = ["".join(bits) for bits in itertools.product("01", repeat=8)]
    nodes = [{"inputs": [0, 1, 2], "values": 2, "rules": tables}] * 3
    cls = get_class({"family": "rules", "nodes": nodes, "names": list("ABC")})

    def holds(literal, x):
        return x["ABC".index(literal[-1])] != literal.startswith("not")

    for rule in range(1, 255):
        formula = rule_of(cls, 0, rule).replace("keeps its value", "copies A")
        formula = re.sub("[()]|A becomes |A copies ", "", formula)
        cases = [case.split(" and ") for case in formula.split(" or ")]
        for x in itertools.product((0, 1), repeat=3):
            value = any(all(holds(literal, x) for literal in case) for case in cases)
            assert value == cls.factors[0].step(rule, x)


def test_a_users_rule_is_told_by_its_parameter_and_the_inputs_that_matter():
    def ending(values, nodes, step):
        cls = Network([values] * nodes, lambda i: range(nodes), step)
        return str(describe_member(cls, [1] * nodes)[0])

    for values, nodes in [(["off", "on"], 3), (range(3), 4), (range(2), 11)]:
        assert ending(values, nodes, lambda i, p, x: x[p]) == "node 0 copies node 1 [parameter 1]"
    added = ending(range(5), 3, lambda i, p, x: (x[p] + x[p - 1]) % 5)
    assert added == "node 0 reads node 0, node 1 [parameter 1]"


def test_functions_that_form_a_network_keep_their_own_parameters():
    def step(p, x):
        return (x[p[0]], (x[0] + p[1]) % 3)

    states = list(itertools.product(range(3), repeat=2))
    parameters = [(1, 2), (0, 0), (1, 0), (0, 1), (0, 2), (1, 1)]
    certificate = solve(Functions(states, parameters, step)).certificate
    cls = Certificate.from_json(certificate).labelled().problem.cls
    assert cls.factors
    for member in cls.spaces.members(cls.spaces.everything):
        [own] = [p for p in parameters if all(step(p, x) == cls.apply(member, x) for x in states)]
        assert str(describe_member(cls, member)[0]) == f"the member {own}"
    certificate["labels"]["functions"].pop()
    assert "do not fit" in verify(certificate).reason
