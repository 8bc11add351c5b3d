"""A linear-feedback shift register with few taps, whose positions are unknown.

shatterproof solve python:examples/shift_register.py:register,n=6,most=2
"""


def register(c, n=6, most=2):
    x = c.state(n)
    taps = c.bits(n)
    c.require(c.count(taps) <= most)
    return [*x[1:], c.dot(taps, x) % 2]
