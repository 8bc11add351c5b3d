"""The compiled search of one problem, from its parts to the proofs."""

from shatterproof.engines.evolution.search.arena import NO_LIMIT, Arena
from shatterproof.engines.evolution.search.outcomes import (
    Outcome,
    joined,
    learner_proof,
)
from shatterproof.engines.evolution.search.splitting import Splitter
from shatterproof.engines.evolution.search.start_bounds import StartBounds
from shatterproof.engines.evolution.search.workers import SubgameJournal, SubgameWorkers
from shatterproof.engines.evolution.trees import MAX_TREE_ENTRIES
from shatterproof.runtime.run import Run
from shatterproof_model.problem import Problem
from shatterproof_model.terms import Json


class CompiledSearch:
    def __init__(self, problem: Problem, run: Run) -> None:
        self.run, self.arena = run, Arena(problem, run.poll)
        self.checkpoint = SubgameJournal(run.checkpoint, problem)
        self.workers = SubgameWorkers(self.arena, run, self.checkpoint)
        self.start_bounds, self.splitter = StartBounds(self.arena), Splitter(self.workers)

    def close(self) -> None:
        self.run.positions += self.start_bounds.positions
        self.workers.close()
        self.checkpoint.close()

    def decide(self, need: int) -> tuple[bool, Json]:
        """Can `need` mistakes be forced? With a tree or a learner, unless that is too large."""
        start_bounds, workers = self.start_bounds, self.workers
        while start_bounds.hardest.need < need and not start_bounds.finished:
            workers.call(start_bounds.wave, workers.closed, workers.threads.map)
        if start_bounds.hardest.need >= need:
            subgame = start_bounds.hardest._replace(need=need)
            outcome = workers.call(self.arena.search, subgame, NO_LIMIT, workers.closed)
        else:
            outcome = self.splitter.forces(need)
        return (True, self._tree(outcome, need)) if outcome.won else (False, self._learner(outcome))

    def _tree(self, win: Outcome, need: int) -> Json:
        if win.proof is None or self.arena.layout.witness_size**2 << need > MAX_TREE_ENTRIES:
            return None
        return self.workers.call(self.arena.tree, win.proof)

    def _learner(self, loss: Outcome) -> Json:
        losses = [loss, *(outcome for _, _, outcome in self.start_bounds.rated)]
        advice = joined(outcome.proof for outcome in losses)
        if advice is None or sum(outcome.positions for outcome in losses) > self.run.proof_limit:
            return None
        ceilings = [(self.arena.layout.state(x), value) for x, value, _ in self.start_bounds.rated]
        return learner_proof(advice, ceilings)
