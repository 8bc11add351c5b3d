"""The methods of solving. None is trusted, and none imports the checker.

A method is two functions. `obstacle(problem)` says why it cannot take a problem, or is None.
`solve(bounds, run)` improves the bounds, with proofs, and calls `run.poll()` often.
"""
