"""Estimate what it costs to refute NEED mistakes for `threshold:n=N`, from a sample of subgames.

    python benchmarks/sample_search.py N NEED ONE_IN [SEED]

Each subgame of three answers is searched with probability 1 / ONE_IN.
"""

import math
import random
import sys
import time

from shatterproof.engines.evolution.search.arena import NO_LIMIT, Arena
from shatterproof.engines.evolution.search.outcomes import Subgame
from shatterproof.inputs.names import get_problems
from shatterproof.runtime.workers import new_flag


def subgames(arena: Arena, subgame: Subgame, depth: int):
    if depth == 0:
        yield subgame
        return
    start, _, history, need = subgame
    answers = [y for y, _ in arena.answers(subgame)]
    for y in answers:
        if y != start and y not in history:
            child = Subgame(start, start, (*history, y), need - (y != answers[-1]))
            yield from subgames(arena, child, depth - 1)


def main(n: int, need: int, one_in: int, seed: int = 0) -> None:
    [problem] = get_problems(f"threshold:n={n}")
    arena, rng, seconds, positions, wins = Arena(problem), random.Random(seed), [], 0, 0
    arena.search(Subgame(0, 0, (), need), NO_LIMIT, new_flag())  # loads the kernel
    for start in arena.starts:
        for subgame in subgames(arena, Subgame(start, start, (), need), 3):
            if rng.randrange(one_in) == 0:
                began = time.process_time()
                outcome = arena.search(subgame, NO_LIMIT, new_flag(), with_streams=False)
                seconds.append(time.process_time() - began)
                positions, wins = positions + outcome.positions, wins + bool(outcome.won)
    total, error = sum(seconds) * one_in, math.hypot(*seconds) * one_in
    print(f"{len(seconds)} subgames in {sum(seconds):.0f} s; the adversary won {wins}")
    print(f"in all: {total / 60:.1f} ± {error / 60:.1f} CPU minutes", end=", ")
    print(f"{positions * one_in:.2g} positions")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
