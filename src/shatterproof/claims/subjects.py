"""What a quantity in a claim is about, once its brackets have changed the case."""

import re
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from shatterproof.claims.claim import Claim, measure_of
from shatterproof.inputs import ranges
from shatterproof.inputs.names import HorizonLike, get_problems, numeric_keys, with_keys
from shatterproof_model.classes.base import FunctionClass
from shatterproof_model.errors import InputError, brief
from shatterproof_model.games import MEASURES, OPTIONS
from shatterproof_model.games.own import names_code
from shatterproof_model.problem import Problem


class Setting(NamedTuple):
    """What all the measures of a claim share. Each takes the part that it has a use for."""

    start: Any = None
    game: Mapping[str, Any] = {}


def first_measure(claims: Iterable[Claim | None], horizon: HorizonLike, setting: Setting) -> str:
    """The measure under which to read the classes. What no name has a use for is refused."""
    names = [name for claim in claims if claim for name in claim.names]
    used = [found[0] for name in names if (found := measure_of(name))]
    names_horizon = any(re.search(r"\bT\b", name) for name in names)
    if horizon is not None and not names_horizon and not any(map(_shares_horizon, used)):
        raise InputError("nothing in the claim depends on the horizon; L takes one as L[T=T]")
    dynamical = any(MEASURES[measure].dynamical for measure in used)
    if setting.start is not None and not dynamical:
        raise InputError("nothing in the claim depends on the start")
    for name in setting.game:
        if (
            name not in OPTIONS
            or not OPTIONS[name].part
            or set(used).isdisjoint(OPTIONS[name].measures)
        ):
            raise InputError(f"nothing in the claim takes the option {brief(name)}")
    if not all(MEASURES[measure].takes_labels for measure in used):
        return "evolution"
    return "markov-regret" if dynamical and horizon is not None else "littlestone"


def _shares_horizon(measure: str) -> bool:
    """A claim such as C <= L compares a game of T rounds with the whole dimension."""
    return MEASURES[measure].timed and MEASURES[measure].dynamical


def subject(
    name: str, cls: FunctionClass, horizon: int | None, setting: Setting, made: dict[Any, Any]
) -> Problem | FunctionClass:
    """The problem that a measure names, or the class that a count does.

    `made` remembers the classes, so that C[n=n+1] of one case is the very C of the next.
    """
    measure, gamma = measure_of(name) or (None, None)
    known = ({} if horizon is None or "T" in cls.user_keys else {"T": horizon}) | numeric_keys(cls)
    changeable = {**cls.parameters, **cls.user_keys}
    horizon = horizon if measure and _shares_horizon(measure) else None
    keys, game = {}, {k: v for k, v in setting.game.items() if measure in OPTIONS[k].measures}
    for key, parts in _changes(name).items():
        text = ",".join(parts)
        if key == "learner" and key in cls.user_keys:
            raise InputError(f"in {name}, learner names who plays, and is your key too; rename it")
        if key == "learner" and measure and len(parts) == 1:
            continue  # it changes who plays, and not the game
        if key in changeable:
            kind = int if changeable[key] is None else type(changeable[key])
            if kind not in (int, bool, str):
                raise InputError(f"in {name}, {key} is no whole number, word or truth value")
            if ".." in text:
                raise InputError(f"in {name}, a bracket takes one value and not a range")
            [keys[key]] = ranges.values(key, [text], kind, known)
        elif key == "T" and measure and MEASURES[measure].timed:
            horizon = None if text == "inf" else _horizon(name, text, known)
        elif key in OPTIONS and measure:
            if names_code(text):
                raise InputError(f"a claim never runs code; give --{key} beside it")
            switch = {"true": True, "false": None}.get(text, text)
            named = any(word in text for word in known)
            game[key] = ranges.arithmetic(text, known) if named and OPTIONS[key].metavar else switch
        else:
            options = [k for k, option in OPTIONS.items() if measure in option.measures]
            choices = [k for k, v in cls.parameters.items() if not isinstance(v, list | dict)]
            choices += ["T"] * bool(measure and MEASURES[measure].timed) + options
            raise InputError(
                f"{name} cannot change {brief(key)}; it can change {', '.join(choices)}"
            )
    if keys:
        cls = with_keys(cls, keys)
    if not cls.source and not any(isinstance(v, list | dict) for v in cls.description.values()):
        cls = made.setdefault(cls.name, cls)  # its name says all there is to it
    if measure is None:
        return cls
    rules = MEASURES[measure]
    game |= {rules.scale: gamma} if rules.scale else {}
    start = setting.start if rules.dynamical else None
    [problem] = get_problems(cls, measure, horizon, start, **game)
    return problem


def _changes(name: str) -> dict[str, list[str]]:
    """A switch may stand alone, as in L[proper]."""
    parts = name.partition("[")[2].removesuffix("]").split(",")
    return ranges.split_keys(
        ",".join(f"{part}=true" if part in OPTIONS else part for part in parts)
    )


def _horizon(name: str, text: str, known: Mapping[str, int]) -> int:
    if type(number := ranges.arithmetic(text, known)) is not int:
        advice = "" if "T" in known else "; to use T itself, give --horizon"
        raise InputError(f"in {name}, T must be inf, a whole number or arithmetic on keys{advice}")
    return number
