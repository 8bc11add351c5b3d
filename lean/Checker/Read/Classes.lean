import Checker.Nodes.Members
import Checker.Nodes.Mirrors
import Checker.Read.Fields

/-! # Reading a class, as docs/reference/certificates.md specifies it -/

namespace Checker

def maxNetworkNodes : Nat := 4096

/-- A class, and how a certificate spells its states and members. -/
structure Spelling where
  family : Family
  state : Json → Reader Nat
  /-- None if the images are states. -/
  label : Option (Json → Reader Nat) := none
  witness : Json → Reader (Member family)
  showState : Nat → String
  /-- How many values each coordinate of a state has. -/
  radices : List Nat := []
  /-- The symmetries that it is said to have. An entry 2j takes the value of coordinate j, and
  2j + 1 counts it down from the top. -/
  symmetries : List (List Nat) := []

def number (radices digits : List Nat) : Nat :=
  (radices.zip digits).foldr (fun (radix, digit) rest => digit + radix * rest) 0

def readState (radices : List Nat) (json : Json) : Reader Nat :=
  number radices <$> json.vector "a state" radices

def showDigits (radices : List Nat) (separator : String) (x : Nat) : String :=
  separator.intercalate ((List.range radices.length).map (toString <| digit radices x ·))

/-- The swaps of neighbouring coordinates. -/
def swaps (n : Nat) : List (List Nat) := (List.range (n - 1)).map fun i =>
  (List.range n).map fun j => 2 * if j = i then i + 1 else if j = i + 1 then i else j

