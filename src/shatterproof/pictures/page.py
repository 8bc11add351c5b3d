"""The page on which the reader plays the learner. It loads nothing from anywhere else."""

import html
import json
from importlib import resources
from string import Template

from shatterproof.pictures.states import heading, node_names
from shatterproof.play.adversaries import Adversary
from shatterproof.report.tables import Table, printable
from shatterproof_model.classes.base import FunctionClass
from shatterproof_model.terms import Json

LARGEST_EXACT = 1 << 53  # JavaScript rounds larger numbers, so those travel as strings
MOST_LISTED_CELLS = 3000


def playable_page(adversary: Adversary, svg: str) -> str:
    cls, proof = adversary.problem.cls, adversary.proof
    if proof["kind"] == "zero":
        proof = {"kind": "tree", "root": {"states": [adversary.root.state]}}
    game = {
        "proof": proof,
        "branchings": adversary.branchings,
        "symmetric": bool(cls.weights and cls.weights.symmetric),
        "nodes": node_names(cls),
    }
    if cls.n:
        game |= {"n": cls.n, "base": cls.base}
    else:
        game["states"] = list(cls.states())
    files = resources.files(__package__)
    return Template((files / "page.html").read_text("utf-8")).substitute(
        title=html.escape(printable(heading(adversary.problem, adversary.branchings))),
        listing=_listing(cls),
        figure=svg,
        game=json.dumps(_exact(game), separators=(",", ":")).replace("<", "\\u003c"),
        script="".join((files / name).read_text("utf-8") for name in ("adversaries.js", "page.js")),
    )


def _listing(cls: FunctionClass) -> str:
    """The reader cannot tell a table's functions or a wiring's edges from the class's name."""
    if cls.table:
        headings = ["function", *(f"after {state}" for state in cls.table.states)]
        rows = [[name, *row] for name, row in zip(cls.table.names, cls.table.rows, strict=True)]
    else:
        headings, rows = ["source", "target", "weight"], cls.parameters.get("edges", [])
    if not 0 < len(headings) * len(rows) <= MOST_LISTED_CELLS:
        return ""
    table = Table(dict(zip(headings, zip(*rows, strict=True), strict=True))).html()
    return f'<details><summary>The class</summary><div class="wide">{table}</div></details>'


def _exact(data: Json) -> Json:
    if type(data) is dict:
        return {key: _exact(value) for key, value in data.items()}
    if type(data) in (list, tuple):
        return list(map(_exact, data))
    return str(data) if type(data) is int and abs(data) >= LARGEST_EXACT else data
