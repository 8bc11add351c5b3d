"""A certificate: a claim, and one proof for each side that it states."""

from dataclasses import dataclass

from shatterproof_model.errors import InputError, TooLarge, brief
from shatterproof_model.games import MEASURES
from shatterproof_model.problem import Problem, read_value
from shatterproof_model.terms import Json, Value
from shatterproof_verify.rules import Rejected, fields, require

FORMAT = 1
SIDES = ("lower", "upper")


@dataclass(frozen=True)
class Certificate:
    """`bounds` and `proofs` have the same keys: the sides that the claim states."""

    problem: Problem
    bounds: dict[str, Value]
    proofs: dict[str, Json]

    def to_json(self) -> dict[str, Json]:
        bounds = {side: self.problem.spell(self.bounds.get(side)) for side in SIDES}
        return {"format": FORMAT, "claim": self.problem.to_json() | bounds, "proofs": self.proofs}

    @staticmethod
    def from_json(raw: Json) -> "Certificate":
        """Read the claim. The proofs are not checked here."""
        if type(raw) is not dict or "format" not in raw:
            raise InputError("this is not a certificate: it has no format field")
        if type(raw["format"]) is not int or raw["format"] != FORMAT:
            raise InputError(
                f"format {brief(raw['format'])} is unknown; this release reads {FORMAT}"
            )
        _, claim, proofs = fields(raw, "a certificate", "format", "claim", "proofs")
        require(type(claim) is dict and set(SIDES) <= claim.keys(), "claim", "a side is missing")
        try:
            problem = Problem.from_json({k: v for k, v in claim.items() if k not in SIDES})
            bounds = {side: read_value(claim[side]) for side in SIDES if claim[side] is not None}
        except TooLarge:
            raise
        except InputError as error:
            raise Rejected("claim", str(error)) from None
        require(bounds, "claim", "it states no bound")
        require(list(bounds.values()) == sorted(bounds.values()), "claim", "lower is above upper")
        require(type(proofs) is dict, "format", "proofs must be an object")
        for side, bound in bounds.items():
            require(bound >= 0, "claim", f"{side} is negative")
            integral = type(bound) is int or MEASURES[problem.measure].randomized
            require(integral, "claim", f"{side} must be an integer")
            require(proofs.get(side), "missing proof", f"nothing proves the {side} bound")
        require(proofs.keys() == bounds.keys(), "format", "a proof has no bound in the claim")
        return Certificate(problem, bounds, proofs)