def readSymmetries (n : Nat) (json : Json) : Reader (List (List Nat)) := do
  let stated ← (json.get? "symmetries").elim (pure #[]) (·.items "the symmetries")
  let listed ← stated.toList.mapM (·.vector "a symmetry" (.replicate n (2 * n)))
  return (if json["interchangeable"] matches .bool true then swaps n else []) ++ listed

/-- A list of distinct names, and a reader that finds a name's place in it. -/
def readNames (json : Json) (what : String) :
    Reader ((names : Array String) × (Json → Reader (Fin names.size))) := do
  let names ← (← json.items s!"the {what}s").mapM fun
    | .string name => pure name
    | _ => reject s!"claim: a {what}'s name must be a string"
  let places := Std.HashMap.ofList ((List.finRange names.size).map fun i => (names[i], i))
  if places.size < names.size then reject s!"claim: two {what}s have one name"
  if names.isEmpty then reject s!"claim: the class has no {what}"
  let unknown := reject s!"membership: expected the name of a {what} of the class"
  return ⟨names, fun | .string name => places[name]?.getDM unknown | _ => unknown⟩

/-- Reads a witness that is the number of each node's rule. -/
def byChoice {family : Family} (factors : { factors // factors = family.factors 0 })
    (read : Json → Reader (List Nat)) (json : Json) : Reader (Member family) := do
  (Member.ofChoice factors (← read json)).getDM (reject "membership: a witness is no member")

/-! ## Weights -/

def readRow (n : Nat) (json : Json) : Reader Row := do
  let entries ← json.items "a row"
  if entries.size ≠ n then reject s!"membership: a row needs {n} entries"
  entries.toList.zipIdx.filterMapM fun
    | (.integer weight, j) => pure (if weight = 0 then none else some (j, weight))
    | _ => reject "membership: a weight must be an integer"

def Spelling.ofGates (family : Family) (n : Nat) (showState : Nat → String) : Spelling where
  family; showState
  radices := .replicate n 2
  state := readState (.replicate n 2)
  witness json := do
    let rows ← (← json.items "a witness").mapM (readRow n)
    if rows.size ≠ n then reject s!"membership: a witness needs {n} rows"
    (Member.ofMatrix rows).getDM (reject "membership: a witness has a row that the class lacks")

def readThreshold (json : Json) : Reader Spelling := do
  json.covered "a class" ["family", "n"] ["degree", "weights"]
  let n ← json["n"].whole "n"
  unless 0 < n ∧ n ≤ maxNetworkNodes do throw (.notCovered s!"a network of {n} nodes")
  let degree ← (json.get? "degree").elim (pure n) (·.whole "the degree")
  let signed ← match json.get? "weights" with
    | none | some (.string "binary") => pure false
    | some (.string "signed") => pure true
    | _ => throw (.notCovered "weights other than binary and signed")
  return { Spelling.ofGates (.threshold n (min n degree) signed) n (showDigits (.replicate n 2) "")
    with symmetries := if n ≤ 24 then swaps n else [] }

/-- Such as "-1.25". -/
def readDecimal (json : Json) : Reader Rat := do
  let wrong := reject "claim: a weight or a threshold must be a decimal number, as text"
  let .string text := json | wrong
  let (sign, unsigned) := match text.toList with | '-' :: rest => (-1, rest) | all => (1, all)
  let parts := unsigned.splitOn '.'
  if parts.length ≤ 2 ∧ parts.all fun part => 0 < part.length ∧ part.length ≤ 30 ∧ part.all Char.isDigit
  then return mkRat (sign * Nat.ofDigitChars 10 parts.flatten 0) (10 ^ (parts.getD 1 []).length)
  else wrong

def readWiring (json : Json) : Reader Spelling := do
  json.covered "a class" ["family", "nodes", "edges"] ["thresholds", "ties"]
  let ⟨names, node⟩ ← readNames json["nodes"] "node"
  let n := names.size
  if maxNetworkNodes < n then throw (.notCovered s!"a network of {n} nodes")
  let keepsOnTie ← match json.get? "ties" with
    | none | some (.string "off") => pure false
    | some (.string "keep") => pure true
    | _ => throw (.notCovered "ties other than off and keep")
  let mut into : Vector (List (Nat × Rat)) n := .replicate n []
  let mut scale := 1
  for edge in ← json["edges"].items "the edges" do
    let .array #[source, target, weight] := edge | reject "claim: an edge needs three items"
    let (j, i, weight) := (← node source, ← node target, ← readDecimal weight)
    if into[i].any (·.1 = j) then reject "claim: an edge is given twice"
    into := into.set i ((j, weight) :: into[i])
    scale := scale.lcm weight.den
  let mut thresholds : Vector Rat n := .replicate n 0
  let .object stated := (json.get? "thresholds").getD (.object [])
    | reject "claim: the thresholds must be an object"
  for (name, value) in stated do
    thresholds := thresholds.set (← node (.string name)) (← readDecimal value)
  -- Weights and thresholds are scaled alike, so that the weights are whole, as a witness has them.
  let gates := (into.zip thresholds).toList.map fun (edges, threshold) =>
    let edges := (edges.filter (·.2 ≠ 0)).mergeSort (·.1 ≤ ·.1)
    { edges := edges.map fun (j, weight) => (j, [(weight * scale).num]), degree := edges.length
      threshold := threshold * scale, keepsOnTie : Gate }
  return .ofGates (.wiring gates) n fun x =>
    "{" ++ ", ".intercalate ((List.range n).filter x.testBit |>.map (names[·]!.quote)) ++ "}"

/-! ## Tables -/

/-- A value is one hexadecimal digit, or two if the node has more than 16. -/
def readRule (values cells : Nat) (json : Json) : Reader (Array (Fin values)) := do
  let width := if values ≤ 16 then 1 else 2
  let wrong {α} : Reader α := reject s!"claim: a rule must be {cells} values below {values}"
  let .string text := json | wrong
  let digits ← text.toList.toArray.mapM fun c =>
    if c.isDigit then pure (c.toNat - '0'.toNat)
    else if 'a' ≤ c ∧ c ≤ 'f' then pure (c.toNat - 'a'.toNat + 10) else wrong
  if digits.size ≠ cells * width then wrong else
  (Array.range cells).mapM fun k =>
    let value := if width = 1 then digits[k]! else 16 * digits[2 * k]! + digits[2 * k + 1]!
    if h : value < values then pure ⟨value, h⟩ else wrong

def readRules (json : Json) : Reader Spelling := do
  json.covered "a class" ["family", "nodes"] ["names", "structure"]
  let listed ← json["nodes"].items "the nodes"
  let n := listed.size
  unless 0 < n ∧ n ≤ maxNetworkNodes do throw (.notCovered s!"a network of {n} nodes")
  let radices ← listed.toList.mapM fun node => do
    node.covered "a node" ["inputs", "values", "rules"]
    node["values"].wholeBelow "a node's values" 257
  let mut nodes : Array Tabled := #[]
  let mut cells := 0
  for node in listed, values in radices do
    let inputs ← (← node["inputs"].items "a node's inputs").toList.mapM (·.wholeBelow "an input" n)
    let patterns := (inputs.map (radices[·]!)).prod
    -- A number stands for the rules of that earlier node.
    let rules ← match node["rules"] with
      | number@(.integer _) => do
        (listed.getD (← number.wholeBelow "an earlier node" nodes.size) .null)["rules"].items "rules"
      | rules => rules.items "a node's rules"
    cells := cells + rules.size * patterns
    if 2 ^ 25 < cells then throw (.notCovered "tables of more than 2^25 cells")
    if h : values ≠ 0 ∧ ¬ rules.isEmpty ∧ inputs.Nodup then
      let tables ← rules.toList.mapM (readRule values patterns)
      nodes := nodes.push (@Tabled.mk values ⟨h.1⟩ inputs tables)
    else reject "claim: a node needs a value, a rule and distinct inputs"
  let family := Family.rules nodes.toList
  let counts := nodes.toList.map (·.tables.length)
  return {
    family, radices, state := readState radices, showState := showDigits radices ","
    witness := byChoice ⟨_, rfl⟩ (·.vector "a witness" counts)
    symmetries := ← readSymmetries n json["structure"] }

def readMaps (json : Json) : Reader Spelling := do
  json.covered "a class" ["family", "values", "rows"] ["structure"]
  let radices ← (← json["values"].items "the values").toList.mapM (·.whole "a count of values")
  let size := radices.prod
  let rows ← (← json["rows"].items "the rows").toList.mapM fun row => do
    let images ← row.items "a row"
    if images.size ≠ size then reject "claim: a row needs one image per state"
    images.mapM fun image => do
      let y ← image.whole "an image"
      if h : y < size then pure (Fin.mk y h) else reject "claim: an image is not a state"
  if h : size ≠ 0 ∧ ¬ radices.isEmpty ∧ ¬ rows.isEmpty then
    let family := @Family.table size size ⟨h.1⟩ rows
    return {
      family, radices, state := readState radices, showState := showDigits radices ","
      witness := byChoice ⟨_, rfl⟩ fun json => return [← json.whole "a witness"]
      symmetries := ← readSymmetries radices.length json["structure"] }
  else reject "claim: the class needs a state and a row"

def readTable (json : Json) : Reader Spelling := do
  -- An unused label is given by no member, so it bears on neither C nor L.
  json.covered "a class" ["family", "states", "names", "rows"] ["classifier", "unused"]
  let ⟨states, state⟩ ← readNames json["states"] "state"
  let ⟨names, function⟩ ← readNames json["names"] "function"
  let rows ← (← json["rows"].items "the rows").mapM (·.items "a row")
  unless rows.size = names.size ∧ rows.all (·.size = states.size) do
    reject "claim: a table needs one row per function, with one name per state"
  let .bool classifier := (json.get? "classifier").getD (.bool false)
    | reject "claim: classifier must be true or false"
  let dynamical := !classifier && rows.all (·.all (state · |>.isOk))
  let cells : Std.HashSet String := rows.foldl (init := ∅) fun cells row =>
    row.foldl (init := cells) fun | cells, .string name => cells.insert name | cells, _ => cells
  let ⟨labels, label⟩ ←
    readNames (if dynamical then json["states"] else .array (cells.toArray.map .string)) "label"
  let rows ← rows.toList.mapM (·.mapM label)
  if h : labels.size ≠ 0 then
    let family := @Family.table states.size _ ⟨h⟩ rows
    return {
      family, state := (Fin.val <$> state ·), showState := (states[·]!.quote)
      label := if dynamical then none else some (Fin.val <$> label ·)
      witness := byChoice ⟨_, rfl⟩ fun json => return [← function json] }
  else reject "claim: a table needs a label"

def readClass (json : Json) : Reader Spelling :=
  match json["family"] with
  | .string "threshold" => readThreshold json
  | .string "wiring" => readWiring json
  | .string "rules" => readRules json
  | .string "maps" => readMaps json
  | .string "table" => readTable json
  | .string family => throw (.notCovered s!"the family {family.quote}")
  | _ => reject "claim: a class needs a family"

end Checker
