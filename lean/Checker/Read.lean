import Checker.Certificate
import Checker.Json

/-!
# Reading format 1

Nothing here is proved, and nothing needs to be: `check_sound` holds for any `Certificate`, and the
program prints the claim of the one that it checked.
-/

namespace Checker

inductive Refusal
  | rejected (rule : String)
  | unreadable (reason : String)
  | notCovered (what : String)

abbrev Reader := Except Refusal

def reject {α : Type} (rule : String) : Reader α := throw (.rejected rule)

def maxRounds : Nat := 1000000
def maxNetworkNodes : Nat := 4096

namespace Json

def get? (key : String) : Json → Option Json
  | object fields => fields.lookup key
  | _ => none

instance : GetElem Json String Json fun _ _ => True := ⟨fun json key _ => (json.get? key).getD null⟩

def keys : Json → List String
  | object fields => fields.map (·.1)
  | _ => []

def has (json : Json) (place : String) (names : List String) : Reader Unit :=
  unless json.keys.isPerm names do
    reject s!"format: {place} must be an object with the fields {", ".intercalate names}"

def items (place : String) : Json → Reader (Array Json)
  | array items => pure items
  | _ => reject s!"format: {place} must be a list"

def whole (place : String) : Json → Reader Nat
  | integer (.ofNat value) => pure value
  | _ => reject s!"format: {place} must be a whole number"

def wholeBelow (json : Json) (place : String) (limit : Nat) : Reader Nat := do
  let value ← json.whole place
  if value < limit then pure value else reject s!"format: {place} must be below {limit}"

def orNull {α : Type} (read : Json → Reader α) : Json → Reader (Option α)
  | null => pure none
  | json => some <$> read json

end Json

/-- A class, and how a certificate spells its states and members. -/
structure Spelling where
  family : Family
  state : Json → Reader Nat
  witness : Json → Reader family.Witness
  showState : Nat → String

def readBits (n : Nat) (json : Json) : Reader Nat := do
  let wrong : Reader Nat := reject s!"membership: expected a list of {n} zeros and ones"
  let .array entries := json | wrong
  if entries.size != n then wrong else
  entries.foldrM (init := 0) fun
    | .integer 0, bits => pure (2 * bits)
    | .integer 1, bits => pure (2 * bits + 1)
    | _, _ => wrong

def readThreshold (json : Json) : Reader Spelling := do
  let n ← json["n"].whole "n"
  unless 0 < n ∧ n ≤ maxNetworkNodes do throw (.notCovered s!"a network of {n} nodes")
  return {
    family := .threshold n
    state := readBits n
    witness := fun json => do
      let rows ← json.items "a witness"
      if rows.size = n then rows.mapM (readBits n)
      else reject s!"membership: a witness needs {n} rows"
    showState := fun x => .ofList ((List.range n).map fun i => if x.testBit i then '1' else '0') }

/-- A list of distinct names, and a reader that finds a name's place in it. -/
def readNames (json : Json) (what : String) :
    Reader ((names : Array String) × (Json → Reader (Fin names.size))) := do
  let names ← (← json.items s!"the {what}s").mapM fun
    | .string name => pure name
    | _ => reject s!"claim: a {what}'s name must be a string"
  let places := Std.HashMap.ofList ((List.finRange names.size).map fun i => (names[i], i))
  if places.size < names.size then reject s!"claim: two {what}s have one name"
  let unknown := reject s!"membership: expected the name of a {what} of the table"
  return ⟨names, fun | .string name => places[name]?.getDM unknown | _ => unknown⟩

def readTable (json : Json) : Reader Spelling := do
  let ⟨states, state⟩ ← readNames json["states"] "state"
  let ⟨names, function⟩ ← readNames json["names"] "function"
  let rows ← (← json["rows"].items "the rows").mapM fun row => do
    let images ← (← row.items "a row").mapM state
    if h : images.size = states.size then pure (Vector.mk images h)
    else reject "claim: a row needs one name per state"
  if h : states.size ≠ 0 ∧ names.size = rows.size ∧ names.size ≠ 0 then
    return {
      family := @Family.table _ ⟨h.1⟩ rows
      state := fun json => Fin.val <$> state json
      witness := fun json => Fin.cast h.2.1 <$> function json
      showState := fun x => states[x]!.quote }
  else reject "claim: a table needs a state, a function, and one row per function"

def coveredKeys (json : Json) (place : String) (names : List String) : Reader Unit := do
  if let some key := json.keys.find? (· ∉ names) then
    throw (.notCovered s!"the key {key.quote} of {place}")
  json.has place names

def readClass (json : Json) : Reader Spelling :=
  match json["family"] with
  | .string "threshold" => do coveredKeys json "a class" ["family", "n"]; readThreshold json
  | .string "table" => do
    coveredKeys json "a class" ["family", "states", "names", "rows"]
    readTable json
  | .string family => throw (.notCovered s!"the family {family.quote}")
  | _ => reject "claim: a class needs a family"

/-- A node's first state, and what follows it. -/
def readNode (spelling : Spelling) (node : Json) :
    (depth : Nat) → Reader (Nat × Branches spelling.family.Witness)
  | 0 => reject "branching factor: the tree is too deep"
  | depth + 1 => do
    let rest ← if let some witness := node.get? "witness" then
        node.has "a leaf" ["states", "witness"]
        .leaf <$> spelling.witness witness
      else
        node.has "a node" ["states", "children"]
        let .array #[left, right] := node["children"] | reject "format: a node needs two children"
        let (y, left) ← readNode spelling left depth
        let (z, right) ← readNode spelling right depth
        pure (.fork y left z right)
    let first :: run := (← (← node["states"].items "a node's states").mapM spelling.state).toList
      | reject "format: a node has no states"
    return (first, run.foldr .step rest)

