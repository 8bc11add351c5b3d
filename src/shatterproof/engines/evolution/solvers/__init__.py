"""What the `sat` and `smt` engines share: the search over formulas, and the solvers behind it."""
