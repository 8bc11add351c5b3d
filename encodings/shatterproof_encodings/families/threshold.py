"""Threshold networks x -> [Wx > 0] on {0,1}^n."""

from shatterproof_encodings.keys import NODES, Key

KEYS = {
    "n": NODES,
    "degree": Key(),
    "weights": Key(str, default="binary", choices=("binary", "signed")),
    "symmetric": Key(bool, default=False),
}
