"""Streams as JSON lines or CSV. The first stream carries the certificate that backs them all."""

import csv
import functools
import io
import itertools
import json
from collections.abc import Callable, Iterable, Iterator, Sequence

from shatterproof.play.adversaries import Opponent
from shatterproof.play.streaming.records import GameStream, Stream
from shatterproof_model.terms import Function, Json, Label
from shatterproof_verify.certificate import Certificate
from shatterproof_verify.shell.own_values import OwnValues
from shatterproof_verify.shell.stream_files import COLUMNS, GAME_COLUMNS

CACHED_ENTRIES = 1 << 20

compact = json.JSONEncoder(separators=(",", ":")).encode


def json_lines(adversary: Opponent, streams: Iterable[Stream | GameStream]) -> Iterator[str]:
    line = "{{" + ",".join(f'"{name}":{{}}' for name in _columns(adversary)) + "{}}}\n"
    ends = itertools.chain([f',"certificate":{_certificate(adversary)}'], itertools.repeat(""))
    for (path, *cells), end in zip(_cells(adversary, streams), ends, strict=False):
        yield line.format(f'"{path}"', *cells, end)


def csv_lines(adversary: Opponent, streams: Iterable[Stream | GameStream]) -> Iterator[str]:
    yield ",".join([*_columns(adversary), "certificate"]) + "\n"
    ends = itertools.chain([_certificate(adversary)], itertools.repeat(""))
    for cells, end in zip(_cells(adversary, streams), ends, strict=False):
        row = io.StringIO()
        csv.writer(row, lineterminator="\n").writerow([*cells, end])
        yield row.getvalue()


FORMATS = {"jsonl": json_lines, "csv": csv_lines}


def _columns(adversary: Opponent) -> tuple[str, ...]:
    own = ["own"] if OwnValues(adversary.problem) else []
    return (*(COLUMNS if adversary.forks else GAME_COLUMNS), *own)


def _certificate(adversary: Opponent) -> str:
    lower = Certificate(adversary.problem, {"lower": adversary.lower}, {"lower": adversary.proof})
    return compact(lower.to_json())


def _cells(
    adversary: Opponent, streams: Iterable[Stream | GameStream]
) -> Iterator[tuple[Json, ...]]:
    # Streams share most of their states and matrix rows, so each is spelled once.
    spell: Callable[[Json], str]
    spell = functools.lru_cache(CACHED_ENTRIES // max(16, adversary.problem.cls.n))(compact)

    def listed(items: Json) -> str:
        return f"[{','.join(map(spell, items))}]" if type(items) is tuple else spell(items)

    own_values = OwnValues(adversary.problem)

    def own(witness: Function, **rounds: Sequence[Label]) -> list[str]:
        return [compact(own_values.of(rounds, witness))] if own_values else []

    for stream in streams:
        if isinstance(stream, GameStream):
            cells = map(listed, (stream.inputs, stream.answers, stream.witness, stream.forced))
            mine = own(stream.witness, inputs=stream.inputs, answers=stream.answers)
            odds = None if stream.probability is None else str(stream.probability)
            loss = int(stream.loss) if stream.loss.denominator == 1 else str(stream.loss)
            yield stream.path, *cells, spell(loss), spell(odds), *mine
            continue
        states, witness, forced = listed(stream.states), listed(stream.witness), stream.forced
        losses, mine = (
            (stream.markov_loss, stream.flow_loss),
            own(stream.witness, states=stream.states),
        )
        yield stream.path, states, witness, listed(forced), *losses, *mine
