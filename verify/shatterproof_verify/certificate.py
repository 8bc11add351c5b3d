"""A certificate: a claim, and one proof for each side that it states."""

from dataclasses import dataclass, field

from shatterproof_model.captions import Captions
from shatterproof_model.errors import InputError, TooLarge, brief
from shatterproof_model.problem import Problem
from shatterproof_model.spelling import read_value
from shatterproof_model.terms import Json, Value
from shatterproof_verify.labels import labels_of, read_labels, wear
from shatterproof_verify.rejection import Rejected, fields, require

FORMAT = 1
SIDES = ("lower", "upper")


@dataclass(frozen=True)
class Certificate:
    """`bounds` and `proofs` have the same keys: the sides that the claim states."""

    problem: Problem
    bounds: dict[str, Value]
    proofs: dict[str, Json]
    # As they were read. The class does not wear them.
    labels: Captions = field(default_factory=Captions)

    def to_json(self) -> dict[str, Json]:
        bounds = {side: self.problem.spell(self.bounds.get(side)) for side in SIDES}
        cls, claim = self.problem.cls, self.problem.to_json() | bounds
        about = {"labels": labels_of(cls).to_json(), "digest": cls.digest} if cls.is_data else {}
        return {"format": FORMAT, **about, "claim": claim, "proofs": self.proofs}

    def labelled(self) -> "Certificate":
        """For showing and playing: the class gets its user's names and keys back."""
        wear(cls := self.problem.cls, self.labels)
        cls.source = cls.source or self.labels.name or None
        return self

    @staticmethod
    def from_json(raw: Json) -> "Certificate":
        """Read the claim. The proofs are not checked here."""
        if type(raw) is not dict or "format" not in raw:
            raise InputError("this is not a certificate: it has no format field")
        if type(raw["format"]) is not int or raw["format"] != FORMAT:
            raise InputError(
                f"format {brief(raw['format'])} is unknown; this release reads {FORMAT}"
            )
        required = {name: part for name, part in raw.items() if name not in ("labels", "digest")}
        _, claim, proofs = fields(required, "a certificate", "format", "claim", "proofs")
        require(type(claim) is dict and set(SIDES) <= claim.keys(), "claim", "a side is missing")
        try:
            problem = Problem.from_json({k: v for k, v in claim.items() if k not in SIDES})
            bounds = {side: read_value(claim[side]) for side in SIDES if claim[side] is not None}
            labels = read_labels(raw["labels"], problem.cls) if "labels" in raw else Captions()
        except TooLarge:
            raise
        except InputError as error:
            raise Rejected("claim", str(error)) from None
        intact = "digest" not in raw or raw["digest"] == problem.cls.digest
        require(intact, "claim", "the digest is not that of the class")
        require(bounds, "claim", "it states no bound")
        require(list(bounds.values()) == sorted(bounds.values()), "claim", "lower is above upper")
        require(type(proofs) is dict, "format", "proofs must be an object")
        for side, bound in bounds.items():
            require(bound >= 0, "claim", f"{side} is negative")
            integral = type(bound) is int or problem.is_fractional
            require(integral, "claim", f"{side} must be an integer")
            require(proofs.get(side), "missing proof", f"nothing proves the {side} bound")
        require(proofs.keys() == bounds.keys(), "format", "a proof has no bound in the claim")
        return Certificate(problem, bounds, proofs, labels)
