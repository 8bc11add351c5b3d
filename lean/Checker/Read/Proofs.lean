import Checker.Certificate
import Checker.Read.Classes

/-! # Reading proofs. No verdict rests on this file: the checker tests whatever it is handed. -/

namespace Checker

def maxRounds : Nat := 1000000

def Json.proofName (proof : Json) : String :=
  match proof["kind"], proof["name"] with
  | .string "lemma", .string name => s!"the lemma {name.quote}"
  | .string kind, _ => s!"a proof of the kind {kind.quote}"
  | _, _ => "a proof with no kind"

def otherLower {α : Type} (proof : Json) : Reader α :=
  if proof["kind"] matches .string _ then throw (.notCovered s!"{proof.proofName} on the lower side")
  else reject "format: the lower proof has no kind"

def Family.requireListed (family : Family) (proof : Json) : Reader Unit :=
  unless family.ruleCounts.sum ≤ 2 ^ 22 do
    throw (.notCovered s!"{proof.proofName} for a class of more than 2^22 rules")

/-! ## Lower bounds -/

/-- A node's first state, and what follows it. -/
def readNode {Witness : Type} (state : Json → Reader Nat) (witness : Json → Reader Witness)
    (node : Json) : (depth : Nat) → Reader (Nat × Branches Witness)
  | 0 => reject "branching factor: the tree is too deep"
  | depth + 1 => do
    let rest ← if let some json := node.get? "witness" then
        node.has "a leaf" ["states", "witness"]
        .leaf <$> witness json
      else
        node.has "a node" ["states", "children"]
        let .array #[left, right] := node["children"] | reject "format: a node needs two children"
        let (y, left) ← readNode state witness left depth
        let (z, right) ← readNode state witness right depth
        pure (.fork y left z right)
    let first :: run := (← (← node["states"].items "a node's states").mapM state).toList
      | reject "format: a node has no states"
    return (first, run.foldr .step rest)

def readTree {Witness : Type} (state : Json → Reader Nat) (witness : Json → Reader Witness)
    (json : Json) : Reader (Nat × Branches Witness) := do
  json.covered "a tree proof" ["kind", "root"]
  readNode state witness json["root"] Json.maxDepth

def readZero (json : Json) (bound : Nat) : Reader Unit := do
  json.covered "a zero proof" ["kind"]
  unless bound = 0 do reject s!"missing proof: nothing proves the lower bound {bound}"

def readBits (n : Nat) (json : Json) : Reader Nat := do
  let wrong : Reader Nat := reject s!"membership: expected a list of {n} zeros and ones"
  let .array entries := json | wrong
  if entries.size != n then wrong else
  entries.foldrM (init := 0) fun
    | .integer 0, bits => pure (2 * bits)
    | .integer 1, bits => pure (2 * bits + 1)
    | _, _ => wrong

def readTemplate (n : Nat) (json : Json) : Reader WeightedTemplate := do
  json.covered "a template" ["kind", "start", "fixed", "free"]
  let add (entries : Array (List Weighted)) (round : Nat) : List Json → Reader _
    | [row, column, .integer weight] => do
      let (i, column) := (← row.wholeBelow "a row" n, ← column.wholeBelow "a column" n)
      if entries[i]!.any (·.column = column) then
        reject s!"shown twice: the entry ({i}, {column}) is listed twice"
      return (entries.modify i (⟨column, weight, round⟩ :: ·), i)
    | _ => reject "format: an entry needs a row, a column and a weight"
  let mut entries := Array.replicate n []
  for raw in ← json["fixed"].items "the fixed entries" do
    entries := (← add entries 0 (← raw.items "an entry").toList).1
  let mut shown := #[]
  for raw in ← json["free"].items "the free entries" do
    let round :: rest := (← raw.items "an entry").toList | reject "format: an entry is empty"
    let round ← round.whole "a round"
    if round ≤ shown.size then
      reject "branching: each free entry needs a later round than the one before"
    if maxRounds < round then throw (.notCovered s!"a template of more than {maxRounds} rounds")
    let (more, i) ← add entries round rest
    entries := more
    shown := (shown.rightpad (round - 1) none).push (some i)
  return ⟨← readBits n json["start"], entries.map (·.mergeSort (·.column ≤ ·.column)), shown.toList⟩

/-- The same template in bits, if its weights are 1. -/
def WeightedTemplate.inBits (template : WeightedTemplate) : Reader Template := do
  let { start, entries, shown } := template
  unless entries.all (·.all (·.weight = 1)) do reject "membership: a weight must be 1"
  let bits (test : Weighted → Bool) : BitRows :=
    entries.map fun row => ((row.filter test).map (1 <<< ·.column)).sum
  return {
    start, fixed := bits (·.round = 0), free := bits (·.round ≠ 0), full := bits fun _ => true
    shown := shown.mapIdx fun t row => do
      return ⟨← row, (← entries[← row]!.find? (·.round = t + 1)).column⟩ }

