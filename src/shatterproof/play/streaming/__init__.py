"""`streams`: an adversary's hard streams, as test cases for other learners."""

import random
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from shatterproof.planner.certificates import CertificateLike
from shatterproof.play.adversaries import Opponent, load_adversary
from shatterproof.play.streaming.batches import follow_all
from shatterproof.play.streaming.noise import noise_source
from shatterproof.play.streaming.paths import draw_paths, given_paths, strategy_lines
from shatterproof.play.streaming.records import GameStream, Stream, stream_of
from shatterproof.play.streaming.writing import FORMATS
from shatterproof.runtime.output import PathLike, atomic_file, writable
from shatterproof.runtime.signatures import with_keywords_of
from shatterproof_model.errors import InputError, brief
from shatterproof_verify.shell.lines import StrategyLine


def streams_of(
    adversary: Opponent,
    *,
    count: int | None = None,
    seed: int = 0,
    paths: PathLike | Iterable[str] | None = None,
    noise: float = 0,
) -> Iterator[Stream | GameStream]:
    if count is not None and paths is not None:
        raise InputError("give a count or paths, not both")
    if isinstance(opening := adversary.opening, StrategyLine):
        if noise:
            raise InputError("only a trajectory tree takes noise; for lies, solve with --errors")
        lines = strategy_lines(opening.lines, count, paths, random.Random(f"paths {seed}"))
        return map(stream_of, lines)
    if noise and adversary.problem.cls.order > 1:
        raise InputError("noise needs a system of order 1; for lies, solve with --errors")
    k, rng = int(adversary.lower), random.Random(f"paths {seed}")
    chosen = draw_paths(k, count, rng) if paths is None else given_paths(k, paths)
    clean = follow_all(adversary, chosen)
    if not noise:
        return clean
    return map(noise_source(adversary.problem, noise, random.Random(f"noise {seed}")), clean)


@with_keywords_of(streams_of)
def streams(certificate: CertificateLike, **options: Any) -> Iterator[Stream | GameStream]:
    """Streams down a certificate's tree, made one by one.

    They are `count` distinct seeded streams, or those of `paths`. `noise` is a rate of corruption.
    """
    return streams_of(load_adversary(certificate), **options)


def stream_lines(certificate: CertificateLike, format: str, **options: Any) -> Iterator[str]:
    """The lines of a file of streams."""
    if format.lower() not in FORMATS:
        raise InputError(f"the format must be {' or '.join(FORMATS)}, not {brief(format)}")
    adversary = load_adversary(certificate)
    return FORMATS[format.lower()](adversary, streams_of(adversary, **options))


@with_keywords_of(streams_of)
def write_streams(
    certificate: CertificateLike, output: PathLike, *, format: str | None = None, **options: Any
) -> None:
    """Write a file of streams: CSV if its name ends in `.csv` or `.csv.gz`, else JSON lines."""
    writable(output, certificate, options.get("paths"))
    is_csv = Path(output).name.lower().endswith((".csv", ".csv.gz"))
    lines = stream_lines(certificate, format or ("csv" if is_csv else "jsonl"), **options)
    with atomic_file(output) as file:
        for line in lines:
            file.write(line.encode())
