"""One node's rule in words: its user's parameter, and its effect on the inputs that matter."""

import functools
import itertools
import math
from collections.abc import Mapping

from shatterproof_model.captions import text
from shatterproof_model.classes.base import FunctionClass

MOST_PATTERNS, MOST_SPELLED = 1 << 12, 16

Effect = Mapping[tuple[int, ...], int]  # the node's next value, by the values of some inputs


def node_name(cls: FunctionClass, i: int) -> str:
    return cls.nodes[i] if cls.nodes else f"node {i}"


def rule_of(cls: FunctionClass, i: int, rule: int) -> str:
    inputs, effect = _effect(cls, i, rule)
    spelled = _spelled(cls, i, inputs, effect, MOST_SPELLED) if effect else ""
    reading = f"{node_name(cls, i)} reads {', '.join(node_name(cls, j) for j in inputs)}"
    if cls.captions.functions:  # the user has one parameter for all the nodes
        return spelled or reading
    if cls.captions.rules:
        return f"{spelled or reading} [parameter {cls.captions.rules[i][rule]}]"
    return spelled or f"{reading}, by its rule number {rule}"


def whole_rule(cls: FunctionClass, i: int, rule: int) -> tuple[str, int]:
    """The rule's effect at any length, and its number of cases. Empty past a limit."""
    inputs, effect = _effect(cls, i, rule)
    return _spelled(cls, i, inputs, effect, MOST_PATTERNS) if effect else "", len(effect)


@functools.lru_cache(1 << 12)
def _effect(cls: FunctionClass, i: int, rule: int) -> tuple[list[int], Effect]:
    """The inputs that this rule heeds, and what it does. Past a limit: all of them, and nothing."""
    factors = cls.factors or ()
    inputs, state, effect = list(factors[i].inputs), [0] * cls.n, {}
    if math.prod(factors[j].values for j in inputs) > MOST_PATTERNS:
        return inputs, {}
    for pattern in itertools.product(*(range(factors[j].values) for j in inputs)):
        for j, value in zip(inputs, pattern, strict=True):
            state[j] = value
        effect[pattern] = factors[i].step(rule, tuple(state))
    for k in reversed(range(len(inputs))):
        without = {x[:k] + x[k + 1 :]: y for x, y in effect.items()}
        if all(without[x[:k] + x[k + 1 :]] == y for x, y in effect.items()):
            effect = without
            del inputs[k]
    return inputs, effect


def _spelled(cls: FunctionClass, i: int, inputs: list[int], effect: Effect, most: int) -> str:
    """A short formula if the rule has one, or a table of at most so many cases, or nothing."""
    node, names, own = node_name(cls, i), [node_name(cls, j) for j in inputs], cls.captions.values

    def show(j: int, value: int) -> str:
        return text(own[j][value] if own else int(value))

    if not inputs:
        return f"{node} becomes {show(i, effect[()])}"
    steps = {",".join(map(show, inputs, x)): show(i, y) for x, y in effect.items()}
    if len(inputs) == 1 and all(x == y for x, y in steps.items()):
        return f"{node} keeps its value" if inputs == [i] else f"{node} copies {names[0]}"
    is_boolean = not own and all(cls.values[j] == 2 for j in (i, *inputs))
    if is_boolean and len(cases := _cases(effect)) <= MOST_SPELLED:
        parts = [[f"{'not ' * (not v)}{names[k]}" for k, v in case] for case in cases]
        frame = "({})" if len(parts) > 1 else "{}"
        texts = (frame.format(" and ".join(p)) if p[1:] else p[0] for p in parts)
        return f"{node} becomes {' or '.join(texts)}"
    if len(effect) > most:
        return ""
    frame = "({}) → {}" if len(inputs) > 1 else "{} → {}"
    return f"{node} reads {', '.join(names)}: {'; '.join(map(frame.format, steps, steps.values()))}"


def _cases(effect: Effect) -> list[list[tuple[int, int]]]:
    """Conjunctions of (input, value) that cover the ones, each with no condition to spare."""

    def fits(case: list[tuple[int, int]], pattern: tuple[int, ...]) -> bool:
        return all(pattern[k] == value for k, value in case)

    zeros, cases = [x for x in effect if not effect[x]], list[list[tuple[int, int]]]()
    for pattern in effect:
        if effect[pattern] and len(cases) <= MOST_SPELLED:
            if any(fits(case, pattern) for case in cases):
                continue
            case = list(enumerate(pattern))
            for condition in enumerate(pattern):
                fewer = [other for other in case if other != condition]
                case = case if any(fits(fewer, x) for x in zeros) else fewer
            cases.append(case)
    return sorted(cases)
