import Checker.Require
import Checker.Rules

/-! # The `tree` proof, for any class whose states are numbered -/

namespace Checker

open Shatterproof

/-- What follows a state: the end of a path, one answer, or two. -/
inductive Branches (Witness : Type)
  | leaf (witness : Witness)
  | step (y : Nat) (rest : Branches Witness)
  | fork (y : Nat) (left : Branches Witness) (z : Nat) (right : Branches Witness)

variable {X Witness : Type} (count : Nat) (apply : Witness → Nat → Nat) (horizon : Option Nat)

def produces (witness : Witness) : List Nat → Bool
  | y :: x :: past => apply witness x == y && produces witness (x :: past)
  | _ => true

/-- `path` lists the turns so far, for the messages. -/
def Branches.check (path : String) (x : Nat) (past : List Nat) (need : Nat) :
    Branches Witness → Checked Unit
  | leaf witness => do
    require (need = 0) s!"branching factor: path '{path}' forks too few times"
    require (horizon.all (past.length ≤ ·)) s!"horizon: path '{path}' runs past the last round"
    require (∀ a ∈ x :: past, a < count) s!"membership: path '{path}' leaves the class's states"
    require (produces apply witness (x :: past)) s!"shattering: the witness of path '{path}' fails"
  | step y rest => rest.check path y (x :: past) need
  | fork y left z right => do
    require (0 < need) s!"branching factor: the node at path '{path}' forks past the bound"
    require (y ≠ z ∧ y < count ∧ z < count)
      s!"branching: the children of the node at path '{path}' begin with the same state"
    left.check (path.push '0') y (x :: past) (need - 1)
    right.check (path.push '1') z (x :: past) (need - 1)

variable {count apply horizon} {F : Class X} {state : Nat → X}

theorem following_of_produces {witness : Witness} {f : X → X} (member : F f)
    (same : ∀ x < count, f (state x) = state (apply witness x)) : ∀ {stream},
    (∀ a ∈ stream, a < count) → produces apply witness stream → following F state stream f
  | [], _, _ | [_], _, _ => member
  | y :: x :: past, valid, h => by
    simp only [produces, Bool.and_eq_true, beq_iff_eq] at h
    exact ⟨following_of_produces member same (List.forall_mem_cons.1 valid).2 h.2,
      h.1 ▸ same x (valid x (by simp))⟩

theorem Branches.check_sound (distinct : ∀ a < count, ∀ b < count, state a = state b → a = b)
    (member : ∀ witness, ∃ f, F f ∧ ∀ x < count, f (state x) = state (apply witness x))
    {tree : Branches Witness} {path x past need}
    (h : tree.check count apply horizon path x past need = .ok ()) :
    ∃ T, (∀ H, horizon = some H → past.length + T ≤ H) ∧
      Wins (following F state (x :: past)) (state x) T need := by
  induction tree generalizing path x past need with
  | leaf witness =>
    simp only [check, bind_ok, require_ok, exists_unit] at h
    obtain ⟨rfl, inTime, valid, produced⟩ := h
    obtain ⟨f, hf, same⟩ := member witness
    exact ⟨0, by rintro H rfl; simpa using inTime,
      .stop (following_of_produces hf same valid produced)⟩
  | step y rest ih =>
    obtain ⟨T, inTime, wins⟩ := ih h
    exact ⟨T + 1, by grind, .step wins⟩
  | fork y left z right ihLeft ihRight =>
    simp only [check, bind_ok, require_ok, exists_unit] at h
    obtain ⟨positive, ⟨hne, hy, hz⟩, hLeft, hRight⟩ := h
    obtain ⟨need, rfl⟩ : ∃ k, need = k + 1 := ⟨need - 1, by omega⟩
    obtain ⟨T, inTime, wins⟩ := ihLeft hLeft
    obtain ⟨T', inTime', wins'⟩ := ihRight hRight
    exact ⟨max T T' + 1, by grind, .fork (fun same => hne (distinct y hy z hz same))
      (wins.mono (fun _ => id) (by omega) (Nat.le_refl _))
      (wins'.mono (fun _ => id) (by omega) (Nat.le_refl _))⟩

end Checker
