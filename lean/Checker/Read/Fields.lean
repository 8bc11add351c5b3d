import Checker.Read.Json

/-! # Reading the fields of a certificate, and the three ways to refuse one -/

namespace Checker

inductive Refusal
  | rejected (rule : String)
  | unreadable (reason : String)
  | notCovered (what : String)

abbrev Reader := Except Refusal

def reject {α : Type} (rule : String) : Reader α := throw (.rejected rule)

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

/-- An object with the fields `names`, and perhaps the `optional` ones. Any other might change what
it means. -/
def covered (json : Json) (place : String) (names : List String) (optional : List String := []) :
    Reader Unit := do
  if let some key := json.keys.find? (· ∉ names ++ optional) then
    throw (.notCovered s!"the key {key.quote} of {place}")
  json.has place (names ++ optional.filter json.keys.contains)

/-- A list of whole numbers, one below each limit. -/
def vector (json : Json) (place : String) (limits : List Nat) : Reader (List Nat) := do
  let wrong := reject s!"membership: {place} must be {limits.length} whole numbers, each in range"
  let .array items := json | wrong
  if items.size ≠ limits.length then wrong else
  (items.toList.zip limits).mapM fun
    | (.integer (.ofNat value), limit) => if value < limit then pure value else wrong *> pure 0
    | _ => wrong *> pure 0

end Json

end Checker
