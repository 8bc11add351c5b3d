import Shatterproof.Definitions

/-!
# What a certificate claims

With `Shatterproof/Definitions.lean`, this file is all that the soundness theorem speaks of.
States go by number. Each node's value is one digit of that number, and node 0 counts least.
-/

namespace Checker

open Shatterproof

/-- Digit `i` of `x`, where the places have these radices. -/
def digit : (radices : List Nat) → (x i : Nat) → Nat
  | [], _, _ => 0
  | radix :: _, x, 0 => x % radix
  | radix :: rest, x, i + 1 => digit rest (x / radix) i

/-- A rule gives the node's next value in each state. -/
structure Node where
  values : Nat
  [positive : NeZero values]
  rules : List (Nat → Fin values)

/-- Each node picks one of its rules, whatever the others pick. The states are those below `size`,
and no claim looks at a member anywhere else. -/
def independent (size : Nat) (nodes : List Node) : Class Nat := fun f =>
  let radices := nodes.map (·.values)
  (∀ x < size, f x < radices.prod) ∧ ∀ i (node : Node), nodes[i]? = some node →
    ∃ rule ∈ node.rules, ∀ x < size, digit radices (f x) i = rule x

/-- A node that keeps at most `degree` of its edges. An edge has a source and a choice of weights. -/
structure Gate where
  edges : List (Nat × List Int)
  degree : Nat
  threshold : Rat := 0
  keepsOnTie : Bool := false

/-- Every way to keep at most `degree` edges, each with one of its weights. -/
def rows : (edges : List (Nat × List Int)) → (degree : Nat) → List (List (Nat × Int))
  | [], _ | _, 0 => [[]]
  | (j, weights) :: rest, degree + 1 =>
    rows rest (degree + 1) ++ weights.flatMap fun w => (rows rest degree).map ((j, w) :: ·)

def Gate.rule (gate : Gate) (i : Nat) (row : List (Nat × Int)) (x : Nat) : Fin 2 :=
  let input : Int := (row.map fun (j, weight) => if x.testBit j then weight else 0).sum
  if gate.threshold < input ∨ gate.keepsOnTie ∧ gate.threshold = input ∧ x.testBit i then 1 else 0

/-- A node with a table for each rule. Its inputs' values are the digits of a place in the table. -/
structure Tabled where
  values : Nat
  [positive : NeZero values]
  inputs : List Nat
  tables : List (Array (Fin values))

inductive Family
  | threshold (n degree : Nat) (signed : Bool)
  | wiring (gates : List Gate)
  | rules (nodes : List Tabled)
  /-- `row[x]` is the image of `x`: a state or, in a classifier, a label. -/
  | table (size labels : Nat) [NeZero labels] (rows : List (Array (Fin labels)))

def Family.gates : Family → List Gate
  | threshold n degree signed =>
    .replicate n { edges := (List.range n).map (·, if signed then [1, -1] else [1]), degree }
  | wiring gates => gates
  | _ => []

def Family.nodes : Family → List Node
  | @table _ labels _ rows => [⟨labels, rows.map fun row x => row.getD x 0⟩]
  | rules nodes => let radices := nodes.map (·.values)
    nodes.map fun (@Tabled.mk values _ inputs tables) => ⟨values, tables.map fun table x =>
      table.getD (inputs.foldr (fun j place => digit radices x j + radices[j]! * place) 0) 0⟩
  | family => family.gates.mapIdx fun i gate => ⟨2, (rows gate.edges gate.degree).map (gate.rule i)⟩

def Family.size : Family → Nat
  | @table size _ _ _ => size
  | rules nodes => (nodes.map (·.values)).prod
  | family => 2 ^ family.gates.length

def Family.members (family : Family) : Class Nat := independent family.size family.nodes

/-- L ≥ d: the class shatters a Littlestone tree of depth `d`, on points below `size`. -/
def Littlestone (size : Nat) (F : Class Nat) : (d : Nat) → Prop
  | 0 => ∃ f, F f
  | d + 1 => ∃ x < size, ∃ y z, y ≠ z ∧
    Littlestone size (fun f => F f ∧ f x = y) d ∧ Littlestone size (fun f => F f ∧ f x = z) d

/-- In the state numbered `k`, node i is bit i of `k`. -/
def numbered (n k : Nat) : State n := fun i => k.testBit i

inductive Problem
  /-- C of the 0/1 threshold networks, as `Definitions.lean` has them. -/
  | networks (n : Nat) (horizon start : Option Nat)
  | evolution (family : Family) (horizon start : Option Nat)
  | littlestone (family : Family)

def Problem.AtLeast : Problem → Nat → Prop
  | networks n horizon start, d => Game.AtLeast ⟨threshold n, horizon, start.map (numbered n)⟩ d
  | evolution family horizon start, d =>
    ∃ x < family.size, start.all (· = x) ∧ Game.AtLeast ⟨family.members, horizon, some x⟩ d
  | littlestone family, d => Littlestone family.size family.members d

structure Claim where
  problem : Problem
  (lower upper : Option Nat)

def Claim.Holds (claim : Claim) : Prop :=
  (∀ d, claim.lower = some d → claim.problem.AtLeast d) ∧
    ∀ d, claim.upper = some d → ¬ claim.problem.AtLeast (d + 1)

end Checker
