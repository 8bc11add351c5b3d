"""Networks in which each node is any function of k nodes force more than 2n mistakes.

shatterproof hunt python:examples/adversaries/juntas.py:juntas,n=157 \\
    --adversary examples/adversaries/juntas.py:tapes
shatterproof hunt python:examples/adversaries/juntas.py:juntas,n=64,k=3 \\
    --adversary examples/adversaries/juntas.py:counter
"""

from math import gcd

from shatterproof import Adversary


def juntas(c, n, k=2):
    x = c.state(n)

    def node():
        sources = [c.integer(0, n - 1) for _ in range(k)]
        table = list(c.bits(2**k))
        for source in sources:
            bit = c.select(source, x)
            table = [c.choose(bit, table[i + 1], table[i]) for i in range(0, len(table), 2)]
        return table[0]

    return [node() for _ in range(n)]


def tapes(n):
    """For k = 2: a mask ring of m nodes, m outputs, and a tape for each q-bit word but 0.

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


def counter(n, k):
    """First k - 1 nodes that count the time, then a mask ring of m nodes, then m outputs.

    Output i is on, but in a round t + 1 with t = i mod m it looks up the count in a free table.
    """
    clock, counts = list(range(k - 1)), range(2 ** (k - 1))
    m = max(range(1, (n - len(clock)) // 2 + 1, 2))
    ring = range(k - 1, k - 1 + m)

    def rule(other, if_off, if_on):
        """The node reads the clock and one other node, and has a table for each value of that."""
        return [*clock, other, [*if_off, *if_on]]

    def witness(path):
        ticks = [[count + 1 >> place & 1 for count in counts] for place in clock]
        zeros, ones = [0] * len(counts), [1] * len(counts)
        shown = {(t % m, t % len(counts)): bit for t, bit in enumerate(path)}
        rules = [rule(0, tick, tick) for tick in ticks]
        rules += [rule(ring[i - 1], zeros, ones) for i in range(m)]
        rules += [rule(ring[i], [shown[i, count] for count in counts], ones) for i in range(m)]
        return rules + [rule(0, zeros, zeros)] * (n - len(rules))

    start = [int(i in ring[1:]) for i in range(n)]
    return Adversary(start=start, forks=m * len(counts), witness=witness)
