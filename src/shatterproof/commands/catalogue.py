"""`list`: what there is to choose from, read off the registries."""

from shatterproof.play.learners import LEARNERS, get_learner
from shatterproof.report.tables import Cell, Table
from shatterproof_model.families import family_module, family_names
from shatterproof_model.games import MEASURES, OPTIONS
from shatterproof_model.keys import Key

OWN_CLASSES = {
    "all:states=N,size=M": "Every class of M functions on N states, once up to renaming.",
    "python:FILE:NAME": "A class written in Python.",
    "table:FILE": "A table with a row for each function.",
    "network:FILE": "The completions of a partially specified Boolean network.",
    "wiring:FILE": "The threshold networks made of any subset of a diagram's edges.",
}


def catalogue() -> list[Table]:
    families: list[tuple[Cell, ...]] = [(name, "", text) for name, text in OWN_CLASSES.items()]
    for name in family_names():
        module = family_module(name)
        if all(key.kind not in (list, dict) for key in module.KEYS.values()):
            keys = " ".join(_key(*item) for item in module.KEYS.items())
            families.append((name, keys, _summary(module)))
    measures = [(name, m.symbol, m.title) for name, m in MEASURES.items()]
    options = [
        (f"--{name} {option.metavar or ''}".strip(), ", ".join(option.measures), option.help)
        for name, option in OPTIONS.items()
    ]
    learners = [(name, _summary(get_learner(name))) for name in LEARNERS]
    return [
        Table.of_rows(("name", "keys", "meaning"), families, "Families"),
        Table.of_rows(("name", "in claims", "meaning"), measures, "Measures"),
        Table.of_rows(("option", "for", "meaning"), options, "Games"),
        Table.of_rows(("name", "meaning"), learners, "Learners"),
    ]


def _key(name: str, key: Key) -> str:
    """A key that may be left out is in brackets."""
    return name if key.required else f"[{name}]"


def _summary(thing: object) -> str:
    return (thing.__doc__ or "").strip().partition("\n")[0]
