"""A trajectory tree as data for the page. Its moves are all the states, so they are not listed."""

import math

from shatterproof.pictures.scenes import MOST_POSITIONS, Pool, prediction_request, too_large
from shatterproof.play.adversaries import Opponent
from shatterproof.play.adversaries.forks import Fork
from shatterproof.words.members import describe_member
from shatterproof_model.games.rules import hamming
from shatterproof_model.terms import Json
from shatterproof_verify.proofs.template import read_template


def fork_data(adversary: Opponent, root: Fork) -> dict[str, Json]:
    """A template or a chain is too large to unfold, so the page's script plays its proof.

    The page then gets the parts of one matrix that has every term, and keeps its witness's terms.
    """
    problem, cls, proof = adversary.problem, adversary.problem.cls, adversary.proof
    data: dict[str, Json] = {
        "kind": proof["kind"],
        "request": prediction_request(problem) | ({} if cls.n else {"moves": list(cls.states())}),
        "stake": cls.n if problem.rules.loss is hamming else 1,  # the most that a round costs
    }
    if proof["kind"] == "template":
        template = read_template(problem, proof)
        parts = describe_member(cls, template.matrix(list(template.free.values())))
        return data | {"proof": proof, "parts": parts, "symmetric": template.weights.symmetric}
    if proof["kind"] == "chain" and cls.linear:
        identity = ((0,) * i + (1,) for i in range(cls.n))
        if (ring := cls.linear.ring).polynomial:
            data |= {"prime": ring.prime, "polynomial": ring.polynomial}
        return data | {"proof": proof, "parts": describe_member(cls, identity)}
    return data | {"kind": "tree", **_unfolded(adversary, root)}


def _unfolded(adversary: Opponent, root: Fork) -> dict[str, Json]:
    # A proof that is a tree has every position written out already.
    room = math.inf if adversary.proof["kind"] == "tree" else MOST_POSITIONS
    if adversary.lower > math.log2(room):
        raise too_large()
    pool, cls = Pool(), adversary.problem.cls

    def stretch(node: Fork) -> Json:
        nonlocal room
        states, children = [node.state], node.children()
        while len(children) == 1 and len(states) <= room:
            [node] = children
            states.append(node.state)
            children = node.children()
        if (room := room - len(states)) < 0:
            raise too_large()
        if children:
            return {"states": states, "children": list(map(stretch, children))}
        member = [pool.number(str(part)) for part in describe_member(cls, node.witness())]
        return {"states": states, "member": member}

    return {"root": stretch(root), "pool": pool.items}
