"""Networks of n nodes, written as circuits so that n may be large.

shatterproof hunt python:examples/circuits.py:nor,n=32
"""


def threshold(c, n, least=0, most=1):
    """A node is on when the weights from the nodes that were on sum to more than 0."""
    return [total > 0 for total in c.matvec(c.matrix(n, n, least, most), c.state(n))]


def nor(c, n):
    """A node is on when none of the nodes that it reads was."""
    return [total == 0 for total in c.matvec(c.matrix(n, n), c.state(n))]


def andor(c, n):
    """Each node is the AND or the OR of some nodes."""
    x = c.state(n)

    def node(reads):
        every = c.all(~read | bit for read, bit in zip(reads, x, strict=True))
        return c.choose(c.bit(), every, c.dot(reads, x) > 0)

    return [node(reads) for reads in c.matrix(n, n)]


def biased(c, n):
    """Each node is on when at least t of some nodes are, for its own t from 0 to n."""
    x = c.state(n)
    return [c.dot(reads, x) >= c.integer(0, n) for reads in c.matrix(n, n)]
