"""One wrong line in an engine, or in a list that both sides read, verifies no wrong value."""

import pytest

import shatterproof
from shatterproof import EngineFault
from shatterproof.engines.evolution import sat
from shatterproof.engines.games import shortcuts
from shatterproof_encodings import forks
from shatterproof_model.circuits.circuit import TRUE
from shatterproof_model.families.threshold import ThresholdNetworks


def test_a_symmetry_clause_without_its_guard(monkeypatch):
    append = forks.ForkFormula._append

    def unguarded(formula, line, x, on_its_own):
        line.tied[-1] = [TRUE] * len(line.tied[-1])
        append(formula, line, x, on_its_own)

    def in_this_process(bounds, run, findings):
        for side, bound, proof in findings(bounds.problem, 0, int(bounds.upper), 100_000):
            (bounds.raise_lower if side == "lower" else bounds.cut_upper)(bound, proof)

    monkeypatch.setattr(forks.ForkFormula, "_append", unguarded)
    monkeypatch.setattr(sat, "improve", in_this_process)
    with pytest.raises(EngineFault):
        shatterproof.solve("threshold:n=4", horizon=6, engine="sat")


def test_halving_where_the_learner_is_not_told_the_answer(monkeypatch):
    make = shortcuts.Shortcuts.ceiling

    def halving(self, position, left):
        return min(make(self, position, left), self.size(position).bit_length() - 1)

    monkeypatch.setattr(shortcuts.Shortcuts, "ceiling", halving)
    with pytest.raises(EngineFault):
        shatterproof.solve("threshold:n=2", measure="L", bandit=True)


@pytest.mark.parametrize("slip", [lambda rows: rows[:-1], lambda rows: [*rows[:-1], rows[0]]])
def test_a_list_of_rows_that_omits_one(monkeypatch, slip):
    listed = ThresholdNetworks._rows
    monkeypatch.setattr(ThresholdNetworks, "_rows", lambda cls: slip(listed(cls)))
    with pytest.raises(AssertionError, match="not those of the class"):
        shatterproof.solve("threshold:n=4")
