import itertools
import json
from pathlib import Path

import pytest

import shatterproof
from enumeration import all_functions, evolution_complexity, table
from shatterproof import InputError, get_class
from shatterproof.inputs.python import python_class

EXAMPLES = Path(__file__).parents[2] / "examples"


def as_table(n, maps):
    states = list(itertools.product((0, 1), repeat=n))
    return table([[states.index(tuple(f(x))) for x in states] for f in maps])


def behaviours(cls):
    states = sorted(cls.states())
    return {tuple(states.index(cls.apply(f, x)) for x in states) for f in all_functions(cls)}


def plain_voters(n):
    pairs = list(itertools.combinations(range(n), 2))
    for present, quorum in itertools.product(itertools.product((0, 1), repeat=len(pairs)), (1, 2)):
        edges = list(itertools.compress(pairs, present))
        yield lambda x, edges=edges, quorum=quorum: [
            sum(x[a + b - i] for a, b in edges if i in (a, b)) >= quorum for i in range(n)
        ]


def plain_registers(n):
    for count in range(3):
        for taps in itertools.combinations(range(n), count):
            yield lambda x, taps=taps: [*x[1:], sum(x[i] for i in taps) % 2]


@pytest.mark.parametrize(
    ("location", "plain"),
    [("voters.py:voters,n=3", plain_voters), ("shift_register.py:register,n=3", plain_registers)],
)
def test_the_examples_mean_what_they_say(location, plain):
    cls, listed = get_class(f"python:{EXAMPLES / location}"), as_table(3, plain(3))
    assert behaviours(cls) == behaviours(listed)
    for engine in ("search", "sat"):
        result = shatterproof.solve(cls, engine=engine)
        assert result.value == evolution_complexity(listed)
        assert result.certified == ["lower", "upper"]


def test_matrices_and_integers_give_the_signed_networks():
    def signed(c, n):
        w = c.matrix(n, n, -1, 1)
        return [total > 0 for total in c.matvec(w, c.state(n))]

    assert behaviours(python_class(signed, n=2)) == behaviours(
        get_class("threshold:n=2,weights=signed")
    )


def test_one_bit_is_a_label():
    def disjunction(c):
        x = c.state(3)
        return c.any(c.bit() & bit for bit in x)

    result = shatterproof.solve(python_class(disjunction))
    assert (result.problem.measure, result.value) == ("littlestone", 3)


def test_the_certificate_needs_no_file_and_serves_every_command(cli):
    source = Path("mine.py")
    source.write_text(
        "print('loading')\n"
        "def pick(c):\n"
        "    x, on = c.state(2), c.bits(3)\n"
        "    c.require(c.count(on) == 1)\n"
        "    return [c.choose(on[0], x[1], ~x[0]), x[0] ^ on[1]]\n"
    )
    [result] = cli("solve", "python:mine.py:pick", "--json", "-o", "pick.json").json
    assert (result["class"], result["exact"]) == ("python:mine.py:pick", True)
    assert cli("encode", "python:mine.py:pick", "--horizon", 2, "--at-least", 1).code == 0
    source.unlink()
    assert json.loads(Path("pick.json").read_text())["claim"]["class"]["family"] == "python"
    assert cli("verify", "pick.json").code == 0
    assert cli("streams", "pick.json").code == 0


@pytest.mark.parametrize(
    ("body", "line", "cause"),
    [
        ("return [x[0] and x[1], x[0]]", 3, "write &, | and ~"),
        ("return [x[0] if x[0] == x[1] else x[1], x[0]]", 3, "choose("),
        ("return [x[0], x[2]]", 3, "IndexError"),
        ("return [x[0], y]", 3, "NameError"),
        ("return [x[0], x[1]", 3, "SyntaxError"),
        ("return [x[0] & 2, x[1]]", 3, "expected a bit"),
        ("return [x[0] * 0.5 > 0, x[1]]", 3, "0.5"),
        ("return [c.dot(c.bits(3), x) > 0] * 2", 3, "3 entries"),
        ("c.require(x[0] | c.bit())", 3, "not the state"),
        ("c.integer(3, 2)", 3, "no integer"),
        ("c.state(2)", 3, "already declared"),
        ("raise SystemExit", 3, "SystemExit"),
        ("return [x[0] + x[1], x[0]]", 1, "comparison"),
        ("return x[:1]", 1, "returns 1"),
        ("pass", 1, "must return"),
        ("a, b = c.bits(2); c.require(a ^ b); c.require(a == b); return x", 1, "no members"),
    ],
)
def test_a_mistake_is_one_line_that_points_into_the_file(cli, body, line, cause):
    Path("mine.py").write_text(f"def mine(c):\n    x = c.state(2)\n    {body}\n")
    finished = cli("solve", "python:mine.py:mine")
    assert (finished.code, finished.err.count("\n")) == (2, 1)
    assert f"mine.py, line {line}" in finished.err
    assert cause in finished.err


@pytest.mark.parametrize(
    ("location", "cause"),
    [
        ("mine.py", "PATH:NAME"),
        ("other.py:mine", "no such file"),
        ("mine.py:yours", "yours"),
        ("mine.py:N", "must be a function"),
        ("mine.py:mine,n=x", "key=integer"),
        ("mine.py:mine,m=2", "'m'"),
    ],
)
def test_a_wrong_name_is_explained(cli, location, cause):
    Path("mine.py").write_text("N = 2\ndef mine(c, n=N):\n    return c.state(n)\n")
    finished = cli("solve", f"python:{location}")
    assert finished.code == 2
    assert cause in finished.err


# Wires: 1 is the parameter, 2 the state, 3 their xor.
CIRCUIT = {
    "parameters": 1,
    "state": 1,
    "gates": [["xor", 2, 4]],
    "outputs": [6],
    "member": 1,
    "classifier": False,
    "example": [0],
}


@pytest.mark.parametrize(
    "change",
    [
        {"gates": [["xor", 2, 6]]},
        {"gates": [["xor", 2, 8], ["and", 2, 6]]},
        {"gates": [["xor", 2, 4, 4]]},
        {"gates": [["and", 2]]},
        {"gates": [["or", 2, 4]]},
        {"gates": [["and", 2, -1]]},
        {"gates": [["and", 2, True]]},
        {"gates": [[[], 2, 4]]},
        {"gates": [None]},
        {"outputs": [8]},
        {"outputs": [6, 6]},
        {"member": 5},
        {"member": 7},
        {"member": 8},
        {"member": 0},
        {"member": 2},
        {"example": []},
        {"example": [2]},
        {"parameters": 10**9},
        {"state": 0},
        {"classifier": 1},
        {"code": "print()"},
    ],
)
def test_an_embedded_circuit_is_validated(change):
    assert len(behaviours(get_class({"family": "python", "circuit": CIRCUIT}))) == 2
    with pytest.raises(InputError):
        get_class({"family": "python", "circuit": CIRCUIT | change})


def test_a_class_keeps_its_own_keys():
    def doubled(c, n=2):
        x = c.state(2 * n)
        return [*x[1:], c.dot(c.bits(2 * n), x) % 2]

    cls = python_class(doubled)
    assert shatterproof.check("C == n", cls).verdict == "refuted"
    assert shatterproof.check("C == 2*n", cls).verdict == "holds"
    assert shatterproof.solve(cls).problem.parameters == {"n": 2}
    assert shatterproof.check("C <= most+1", f"python:{EXAMPLES}/shift_register.py:register").cases