def readTemplate (spelling : Spelling) (json : Json) : Reader Template := do
  let .threshold n := spelling.family | reject "proof kind: a template needs a threshold class"
  json.has "a template" ["kind", "start", "fixed", "free"]
  let read (listed : BitRows) : List Json → Reader Entry
    | [row, column, weight] => do
      let (i, j) := (← row.wholeBelow "a row" n, ← column.wholeBelow "a column" n)
      unless weight matches .integer 1 do reject s!"membership: the weight of ({i}, {j}) must be 1"
      if (listed.row i).testBit j then reject s!"shown twice: the entry ({i}, {j}) is listed twice"
      return ⟨i, j⟩
    | _ => reject "format: an entry needs a row, a column and a weight"
  let mut full : BitRows := .replicate n 0
  for raw in ← json["fixed"].items "the fixed entries" do
    full := full.flip (← read full (← raw.items "an entry").toList)
  let fixed := full
  let mut shown := #[]
  for raw in ← json["free"].items "the free entries" do
    let round :: rest := (← raw.items "an entry").toList | reject "format: an entry is empty"
    let round ← round.whole "a round"
    if round ≤ shown.size then
      reject "branching: each free entry needs a later round than the one before"
    if maxRounds < round then throw (.notCovered s!"a template of more than {maxRounds} rounds")
    let entry ← read full rest
    full := full.flip entry
    shown := (shown.rightpad (round - 1) none).push (some entry)
  let free := Array.zipWith (· ^^^ ·) fixed full
  return { start := ← spelling.state json["start"], fixed, full, free, shown := shown.toList }

def readAdvice (json : Json) : Reader Advice := do
  let mut edges : Std.HashMap (Nat × Nat) Nat := ∅
  let mut predictions := #[none]
  let mut trail := #[0]
  for row in ← json.items "the advice" do
    let .array #[depth, state, prediction] := row
      | reject "format: a row of advice needs three items"
    trail := trail.shrink ((← depth.wholeBelow "the depth of a row of advice" trail.size) + 1)
    let edge := (trail.back!, ← state.whole "a state of the advice")
    if edge ∈ edges then reject "format: the advice repeats a history"
    edges := edges.insert edge predictions.size
    trail := trail.push predictions.size
    predictions := predictions.push (← prediction.orNull (·.whole "a prediction"))
  return { after := fun node state => edges[(node, state)]?, prediction := (predictions[·]?.join) }

def otherKind {α : Type} (side : String) : Json → Reader α
  | .string kind => throw (.notCovered s!"a proof of the kind {kind.quote} on the {side} side")
  | _ => reject s!"format: the {side} proof has no kind"

def readLower (spelling : Spelling) (json : Json) : Reader (LowerProof spelling.family) :=
  match json["kind"] with
  | .string "zero" => do json.has "a zero proof" ["kind"]; return .zero
  | .string "tree" => do
    json.has "a tree proof" ["kind", "root"]
    let (root, branches) ← readNode spelling json["root"] Json.maxDepth
    return .tree root branches
  | .string "template" => .template <$> readTemplate spelling json
  | kind => otherKind "lower" kind

def readUpper (spelling : Spelling) (json : Json) : Reader UpperProof :=
  match json["kind"] with
  | .string "lemma" => do
    json.has "a lemma proof" ["kind", "name"]
    match json["name"] with
    | .string "horizon" => return .horizon
    | .string "counting" => return .counting
    | .string "cycles" => return .cycles
    | .string name => throw (.notCovered s!"the lemma {name.quote}")
    | _ => reject "lemma: its name must be a string"
  | .string "learner" => do
    json.has "a learner proof" ["kind", "ceilings", "advice"]
    if let .threshold n := spelling.family then
      if maxNodes < n then throw (.notCovered s!"a learner for more than {maxNodes} nodes")
    let ceilings ← (← json["ceilings"].items "the ceilings").mapM fun
      | .array #[state, bound] => return (← spelling.state state, ← bound.whole "a ceiling")
      | _ => reject "format: a ceiling needs a state and a bound"
    return .learner { ceilings := ceilings.toList, advice := ← readAdvice json["advice"] }
  | kind => otherKind "upper" kind

/-- The certificate, or just its side `only`; and how to show its states. -/
def readCertificate (json : Json) (only : Option String) :
    Reader (Certificate × (Nat → String)) := do
  match json["format"] with
  | .integer 1 =>
    -- The labels and the digest are no part of the claim, so they are passed over.
    json.has "a certificate" (["format", "claim", "proofs"] ++ ["labels", "digest"].filter json.keys.contains)
  | .integer format => throw (.notCovered s!"format {format}")
  | _ => throw (.unreadable "this is not a certificate: it has no format")
  let claim := json["claim"]
  coveredKeys claim "a claim" ["class", "measure", "horizon", "start", "lower", "upper"]
  unless claim["measure"] matches .string "evolution" do
    throw (.notCovered "a measure other than evolution")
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
  let side {α} (name : String) (read : Json → Reader α) : Reader (Option (Nat × α)) := do
    ((← bound name).filter fun _ => only.all (· == name)).mapM fun bound =>
      return (bound, ← read json["proofs"][name])
  let lower ← side "lower" (readLower spelling)
  let upper ← side "upper" (readUpper spelling)
  return (⟨spelling.family, horizon, start, lower, upper⟩, spelling.showState)

end Checker
