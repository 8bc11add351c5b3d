"""Generous guesses at the checker's time, so that a hunt with a timeout leaves it enough."""

from shatterproof.runtime.bounds import Bounds


def round_seconds(n: int) -> float:
    """For one round of a template on n nodes."""
    return (30 + n / 10) * 1e-6


def tree_seconds(bounds: Bounds, forks: int) -> float:
    n = bounds.problem.cls.n or 1
    return float(2**forks * (100 + 2 * n * n) * 1e-6)


def checking_seconds(bounds: Bounds) -> float:
    proof = bounds.proofs["lower"]
    if proof["kind"] == "template":
        return float(proof["free"][-1][0] * round_seconds(len(proof["start"])))
    return tree_seconds(bounds, int(bounds.proved["lower"])) if proof["kind"] == "tree" else 0.0
