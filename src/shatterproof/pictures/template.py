"""A template as its network, beside a space-time picture of one of its streams."""

import random
from collections.abc import Sequence

from shatterproof.pictures.axes import CELL, LEAST_RULED, label_axes, node_rows, rule_grid
from shatterproof.pictures.canvas import FORK, FORK_TINT, INK, Canvas
from shatterproof.pictures.network import draw_network
from shatterproof.play.adversaries import Opponent
from shatterproof.words.games import amount
from shatterproof.words.titles import title
from shatterproof_model.games.rules import zero_one
from shatterproof_model.terms import State, vector
from shatterproof_verify.proofs.template import Template, read_template

MOST_ROUNDS = 120
WIDTH, HEIGHT = 520, 320  # the most for the grid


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

    canvas = Canvas(title(adversary.problem, int(adversary.lower)))
    (network, key), grid = (
        draw_network(template, adversary.problem.cls.nodes),
        _space_time(template, adversary.problem.cls.nodes, states),
    )
    height = max(network.height, grid.height)
    canvas.place(network, 0, (height - network.height) / 2)
    canvas.place(grid, network.width + 36, (height - grid.height) / 2)
    part = f"the first {MOST_ROUNDS} of {rounds} rounds of " * (rounds > MOST_ROUNDS)
    rules = adversary.problem.rules
    paid = "at least " * (rules.loss is not zero_one) + amount(rules, str(adversary.lower), False)
    orange = (
        " An orange cell is the first to depend on some free edge (solid if the node is on, pale "
        f"if off), so the adversary may choose it: {paid} in all."
    )
    canvas.caption = [
        f"Left: the network. {key}",
        f"Right: {part}one stream, in which a dark cell is a node that is on."
        + orange * any(t in template.free for t in range(len(states))),
    ]
    return canvas


def _space_time(template: Template, names: Sequence[str] | None, states: list[State]) -> Canvas:
    """A row per node, and a column per round."""
    n, canvas = template.weights.n, Canvas()
    rows, height = node_rows(n, names, HEIGHT)
    width = min(CELL, WIDTH / len(states))
    left = label_axes(canvas, (width, height), rows, len(states), "node", "round")

    on = {(i, t) for t, state in enumerate(states) for i, bit in enumerate(vector(state)) if bit}
    shown = {(template.free[t].row, t) for t in range(len(states)) if t in template.free}
    layers = {INK: on - shown, FORK: shown & on, FORK_TINT: shown - on}
    for colour, cells in layers.items():
        canvas.cells((left, 0), (width, height), cells, colour)
    rule_grid(canvas, left, (width, height), n, len(states))
    if min(width, height) >= LEAST_RULED:
        for i, t in sorted(shown - on):
            corner = left + t * width + 0.7, i * height + 0.7
            canvas.rect(*corner, width - 1.4, height - 1.4, fill="none", stroke=FORK)
    return canvas
