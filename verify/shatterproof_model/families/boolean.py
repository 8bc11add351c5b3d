"""All Boolean functions of n variables."""

from shatterproof_model.circuits.symbolic import Builder
from shatterproof_model.classes.circuit import CircuitClass
from shatterproof_model.keys import Key

KEYS = {"n": Key(required=True, least=1, most=12)}


def build(n: int) -> CircuitClass:
    """The parameters are the truth table: number sum(x_i 2^i) is the label of x."""
    builder = Builder(parameter_bits=1 << n, state_bits=n)
    labels = builder.parameters
    for x in builder.state:
        labels = [off & ~x | on & x for off, on in zip(labels[::2], labels[1::2], strict=True)]
    cls = CircuitClass(builder.circuit(labels, classifier=True))
    cls.interchangeable_nodes = True
    return cls
