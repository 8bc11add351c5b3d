import Std.Data.HashMap
import Checker.Claim

/-! # A node's rules by number, and how a state divides them. A table is a single node. -/

namespace Checker

open Shatterproof

/-- A node whose rules are numbered. `columns[x]` remembers what each gives in the state `x`. -/
structure Factor where
  values : Nat
  positive : 0 < values
  rules : Array (Nat → Fin values)
  columns : Array (Thunk (Array Nat))
  remembered : ∀ x (_ : x < columns.size), columns[x].get = rules.map fun rule => (rule x).val

/-- It remembers the states below `few`. -/
def Factor.of (few : Nat) (node : Node) : Factor :=
  let rules := node.rules.toArray
  { values := node.values, positive := node.positive.out |> Nat.pos_of_ne_zero, rules
    -- Compiled, a `map` over functions would copy the array at each step.
    columns := .ofFn (n := few) fun x => .mk fun _ => .ofFn (n := rules.size) fun r => rules[r] x
    remembered := fun _ _ => by apply Array.ext <;> simp [Thunk.get] }

namespace Factor

variable (factor : Factor)

def gives (r x : Nat) : Nat := if _ : r < factor.rules.size then factor.rules[r] x else 0

theorem gives_lt (r x : Nat) : factor.gives r x < factor.values := by
  unfold gives; split; exact Fin.isLt _; exact factor.positive

/-- Hand `use` the value that each rule gives in the state `x`. -/
@[inline] def reading {α : Type} (x : Nat) (use : (Nat → Nat) → α) : α :=
  if _ : x < factor.columns.size then let column := factor.columns[x].get; use (column.getD · 0)
  else use (factor.gives · x)

@[simp] theorem reading_eq {α : Type} (x : Nat) (use : (Nat → Nat) → α) :
    factor.reading x use = use (factor.gives · x) := by
  unfold reading
  split
  next h => simp only [factor.remembered x h]; congr; funext r; simp [gives, Array.getD]
  next => rfl

end Factor

/-- The rules that give one value. -/
structure Branch where
  value : Nat
  alive : List Nat
  count : Nat

def groups (gives : Nat → Nat) (alive : List Nat) : Std.HashMap Nat (List Nat) :=
  alive.foldr (fun r parts => parts.insert (gives r) (r :: parts.getD (gives r) [])) ∅

/-- One pass of a bubble sort. -/
def largestLast (largest : Branch) : List Branch → List Branch
  | [] => [largest]
  | next :: rest =>
    if largest.count ≤ next.count then largest :: largestLast next rest
    else next :: largestLast largest rest

/-- The rules that give 0, and the others. -/
@[specialize] def halves (gives : Nat → Nat) : List Nat → List Nat × List Nat
  | [] => ([], [])
  | r :: rest =>
    let (off, on) := halves gives rest
    if gives r = 0 then (r :: off, on) else (off, r :: on)

def Factor.divide (factor : Factor) (x : Nat) (alive : List Nat) : List Branch :=
  if factor.values = 2 then
    match factor.reading x (halves · alive) with
    | ([], []) => []
    | (off, []) => [⟨0, off, off.length⟩]
    | ([], on) => [⟨1, on, on.length⟩]
    | (off, on) => largestLast ⟨0, off, off.length⟩ [⟨1, on, on.length⟩]
  else
    match (factor.reading x (groups · alive)).toList.map fun (v, part) => ⟨v, part, part.length⟩ with
    | [] => []
    | first :: rest => largestLast first rest

/-- The values that the rules `alive` can give in the state `x`. The favourite comes last.
Deep in a search the rules mostly agree, and then their list is not copied. -/
def Factor.split (factor : Factor) (x : Nat) : (alive : List Nat) → List Branch
  | [] => []
  | alive@(first :: others) => factor.reading x fun gives =>
    let value := gives first
    if others.all (gives · = value) then [⟨value, alive, alive.length⟩] else factor.divide x alive

def Factor.giving (factor : Factor) (x value : Nat) (alive : List Nat) : List Nat :=
  alive.filter (factor.gives · x = value)

private theorem mem_largestLast {b first : Branch} {rest : List Branch} :
    b ∈ largestLast first rest ↔ b ∈ first :: rest := by
  fun_induction largestLast first rest <;> grind

private theorem groups_get (gives : Nat → Nat) (alive : List Nat) (v : Nat) :
    (groups gives alive)[v]? =
      if alive.filter (gives · = v) = [] then none else some (alive.filter (gives · = v)) := by
  induction alive generalizing v with
  | nil => simp [groups]
  | cons r alive ih =>
    simp only [groups, List.foldr_cons, Std.HashMap.getElem?_insert,
      Std.HashMap.getD_eq_getD_getElem?] at ih ⊢
    simp only [ih, List.filter_cons, beq_iff_eq, decide_eq_true_eq]
    by_cases h : gives r = v
    · subst h; simp only [if_true]; split <;> simp_all [-List.filter_eq_nil_iff]
    · simp only [h, if_false]

