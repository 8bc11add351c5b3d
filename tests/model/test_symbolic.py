import itertools
import operator

import pytest
from hypothesis import given
from hypothesis import strategies as st

from enumeration import all_functions, tables, wirings
from shatterproof import TooLarge, get_class
from shatterproof_model.circuits import arithmetic
from shatterproof_model.circuits.symbolic import Builder
from solver_cases import NAMED, named_class

COMPARISONS = [operator.lt, operator.le, operator.eq, operator.ne, operator.ge, operator.gt]
WEIGHT = st.integers(-5, 5) | st.integers(-(10**12), 10**12)
TERMS = st.lists(st.tuples(st.integers(0, 4), st.booleans(), WEIGHT), max_size=7)


def assignments(bits):
    return itertools.product((0, 1), repeat=bits)


def total(terms, bits):
    return sum((bits[i] ^ negated) * weight for i, negated, weight in terms)


@pytest.mark.parametrize("counter_cells", [0, arithmetic.MAX_COUNTER_CELLS])
@given(TERMS, TERMS, st.integers(-6, 6), st.integers(1, 17))
def test_arithmetic_is_pythons(counter_cells, left, right, constant, modulus):
    def facts(a, b):
        rest = (a * b - constant) % modulus
        compared = [compare(a, constant - b) for compare in COMPARISONS]
        return [*compared, *(rest == r for r in range(modulus)), a > 0, constant <= b]

    builder = Builder(5, 0)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(arithmetic, "MAX_COUNTER_CELLS", counter_cells)
        a, b = (builder.number(total(terms, builder.parameters)) for terms in (left, right))
        circuit = builder.circuit(facts(a, b))
    for bits in assignments(5):
        expected = facts(total(left, bits), total(right, bits))
        assert circuit.evaluate(circuit.outputs, bits, []) == expected


def test_logic_and_choice_are_pythons():
    builder = Builder(3, 0)
    a, b, c = builder.parameters
    symbolic = [a & ~b | c, a ^ b ^ 1, a == b, True & a, 0 | b, builder.parity([a, b, c, a])]
    symbolic += [builder.choose(a, b, c), builder.choose(a, 3 * b, c - 2) >= 0, builder.bit(1 - a)]
    circuit = builder.circuit(symbolic)
    for a, b, c in assignments(3):
        expected = [a and not b or c, a == b, a == b, a, b, b ^ c]  # noqa: RUF021
        expected += [b if a else c, (3 * b if a else c - 2) >= 0, 1 - a]
        assert circuit.evaluate(circuit.outputs, [a, b, c], []) == expected


def test_what_is_not_a_bit_is_refused():
    builder = Builder(2, 0)
    a, b = builder.parameters
    for wrong in (a + b, 2, -1, 0.0, "1", None, Builder(1, 0).parameters[0]):
        with pytest.raises(TypeError):
            a & wrong
    with pytest.raises(TypeError, match="neither true nor false"):
        bool(a == b)


def assert_circuit_is_the_class(cls):
    """Each member has exactly one spelling, and maps every state as the checker's class does."""
    coding, circuit = cls.coding, cls.coding.circuit
    spellings = list(assignments(circuit.parameter_bits))
    lanes = (1 << len(spellings)) - 1
    columns = [int("".join(map(str, column[::-1])), 2) for column in zip(*spellings, strict=True)]
    [members] = circuit.evaluate([circuit.member], columns, [0] * circuit.state_bits, lanes)
    spelled = {i: coding.function(bits) for i, bits in enumerate(spellings) if members >> i & 1}
    assert sorted(spelled.values()) == sorted(all_functions(cls))
    for x in cls.states():
        state = [lanes * bit for bit in coding.bits(x)]
        images = circuit.evaluate(circuit.outputs, columns, state, lanes)
        for i, function in spelled.items():
            assert coding.state([bit >> i & 1 for bit in images]) == cls.apply(function, x)


@pytest.mark.parametrize("name", [name for name in NAMED if "signed,degree" not in name])
def test_a_familys_circuit_covers_exactly_its_class(name):
    assert_circuit_is_the_class(named_class(name))


@pytest.mark.slow
@pytest.mark.parametrize(
    "name", ["threshold:n=3,weights=signed,degree=2", "gf:n=4,rank=2", "gf:n=3,q=3,rank=2"]
)
def test_a_larger_circuit_covers_exactly_its_class(name):
    assert_circuit_is_the_class(get_class(name))


@given(tables() | wirings())
def test_a_files_circuit_covers_exactly_its_class(cls):
    assert_circuit_is_the_class(cls)


@given(st.lists(st.integers(0, 65520), min_size=6, max_size=6), st.booleans())
def test_a_large_prime(numbers, singular):
    cls, q = named_class("gf:n=2,q=65521,rank=1"), 65521
    a, b, c, d, *x = numbers
    w = ((a, b), (c * a % q, c * b % q) if singular else (c, d))
    coding, circuit = cls.coding, cls.coding.circuit
    bits = coding.bits(w[0] + w[1])
    member, *image = circuit.evaluate([circuit.member, *circuit.outputs], bits, coding.bits(x))
    assert member == (cls.linear.rank_of(w) <= 1)
    assert coding.state(image) == cls.apply(w, tuple(x))


def test_an_enormous_circuit_is_refused():
    with pytest.raises(TooLarge, match="limit"):
        _ = get_class("threshold:n=4096").coding
