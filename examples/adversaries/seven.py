"""With one error, the linear maps of GF(2)^4 force 7 mistakes, which is the most possible.

shatterproof hunt gf:n=4 --errors 1 --adversary examples/adversaries/seven.py:tree

Rounds 1 to 3 show a basis. A later state is an integer, whose bit i is the coefficient of x_i.
"""

from itertools import product

from shatterproof import Adversary

# The two choices of x_4, and below each those of x_5, x_6 and x_7.
TREE = {
    7: {5: {1: [2, 9], 10: [3, 8]}, 14: {8: [4, 7], 9: [5, 7]}},
    11: {10: {8: [11, 12], 15: [2, 5]}, 13: {1: [0, 1], 4: [8, 13]}},
}


def tree():
    def answers(path):
        numbers, node = [2, 4, 8], TREE
        for bit in path[3:]:
            numbers.append(list(node)[bit])
            node = node[numbers[-1]] if isinstance(node, dict) else None
        states = [[number >> i & 1 for i in range(4)] for number in numbers]
        # x_i is e_i, plus e_0 if bit i - 1 of the path says so.
        return [[(x[0] + sum(map(min, x[1:], path))) % 2, *x[1:]] for x in states]

    def witness(path):
        states = [[1, 0, 0, 0], *answers(path)]
        for error in range(7):
            true = [(states[t], states[t + 1]) for t in range(7) if t != error]
            matrix = [fitting_row([(x, y[i]) for x, y in true]) for i in range(4)]
            if None not in matrix:
                return matrix
        raise ValueError("no matrix explains all the rounds but one")

    return Adversary(start=[1, 0, 0, 0], forks=7, witness=witness, answers=answers)


def fitting_row(examples):
    rows = product((0, 1), repeat=4)
    return next((r for r in rows if all(sum(map(min, r, x)) % 2 == y for x, y in examples)), None)
