"""A learner for threshold networks, and the same learner with a planted bug."""


class EdgeLearner:
    """Believes in every edge until a state rules it out."""

    def __init__(self, problem):
        n = problem.parameters["n"]
        self.inputs = [[True] * n for _ in range(n)]

    def predict(self, state):
        return [
            any(edge and on for edge, on in zip(row, state, strict=True)) for row in self.inputs
        ]

    def update(self, state, next_state):
        for row, fired in zip(self.inputs, next_state, strict=True):
            if not fired:
                self.rule_out(row, state)

    def rule_out(self, row, state):
        for j in range(len(state)):
            if state[j]:
                row[j] = False


class BuggyEdgeLearner(EdgeLearner):
    def rule_out(self, row, state):
        for j in range(len(state) - 1):  # the bug: it never rules out an edge from the last node
            if state[j]:
                row[j] = False
