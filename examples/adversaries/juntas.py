"""Networks in which each node is any function of two nodes force more than 2n mistakes.

shatterproof hunt python:examples/adversaries/juntas.py:juntas,n=157 \\
    --adversary examples/adversaries/juntas.py:tapes
"""

from math import gcd

from shatterproof import Adversary


def juntas(c, n):
    x = c.state(n)

    def node():
        sources = c.integer(0, n - 1), c.integer(0, n - 1)
        a, b = (c.any((source == j) & x[j] for j in range(n)) for source in sources)
        table = c.bits(4)
        return c.choose(b, c.choose(a, table[3], table[2]), c.choose(a, table[1], table[0]))

    return [node() for _ in range(n)]


def tapes(n):
    """A mask ring of m nodes, m outputs, and a tape for each q-bit word but 0.

    Output i is on, but in a round t + 1 with t = i mod m it shows bit t mod q of its word.
    """
    sizes = [(m, q) for q in range(1, n.bit_length()) for m in range(2, (n + 1 - 2**q) // 2 + 1)]
    m, q = max((size for size in sizes if gcd(*size) == 1), key=lambda size: size[0] * size[1])
    tape = {word: 2 * m + word - 1 for word in range(1, 2**q)}  # plays the word, lowest bit first

    def witness(path):
        reads = {i: [(i - 1) % m] for i in range(m)}
        reads |= {node: [tape[word >> 1 | (word & 1) << q - 1]] for word, node in tape.items()}
        for i in range(m):
            word = sum(path[t] << t % q for t in range(i, m * q, m))
            reads[m + i] = [i, tape.get(word, i)]
        either = [0, 1, 1, 1]
        return [[reads[i][0], reads[i][-1], either] if i in reads else [0] * 6 for i in range(n)]

    on = {*range(1, m), *(node for word, node in tape.items() if word & 1)}
    return Adversary(start=[int(i in on) for i in range(n)], forks=m * q, witness=witness)
