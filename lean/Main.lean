import Checker.Read.Claims

/-! # The command line of the proved checker. docs/reference/lean.md describes it. -/

open Checker

def maxBytes : Nat := 256 * 2 ^ 20

def Checker.Family.name : Family → String
  | .threshold n degree signed => s!"threshold:n={n}" ++
    (if degree < n then s!",degree={degree}" else "") ++ if signed then ",weights=signed" else ""
  | .wiring gates =>
    s!"the given wiring of {gates.length} nodes and {(gates.map (·.edges.length)).sum} edges"
  | .rules nodes => s!"the given network of {nodes.length} nodes"
  | @Family.table size _ _ rows => s!"the given table of {rows.length} functions on {size} states"

/-- Such as "C_6 = 5 for threshold:n=4". -/
def statement (claim : Claim) (showState : Nat → String) : String :=
  let evolution (horizon : Option Nat) := horizon.elim "C" (s!"C_{·}")
  let (symbol, name, start) := match claim.problem with
    | .networks n horizon start => (evolution horizon, s!"threshold:n={n}", start)
    | .evolution family horizon start => (evolution horizon, family.name, start)
    | .littlestone family => ("L", family.name, none)
  let relation := match claim.lower, claim.upper with
    | some lower, some upper =>
      if lower = upper then s!"{symbol} = {lower}" else s!"{lower} <= {symbol} <= {upper}"
    | some lower, none => s!"{symbol} >= {lower}"
    | none, some upper => s!"{symbol} <= {upper}"
    | none, none => "no bound"
  s!"{relation} for {name}{start.elim "" (" from " ++ showState ·)}"

/-- Said if the file's proof of the upper bound gave no more than hints. -/
def remark : Certificate → String
  | ⟨.evolution .., _, some (_, .search _)⟩ | ⟨.littlestone _, _, some _⟩ => " (upper by its own search)"
  | _ => ""

def verify (bytes : ByteArray) (only : Option String) : Reader String := do
  if maxBytes < bytes.size then
    throw (.unreadable s!"it is past the limit of {maxBytes / 2 ^ 20} MiB")
  let json ← (Json.parse bytes).mapError (.unreadable s!"it is not plain JSON: {·}")
  let (certificate, showState) ← readCertificate json only
  certificate.check.mapError .rejected
  return statement certificate.claim showState ++ remark certificate

def readInput (path : String) : IO ByteArray := do
  let stream ← if path == "-" then IO.getStdin else .ofHandle <$> IO.FS.Handle.mk path .read
  let mut bytes := ByteArray.empty
  while bytes.size ≤ maxBytes do
    let more ← stream.read (2 ^ 20)
    if more.isEmpty then break
    bytes := bytes ++ more
  return bytes

def report (path : String) (only : Option String) : IO UInt32 := do
  let bytes := (← (readInput path).toBaseIO).mapError (Refusal.unreadable ∘ toString)
  match bytes >>= (verify · only) with
  | .ok claim => IO.println s!"verified: {claim}"; return 0
  | .error (.rejected rule) => IO.println s!"REJECTED: {rule}"; return 1
  | .error (.unreadable reason) => IO.eprintln s!"error: {reason}"; return 2
  | .error (.notCovered what) =>
    IO.eprintln s!"error: the Lean checker does not cover {what}"; return 4

def main : List String → IO UInt32
  | [path] => report path none
  | [path, "--only", side@"lower"] | [path, "--only", side@"upper"] => report path side
  | _ => do IO.eprintln "usage: shatterproof-check FILE|- [--only lower|upper]"; return 2
