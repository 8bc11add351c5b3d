"""The page on which the reader plays the learner. It loads nothing from anywhere else."""

import html
import json
from importlib import resources
from string import Template

from shatterproof.engines.evolution.trees import respelled
from shatterproof.pictures.states import is_binary
from shatterproof.play.adversaries import Opponent
from shatterproof.report.tables import Table, one_line
from shatterproof.words.members import describe_member
from shatterproof.words.numbers import count
from shatterproof.words.titles import about, title
from shatterproof_model.captions import text
from shatterproof_model.classes.base import FunctionClass
from shatterproof_model.terms import Function, Json
from shatterproof_verify.proofs.template import read_template

LARGEST_EXACT = 1 << 53  # JavaScript rounds larger numbers, so those travel as strings
MOST_LISTED_CELLS, MOST_OPEN_CELLS = 3000, 60
SCRIPTS = ("adversaries.js", "states.js", "page.js")


def playable_page(adversary: Opponent, svg: str) -> str:
    cls, forks = adversary.problem.cls, int(adversary.lower)
    game = {"forks": forks, "nodes": cls.nodes, **_proof_and_words(adversary)}
    if cls.linear and cls.linear.ring.polynomial:
        game |= {"prime": cls.linear.ring.prime, "polynomial": cls.linear.ring.polynomial}
    if cls.n:
        game |= {"n": cls.n, "values": cls.values, "bits": is_binary(cls)}
        game["names"] = [list(map(text, values)) for values in cls.captions.values] or None
    else:
        game["states"] = list(cls.states())
    files = resources.files(__package__)
    return Template((files / "page.html").read_text("utf-8")).substitute(
        title=html.escape(one_line(title(adversary.problem, forks))),
        meaning=html.escape(one_line(about(cls))),
        mistakes=count(forks, "mistake"),
        listing=_listing(cls),
        figure=svg,
        game=json.dumps(_exact(game), separators=(",", ":")).replace("<", "\\u003c"),
        script="".join((files / name).read_text("utf-8") for name in SCRIPTS),
    )


def _proof_and_words(adversary: Opponent) -> dict[str, Json]:
    """A tree's witnesses are put into words here.

    A template or a chain has too many. The page gets the lines of one matrix that has every term,
    and keeps those terms that its own witness has.
    """
    cls, proof = adversary.problem.cls, dict[str, Json](adversary.proof)
    if proof["kind"] == "template":
        template = read_template(adversary.problem, proof)
        lines = describe_member(cls, template.matrix(list(template.free.values())))
        return {"proof": proof, "lines": lines, "symmetric": template.weights.symmetric}
    if proof["kind"] == "chain":
        identity = ((0,) * i + (1,) for i in range(cls.n))
        return {"proof": proof, "lines": describe_member(cls, identity)}
    numbers: dict[str, int] = {}

    def spell(witness: Function) -> list[int]:
        return [numbers.setdefault(str(x), len(numbers)) for x in describe_member(cls, witness)]

    if proof["kind"] == "zero":
        root = {"states": [adversary.opening.shown], "witness": spell(adversary.opening.witness())}
    else:
        root = respelled(proof["root"], lambda x: x, lambda raw: spell(cls.function(raw)))
    return {"proof": {"kind": "tree", "root": root}, "lines": list(numbers)}


def _listing(cls: FunctionClass) -> str:
    """The reader cannot tell a table's functions or a wiring's edges from its description."""
    if cls.table:
        headings = ["function", *(f"after {state}" for state in cls.table.states)]
        rows = [[name, *row] for name, row in zip(cls.table.names, cls.table.rows, strict=True)]
    else:
        headings, rows = ["from", "to", "weight"], cls.description.get("edges", [])
    if not 0 < (cells := len(headings) * len(rows)) <= MOST_LISTED_CELLS:
        return ""
    table = Table.of_rows(headings, rows).html()
    return (
        f"<details{' open' * (cells <= MOST_OPEN_CELLS)}>"
        f"<summary>The {'table' if cls.table else 'edges'}</summary>"
        f'<div class="wide" tabindex="0">{table}</div></details>'
    )


def _exact(data: Json) -> Json:
    if isinstance(data, dict):
        return {key: _exact(value) for key, value in data.items()}
    if isinstance(data, list | tuple):
        return list(map(_exact, data))
    return str(data) if type(data) is int and abs(data) >= LARGEST_EXACT else data