def readNetworksLower (n : Nat) (start : Option Nat) (bound : Nat) (json : Json) :
    Reader NetworksLower := do
  let witness (json : Json) := do
    let rows ← json.items "a witness"
    if rows.size = n then rows.mapM (readBits n) else reject s!"membership: a witness needs {n} rows"
  match json["kind"] with
  | .string "zero" => readZero json bound; return .tree (start.getD 0) (.leaf #[])
  | .string "tree" => Function.uncurry .tree <$> readTree (readBits n) witness json
  | .string "template" => .template <$> (← readTemplate n json).inBits
  | _ => otherLower json

def readEvolutionLower (spelling : Spelling) (start : Option Nat) (bound : Nat) (json : Json) :
    Reader (EvolutionLower spelling.family) := do
  let family := spelling.family
  match json["kind"] with
  | .string "zero" =>
    readZero json bound
    let first := Member.ofMatrix #[] <|> Member.ofChoice ⟨_, rfl⟩ (family.ruleCounts.map fun _ => 0)
    return .tree (start.getD 0) (.leaf (← first.getDM (reject "membership: the class is empty")))
  | .string "tree" => Function.uncurry .tree <$> readTree spelling.state spelling.witness json
  | .string "template" =>
    unless family.isGated do throw (.notCovered "a template for a class that is held as tables")
    .template <$> readTemplate spelling.radices.length json
  | _ => otherLower json

def readForks (spelling : Spelling) (bound : Nat) (json : Json) : Reader Forks := do
  spelling.family.requireListed json
  if json["kind"] matches .string "zero" then readZero json bound; return .leaf
  unless json["kind"] matches .string "littlestone-tree" do otherLower json
  let field := if json.keys.contains "levels" then "levels" else "nodes"
  json.covered "a Littlestone tree" ["kind", field]
  let label := spelling.label.getD spelling.state
  let rows ← (← json[field].items s!"the {field}").mapM fun
    | .array #[x, y, z] => return (← spelling.state x, ← label y, ← label z)
    | _ => reject "format: a node needs a point and two labels"
  if field = "levels" then return rows.foldr (fun (x, y, z) below => .fork x y below z below) .leaf
  unless bound ≤ rows.size ∧ rows.size + 1 = 2 ^ bound do
    reject s!"depth: a complete tree of depth {bound} has 2^{bound} - 1 nodes"
  let rec preorder (first : Nat) : (depth : Nat) → Forks
    | 0 => .leaf
    | depth + 1 =>
      let (x, y, z) := rows[first]!
      .fork x y (preorder (first + 1) depth) z (preorder (first + 2 ^ depth) depth)
  return preorder 0 bound

/-! ## Upper bounds -/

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

def readCeilings (state : Json → Reader Nat) (json : Json) : Reader (List (Nat × Nat)) := do
  (← json.items "the ceilings").toList.mapM fun
    | .array #[x, bound] => return (← state x, ← bound.whole "a ceiling")
    | _ => reject "format: a ceiling needs a state and a bound"

def Json.lemma? (json : Json) : Option String :=
  match json["kind"], json["name"] with
  | .string "lemma", .string name => if json.keys.length = 2 then name else none
  | _, _ => none

/-- None if the proof is not one of those that the 0/1 networks have code for. -/
def readNetworksUpper? (n : Nat) (json : Json) : Option (Reader NetworksUpper) :=
  match json.lemma?, json["kind"] with
  | some "horizon", _ => some (pure .horizon)
  | some "counting", _ => some (pure .counting)
  | some "cycles", _ => some (pure .cycles)
  | _, .string "learner" =>
    if n ≤ maxNodes ∧ json.keys.isPerm ["kind", "ceilings", "advice"] then some do
      return .learner ⟨← readCeilings (readBits n) json["ceilings"], ← readAdvice json["advice"]⟩
    else none
  | _, _ => none

def Spelling.renaming (spelling : Spelling) (symmetry : List Nat) : Renaming :=
  let radices := spelling.radices
  let source i := symmetry[i]! / 2
  let value i v := if symmetry[i]! % 2 = 1 then radices[i]! - 1 - v else v
  let to := Array.ofFn (n := spelling.family.size) fun x => number radices <|
    (List.range radices.length).map fun i => value i (digit radices x (source i))
  let back := to.zipIdx.foldl (fun back (y, x) => back.setIfInBounds y x) to
  -- A table is one node, whose value is the whole state.
  if spelling.family matches @Family.table _ _ _ _ then ⟨to, back, id, fun _ y => to.getD y y⟩
  else ⟨to, back, source, value⟩

/-- The structure that is cheap enough to test, and the proof's ceilings. -/
def readHints (spelling : Spelling) (json : Json) : Reader Hints := do
  unless json["kind"] matches .string _ do reject "format: the upper proof has no kind"
  let family := spelling.family
  let n := spelling.radices.length
  let cells := family.size * (family.ruleCounts.sum + n * n)
  return {
    renamings := (spelling.symmetries.take (2 ^ 28 / cells)).map spelling.renaming
    monotone := family.size * family.ruleCounts.sum * n ≤ 2 ^ 30
    ceilings := (readCeilings spelling.state json["ceilings"]).toOption.getD [] }

def Family.requireSearchable (family : Family) (proof : Json) : Reader Unit :=
  unless family.size ≤ 2 ^ 24 do
    throw (.notCovered s!"{proof.proofName} for a class of more than 2^24 states")

def readEvolutionUpper (spelling : Spelling) (start : Option Nat) (json : Json) :
    Reader EvolutionUpper := do
  match json.lemma? with
  | some "horizon" => return .horizon
  | some "counting" => return .counting
  | _ =>
    spelling.family.requireListed json
    -- A learner from one start has met all the answers, so there are not too many.
    unless start.isSome ∧ json["kind"] matches .string "learner" do
      spelling.family.requireSearchable json
    .search <$> readHints spelling json

def readLittlestoneUpper (spelling : Spelling) (bound : Nat) (json : Json) : Reader Hints := do
  if spelling.family.halvings ≤ bound then return {}
  spelling.family.requireListed json
  spelling.family.requireSearchable json
  readHints spelling json

end Checker
