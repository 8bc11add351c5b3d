"""Gates for weighted sums of bits. A sum maps literals to weights; TRUE carries its constant."""

from collections import deque
from collections.abc import Mapping

from shatterproof_model.circuits.circuit import FALSE, TRUE
from shatterproof_model.circuits.gates import Gates

Sum = Mapping[int, int]

# A counter propagates better than adders do, but needs a gate per term and partial sum.
MAX_COUNTER_CELLS = 2048


def normalised(terms: Sum) -> tuple[int, dict[int, int]]:
    """The same sum as a constant and positive weights, by wx = w + (-w)(not x)."""
    constant = terms.get(TRUE, 0)
    weights: dict[int, int] = {}
    for literal, weight in terms.items():
        if literal > TRUE and weight:
            constant += min(weight, 0)
            literal ^= weight < 0
            weights[literal] = weights.get(literal, 0) + abs(weight)
    return constant, weights


def positive(gates: Gates, terms: Sum) -> int:
    """The literal that says: the sum is above 0."""
    constant, weights = normalised(terms)
    goal, left = 1 - constant, sum(weights.values())
    if goal <= 0 or goal > left:
        return TRUE if goal <= 0 else FALSE
    if goal <= min(weights.values()):
        return gates.any(weights)
    if 2 * goal > left + 1:  # it is cheaper to count the bits that are off
        return (
            positive(gates, {**{bit ^ 1: w for bit, w in weights.items()}, TRUE: goal - left}) ^ 1
        )
    if len(weights) * min(goal, 1 << len(weights)) > MAX_COUNTER_CELLS:
        top = left.bit_length()
        return binary(gates, {**weights, TRUE: (1 << top) - goal}, top + 1)[top]

    # `wanted[i]` holds the amounts that terms i, i + 1, ... may have to reach.
    wanted = [[goal]]
    for weight in weights.values():
        left -= weight
        amounts = {rest for amount in wanted[-1] for rest in (amount, amount - weight)}
        wanted.append(sorted(amount for amount in amounts if 0 < amount <= left))
    reaches: dict[int, int] = {}
    for (bit, weight), needed in reversed(list(zip(weights.items(), wanted, strict=False))):
        later, reaches = reaches, {}
        for amount in needed:
            rest = TRUE if amount <= weight else later.get(amount - weight, FALSE)
            reaches[amount] = gates.any([later.get(amount, FALSE), gates.all([bit, rest])])
    return reaches[goal]


def binary(gates: Gates, terms: Sum, width: int) -> list[int]:
    """The sum modulo 2^width, lowest bit first. Adders shrink each column to a single bit."""
    constant, weights = normalised(terms)
    weights[TRUE] = constant
    digits: list[int] = []
    carries: list[int] = []
    for place in range(width):
        column = deque([bit for bit, weight in weights.items() if weight >> place & 1] + carries)
        carries = []
        while len(column) > 1:
            a, b = column.popleft(), column.popleft()
            c = column.popleft() if column else FALSE
            half = gates.xor(a, b)
            column.append(gates.xor(half, c))
            if place + 1 < width:
                carries.append(gates.any([gates.all([a, b]), gates.all([half, c])]))
        digits.append(column[0] if column else FALSE)
    return digits


def remainder(gates: Gates, terms: Sum, modulus: int) -> list[int]:
    """The bits of the sum modulo a positive number, by long division."""
    width = (modulus - 1).bit_length()
    if modulus == 1 << width:
        return binary(gates, terms, width)
    reduced = {bit: weight % modulus for bit, weight in terms.items()}
    digits = binary(gates, reduced, max(width, sum(reduced.values()).bit_length()))
    for shift in reversed(range(len(digits) - width + 1)):
        high = place_values(digits[shift:])
        fits = positive(gates, {**high, TRUE: high.get(TRUE, 0) + 1 - modulus})
        digits[shift:] = binary(gates, {**high, fits: high.get(fits, 0) - modulus}, width)
    return digits


def place_values(digits: list[int]) -> dict[int, int]:
    """The sum that these binary digits spell, lowest first."""
    terms: dict[int, int] = {}
    for place, bit in enumerate(digits):
        terms[bit] = terms.get(bit, 0) + (1 << place)
    return terms
