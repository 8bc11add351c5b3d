"""A bound with no horizon serves every horizon, and nothing else."""

import pytest

import shatterproof


def lifted(proof):
    return {"kind": "no-horizon", "within": proof}


def judged(claim, proof, side="upper", **changes):
    claim = claim | {"lower": None, "upper": None, side: claim[side]} | changes
    return shatterproof.verify({"format": 1, "claim": claim, "proofs": {side: proof}})


@pytest.fixture(scope="module")
def endless():
    certificate = shatterproof.solve("threshold:n=2", resets=1).certificate
    return certificate["claim"], certificate["proofs"]


@pytest.mark.parametrize("horizon", [0, 3, 1_000_000])
def test_it_holds_at_every_horizon(endless, horizon):
    claim, proofs = endless
    assert judged(claim, lifted(proofs["upper"]), horizon=horizon).upper == claim["upper"]


def test_forgeries(endless):
    claim, proofs = endless
    proof = lifted(proofs["upper"])
    assert "best reply" in judged(claim, proof, horizon=1, upper=claim["upper"] - 1).reason
    assert "no horizon to lift" in judged(claim, lifted(proof), horizon=9).reason
    assert "proves no lower" in judged(claim, lifted(proofs["lower"]), "lower", horizon=1).reason
    assert "format" in judged(claim, proof | {"more": 1}, horizon=9).reason


@pytest.mark.parametrize("measure", ["markov-regret", "flow-regret", "flow-dimension"])
def test_a_game_that_needs_its_horizon_keeps_it(measure):
    certificate = shatterproof.solve("threshold:n=1", measure=measure, horizon=2).certificate
    proof = lifted(certificate["proofs"]["upper"])
    assert "without a horizon" in judged(certificate["claim"], proof).reason
