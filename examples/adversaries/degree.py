"""Threshold networks in which each node reads two others force more than 2n mistakes.

shatterproof hunt threshold:n=802,degree=2 --adversary examples/adversaries/degree.py:rings
"""

from math import gcd

from shatterproof import Adversary


def rings(n):
    """A mask ring of m nodes, m outputs, and a ring of q nodes for each q-bit word.

    Output i is on, but in a round t + 1 with t = i mod m it shows bit t mod q of its word.
    """
    sizes = [(m, q) for q in range(1, n.bit_length()) for m in range(2, (n - q * 2**q) // 2 + 1)]
    m, q = max((size for size in sizes if gcd(*size) == 1), key=lambda size: size[0] * size[1])
    data = {(word, p): 2 * m + word * q + p for word in range(2**q) for p in range(q)}

    def witness(path):
        matrix = [[0] * n for _ in range(n)]
        for (word, p), node in data.items():
            matrix[node][data[word, (p + 1) % q]] = 1
        for i in range(m):
            word = sum(path[t] << t % q for t in range(i, m * q, m))
            matrix[i][(i - 1) % m] = matrix[m + i][i] = matrix[m + i][data[word, 0]] = 1
        return matrix

    on = {*range(1, m), *(node for (word, p), node in data.items() if word >> p & 1)}
    return Adversary(start=[int(i in on) for i in range(n)], forks=m * q, witness=witness)
