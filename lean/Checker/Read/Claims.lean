import Checker.Read.Proofs

/-!
# Reading a claim in format 1

Nothing in this folder is proved: `check_sound` holds for any `Certificate`, and the program prints
the claim of the one that it checked.
-/

namespace Checker

/-- The certificate, or just its side `only`; and how to show its states. -/
def readCertificate (json : Json) (only : Option String) :
    Reader (Certificate × (Nat → String)) := do
  match json["format"] with
  | .integer 1 =>
    -- The labels and the digest are no part of the claim, so they are passed over.
    json.covered "a certificate" ["format", "claim", "proofs"] ["labels", "digest"]
  | .integer format => throw (.notCovered s!"format {format}")
  | _ => throw (.unreadable "this is not a certificate: it has no format")
  let claim := json["claim"]
  let isEvolution : Bool ← match claim["measure"] with
    | .string "evolution" => pure true
    | .string "littlestone" => pure false
    | .string measure => throw (.notCovered s!"the measure {measure.quote}")
    | _ => reject "claim: the measure must be a string"
  claim.covered "a claim" ["class", "measure", "horizon", "start", "lower", "upper"]
  let spelling ← readClass claim["class"]
  let horizon ← claim["horizon"].orNull (·.wholeBelow "the horizon" (maxRounds + 1))
  let start ← claim["start"].orNull spelling.state
  let bound (side : String) := claim[side].orNull (·.whole s!"the {side} bound")
  if let (some lower, some upper) := (← bound "lower", ← bound "upper") then
    if upper < lower then reject "claim: lower is above upper"
  let stated := ["lower", "upper"].filter (!claim[·] matches .null)
  unless stated.any fun side => only.all (· == side) do
    reject "missing proof: there is no bound to check"
  json["proofs"].has "proofs" stated
  let side {α} (name : String) (read : Nat → Json → Reader α) : Reader (Option (Nat × α)) := do
    ((← bound name).filter fun _ => only.all (· == name)).mapM fun bound =>
      return (bound, ← read bound json["proofs"][name])
  let certificate (problem : Problem) lower upper : Reader (Certificate × _) :=
    return (⟨problem, ← side "lower" lower, ← side "upper" upper⟩, spelling.showState)
  if !isEvolution then
    if horizon.isSome ∨ start.isSome then throw (.notCovered "littlestone with a horizon or a start")
    return ← certificate (.littlestone spelling.family) (readForks spelling)
      (readLittlestoneUpper spelling)
  if spelling.label.isSome then throw (.notCovered "evolution of a class whose images are labels")
  if let .threshold n degree false := spelling.family then
    let upper := readNetworksUpper? n json["proofs"]["upper"]
    if degree = n ∧ (upper.isSome ∨ only = some "lower" ∨ "upper" ∉ stated) then
      return ← certificate (.networks n horizon start) (readNetworksLower n start)
        fun _ _ => upper.getD (reject "missing proof: there is none of the upper bound")
  certificate (.evolution spelling.family horizon start) (readEvolutionLower spelling start)
    fun _ => readEvolutionUpper spelling start

end Checker
