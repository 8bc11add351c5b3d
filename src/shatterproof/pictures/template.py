"""A template as a space-time picture of one of its streams, beside its network if it has one."""

import random

from shatterproof.pictures.axes import CELL, LEAST_RULED, label_axes, node_rows, rule_grid
from shatterproof.pictures.canvas import FORK, FORK_TINT, INK, Canvas
from shatterproof.pictures.network import draw_network
from shatterproof.play.adversaries import Opponent
from shatterproof.words.games import amount
from shatterproof.words.titles import title
from shatterproof_model.classes.base import FunctionClass
from shatterproof_model.games.rules import zero_one
from shatterproof_model.terms import State, vector
from shatterproof_verify.proofs.template import read_template

MOST_ROUNDS = 120
WIDTH, HEIGHT = 520, 320  # the most for the grid

Cell = tuple[int, int]  # a node and a round


def draw_template(adversary: Opponent, seed: int) -> Canvas:
    """`seed` chooses the free bits of the stream that is shown."""
    template = read_template(adversary.problem, adversary.proof)
    rounds, choose = max(template.free, default=0), random.Random(seed).choice
    position = adversary.forks
    assert position
    states = [position.state]
    for _ in range(min(rounds, MOST_ROUNDS)):
        position = choose(position.children())
        states.append(position.state)

    shown = {(template.free[t].row, t) for t in range(len(states)) if t in template.free}
    canvas = Canvas(title(adversary.problem, int(adversary.lower)))
    (network, key), grid = (
        draw_network(template, adversary.problem.cls.nodes),
        _space_time(adversary.problem.cls, states, shown),
    )
    height = max(network.height, grid.height)
    canvas.place(network, 0, (height - network.height) / 2)
    canvas.place(grid, network.width + 36, (height - grid.height) / 2)
    legend = _legend(adversary, rounds, "free edge" if shown else "")
    canvas.caption = [f"Left: the network. {key}", f"Right: {legend}"]
    return canvas


def draw_rule_template(adversary: Opponent, seed: int) -> Canvas:
    rounds, choose = adversary.proof["rounds"][-1], random.Random(seed).choice
    position = adversary.forks
    assert position
    states, shown = [position.state], set[Cell]()
    for t in range(1, min(rounds, MOST_ROUNDS) + 1):
        children = position.children()
        nodes = zip(*(vector(child.state) for child in children), strict=True)
        shown |= {(i, t) for i, values in enumerate(nodes) if len(set(values)) > 1}
        position = choose(children)
        states.append(position.state)
    canvas = Canvas(title(adversary.problem, int(adversary.lower)))
    canvas.place(_space_time(adversary.problem.cls, states, shown), 0, 0)
    canvas.caption = [f"Shown: {_legend(adversary, rounds, 'bit of the path' * bool(shown))}"]
    return canvas


def _legend(adversary: Opponent, rounds: int, choice: str) -> str:
    """`choice` names what an orange cell shows, if there is one."""
    part = f"the first {MOST_ROUNDS} of {rounds} rounds of " if rounds > MOST_ROUNDS else ""
    rules = adversary.problem.rules
    paid = ("at least " if rules.loss is not zero_one else "") + amount(
        rules, str(adversary.lower), False
    )
    orange = (
        f" An orange cell is the first to depend on some {choice} (solid if the node is on, pale "
        f"if off), so the adversary may choose it: {paid} in all."
    )
    return f"{part}one stream, in which a dark cell is a node that is on." + orange * bool(choice)


def _space_time(cls: FunctionClass, states: list[State], shown: set[Cell]) -> Canvas:
    """A row per node, and a column per round."""
    n, canvas = cls.n, Canvas()
    rows, height = node_rows(n, cls.nodes, HEIGHT)
    width = min(CELL, WIDTH / len(states))
    left = label_axes(canvas, (width, height), rows, len(states), "node", "round")

    on = {(i, t) for t, state in enumerate(states) for i, bit in enumerate(vector(state)) if bit}
    layers = {INK: on - shown, FORK: shown & on, FORK_TINT: shown - on}
    for colour, cells in layers.items():
        canvas.cells((left, 0), (width, height), cells, colour)
    rule_grid(canvas, left, (width, height), n, len(states))
    if min(width, height) >= LEAST_RULED:
        for i, t in sorted(shown - on):
            corner = left + t * width + 0.7, i * height + 0.7
            canvas.rect(*corner, width - 1.4, height - 1.4, fill="none", stroke=FORK)
    return canvas