private theorem halves_eq {gives : Nat → Nat} (bit : ∀ r, gives r < 2) (alive : List Nat) :
    halves gives alive = (alive.filter (gives · = 0), alive.filter (gives · = 1)) := by
  induction alive with
  | nil => rfl
  | cons r alive ih => have := bit r; grind [halves]

theorem Factor.lt_of_giving {factor : Factor} {x v : Nat} {alive : List Nat}
    (h : factor.giving x v alive ≠ []) : v < factor.values := by
  obtain ⟨r, hr⟩ := List.exists_mem_of_ne_nil _ h
  exact of_decide_eq_true (List.mem_filter.1 hr).2 ▸ factor.gives_lt r x

private theorem Factor.mem_divide {factor : Factor} {x : Nat} {alive : List Nat} {b : Branch} :
    b ∈ factor.divide x alive ↔
      b.alive = factor.giving x b.value alive ∧ b.alive ≠ [] ∧ b.count = b.alive.length := by
  obtain ⟨v, part, count⟩ := b
  simp only [divide, reading_eq]
  split
  next two =>
    have small := two ▸ @lt_of_giving factor x v alive
    rw [halves_eq fun r => two ▸ factor.gives_lt r x, ← giving, ← giving]
    have cases : v = 0 ∨ v = 1 ∨ 2 ≤ v := by omega
    split <;> simp only [mem_largestLast, List.mem_cons, List.not_mem_nil] <;> grind
  next =>
    have listed : ⟨v, part, count⟩ ∈ (groups (factor.gives · x) alive).toList.map
        (fun (v, part) => Branch.mk v part part.length) ↔
        (groups (factor.gives · x) alive)[v]? = some part ∧ count = part.length := by
      simp only [List.mem_map, Prod.exists, Std.HashMap.mem_toList_iff_getElem?_eq_some]
      grind
    rw [groups_get, ← giving] at listed
    split <;> rename_i h <;> rw [h] at listed <;> grind [mem_largestLast]

theorem Factor.mem_split {factor : Factor} {x : Nat} {alive : List Nat} {b : Branch} :
    b ∈ factor.split x alive ↔
      b.alive = factor.giving x b.value alive ∧ b.alive ≠ [] ∧ b.count = b.alive.length := by
  obtain _ | ⟨first, others⟩ := alive
  · simp +contextual [split, giving]
  simp only [split, reading_eq]
  split
  next agree =>
    obtain ⟨v, part, count⟩ := b
    simp only [List.all_eq_true, decide_eq_true_eq] at agree
    have parts : factor.giving x v (first :: others) =
        if v = factor.gives first x then first :: others else [] := by
      split
      · exact List.filter_eq_self.2 (by grind)
      · exact List.filter_eq_nil_iff.2 (by grind)
    simp only [parts, List.mem_singleton, Branch.mk.injEq]
    grind
  next => exact mem_divide

/-! ## The class, by the rules' numbers -/

abbrev radices (factors : List Factor) : List Nat := factors.map (·.values)

def Members (size : Nat) (factors : List Factor) : Class Nat := fun f =>
  (∀ x < size, f x < (radices factors).prod) ∧ ∀ i (_ : i < factors.length),
    ∃ r < factors[i].rules.size, ∀ x < size, digit (radices factors) (f x) i = factors[i].gives r x

theorem members_of (size few : Nat) (nodes : List Node) :
    Members size (nodes.map (.of few)) = independent size nodes := by
  funext f
  have same : radices (nodes.map (.of few)) = nodes.map (·.values) := by simp [Factor.of]
  have numbered (node : Node) (g : Nat → Nat) :
      (∃ r < (Factor.of few node).rules.size, ∀ x < size, g x = (Factor.of few node).gives r x) ↔
        ∃ rule ∈ node.rules, ∀ x < size, g x = rule x := by
    have gives {r} (h : r < node.rules.length) (x) :
      (Factor.of few node).gives r x = node.rules[r] x := dif_pos h
    constructor
    · rintro ⟨r, hr, h⟩
      exact ⟨_, List.getElem_mem (l := node.rules) hr, fun x hx => (h x hx).trans (gives hr x)⟩
    · rintro ⟨rule, listed, h⟩
      obtain ⟨r, hr, rfl⟩ := List.getElem_of_mem listed
      exact ⟨r, hr, fun x hx => (h x hx).trans (gives hr x).symm⟩
  simp only [Members, independent, same, List.length_map]
  refine propext (and_congr_right fun _ => forall_congr' fun i => ⟨fun h node found => ?_, ?_⟩)
  · obtain ⟨hi, rfl⟩ := List.getElem?_eq_some_iff.1 found
    exact (numbered ..).1 (List.getElem_map (Factor.of few) ▸ h hi)
  · exact fun h hi => by rw [List.getElem_map, numbered]; exact h _ (List.getElem?_eq_getElem hi)

end Checker
