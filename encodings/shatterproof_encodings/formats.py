"""Clauses as DIMACS and as SMT-LIB 2. The variable numbered 7 in one is `v7` in the other."""

from collections.abc import Iterable, Iterator

from shatterproof_encodings.formula import Clause, Formula


def dimacs_lines(formula: Formula) -> Iterator[str]:
    yield f"p cnf {formula.last_wire} {len(formula.clauses)}"
    for clause in formula.clauses:
        yield " ".join(map(str, [*clause, 0]))


def smt_term(operator: str, operands: Iterable[str], empty: str) -> str:
    """SMT-LIB's and, or and + need at least two operands."""
    terms = list(operands)
    return f"({operator} {' '.join(terms)})" if len(terms) > 1 else next(iter(terms), empty)


def smt_lines(variables: range, clauses: Iterable[Clause]) -> Iterator[str]:
    for variable in variables:
        yield f"(declare-const v{variable} Bool)"
    for clause in clauses:
        literals = (f"v{v}" if v > 0 else f"(not v{-v})" for v in clause)
        yield f"(assert {smt_term('or', literals, 'false')})"
