"""So that `help` shows the keywords that a public function hands on to another."""

import inspect
import typing
from collections.abc import Callable
from typing import Any, TypeVar

from shatterproof_model.games.own import GameOptions

F = TypeVar("F", bound=Callable[..., Any])
KEYWORD = inspect.Parameter.KEYWORD_ONLY


def with_keywords_of(*others: Callable[..., Any]) -> Callable[[F], F]:
    """In the signature, `**game` becomes a game's options, and `**options` the others' keywords."""

    def spell_out(function: F) -> F:
        signature = inspect.signature(function)
        *own, rest = signature.parameters.values()
        handed_on = [p for other in others for p in inspect.signature(other).parameters.values()]
        if rest.name == "game":
            handed_on = [
                inspect.Parameter(name, KEYWORD, default=None, annotation=kind)
                for name, kind in typing.get_type_hints(GameOptions).items()
            ]
        named = {parameter.name: parameter for parameter in own}
        for parameter in handed_on:
            if parameter.kind is KEYWORD:
                named.setdefault(parameter.name, parameter)
        vars(function)["__signature__"] = signature.replace(parameters=list(named.values()))
        return function

    return spell_out


with_game_keywords = with_keywords_of()
