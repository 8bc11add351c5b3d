import Shatterproof.Definitions

/-!
# What a certificate claims

With `Shatterproof/Definitions.lean`, this file is all that the soundness theorem speaks of.
-/

namespace Checker

open Shatterproof

/-- The classes that the checker covers. In a table, `row[x]` is the image of the state `x`. -/
inductive Family
  | threshold (n : Nat)
  | table (size : Nat) [NeZero size] (rows : Array (Vector (Fin size) size))

/-- In the state numbered `k`, node i is bit i of `k`. -/
def numbered (n k : Nat) : State n := fun i => k.testBit i

/-- A table's class. -/
def tabulated {size : Nat} (rows : Array (Vector (Fin size) size)) : Class (Fin size) :=
  fun f => ∃ row ∈ rows, f = fun x => row[x]

structure Claim where
  family : Family
  horizon : Option Nat
  /-- The start's number. -/
  start : Option Nat
  lower : Option Nat
  upper : Option Nat

/-- `lower` ≤ C ≤ `upper`, for each bound that is given. -/
def Between {X : Type} (G : Game X) (lower upper : Option Nat) : Prop :=
  (∀ d, lower = some d → G.AtLeast d) ∧ (∀ d, upper = some d → G.AtMost d)

def Claim.Holds : Claim → Prop
  | ⟨.threshold n, horizon, start, lower, upper⟩ =>
    Between { members := threshold n, horizon, start := start.map (numbered n) } lower upper
  | ⟨@Family.table size _ rows, horizon, start, lower, upper⟩ =>
    Between { members := tabulated rows, horizon, start := start.map (Fin.ofNat size) } lower upper

end Checker
