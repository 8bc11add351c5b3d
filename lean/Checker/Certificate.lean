import Checker.Networks.CyclesLemma
import Checker.Networks.Play
import Checker.Networks.Template
import Checker.Tables
import Checker.Tree

/-! # Checking a certificate, and the theorem that an accepted claim is true -/

namespace Checker

open Shatterproof

/-- How a tree's leaf names a member. -/
def Family.Witness : Family → Type
  | threshold _ => BitRows
  | @table _ _ rows => Fin rows.size

def Family.count : Family → Nat
  | threshold n => 2 ^ n
  | @table size _ _ => size

def Family.isEmpty : Family → Bool
  | threshold _ => false
  | @table _ _ rows => rows.size = 0

def Family.log2Members : Family → Nat
  | threshold n => n * n
  | @table _ _ rows => rows.size.log2

def Family.apply : (family : Family) → family.Witness → Nat → Nat
  | threshold n => BitRows.apply n
  | @table _ _ rows => fun (i : Fin rows.size) => image rows[i]

inductive LowerProof (family : Family)
  | zero
  | tree (root : Nat) (branches : Branches family.Witness)
  | template (template : Template)

inductive UpperProof
  | horizon
  | counting
  | cycles
  | learner (proof : LearnerProof)

structure Certificate where
  family : Family
  horizon : Option Nat
  start : Option Nat
  lower : Option (Nat × LowerProof family)
  upper : Option (Nat × UpperProof)

def Certificate.claim (c : Certificate) : Claim :=
  ⟨c.family, c.horizon, c.start, c.lower.map (·.1), c.upper.map (·.1)⟩

def LowerProof.check (family : Family) (horizon start : Option Nat) (bound : Nat) :
    LowerProof family → Checked Unit
  | zero => do
    require (bound = 0) s!"missing proof: nothing proves the lower bound {bound}"
    require (¬ family.isEmpty) "membership: the class is empty"
  | tree root branches => do
    require (start.all (· = root)) "start: the root is not the claim's start"
    branches.check family.count family.apply horizon "" root [] bound
  | .template proof => match family with
    | .threshold n => proof.check n horizon start bound
    | _ => throw "proof kind: a template needs a threshold class"

def UpperProof.check (family : Family) (rounds start : Option Nat) (bound : Nat) :
    UpperProof → Checked Unit
  | horizon => require (rounds.any (· ≤ bound)) s!"lemma: the horizon lemma does not give {bound}"
  | counting =>
    require (family.log2Members ≤ bound) s!"lemma: the counting lemma does not give {bound}"
  | cycles => match family with
    -- A bound of n² needs no test, whose numbers grow with the bound.
    | .threshold n => require (n * n ≤ bound ∨ excludes n (bound + 1))
      s!"lemma: the cycles lemma does not give {bound}"
    | _ => throw "lemma: the cycles lemma needs a threshold class"
  | learner { ceilings, advice } => match family with
    | .threshold n => do
      require (n ≤ maxNodes) s!"a learner may have at most {maxNodes} nodes"
      (networkPlay n).check advice rounds start bound [] ceilings
    | @Family.table _ _ rows => (tablePlay rows.toList).check advice rounds start bound [] ceilings

def Certificate.check (c : Certificate) : Checked Unit := do
  c.lower.toList.forM fun (bound, proof) => proof.check c.family c.horizon c.start bound
  c.upper.toList.forM fun (bound, proof) => proof.check c.family c.horizon c.start bound

/-! ## Soundness -/

variable {horizon start : Option Nat} {bound : Nat}

private theorem atLeast_zero {X : Type} {G : Game X} {f} (x : X) (member : G.members f) :
    G.AtLeast 0 :=
  Game.atLeast_iff_wins.2 ⟨G.start.getD x, 0, ⟨fun _ h => by simp [h], by simp⟩, .stop member⟩

private theorem atLeast_of_tree {X : Type} {F : Class X} {state : Nat → X} {root : Nat}
    (given : start.all (· = root))
    (h : ∃ T, (∀ H, horizon = some H → 0 + T ≤ H) ∧ Wins F (state root) T bound) :
    Game.AtLeast { members := F, horizon, start := start.map state } bound :=
  let ⟨T, inTime, wins⟩ := h
  Game.atLeast_iff_wins.2 ⟨_, T, ⟨by cases start <;> simp_all, by simpa using inTime⟩, wins⟩

private theorem atMost_of_horizon {X : Type} {G : Game X} (h : G.horizon.any (· ≤ bound)) :
    G.AtMost bound := atMost_of_lost fun _ _ => by
  obtain ⟨H, hH, few⟩ := (Option.any_eq_true _ _).1 h
  exact hH ▸ .of_horizon (Nat.lt_succ_of_le (of_decide_eq_true few))

private theorem lower_threshold {n : Nat} {proof : LowerProof (.threshold n)}
    (h : proof.check _ horizon start bound = .ok ()) :
    Game.AtLeast { members := threshold n, horizon, start := start.map (numbered n) } bound := by
  cases proof <;> simp only [LowerProof.check, bind_ok, require_ok, exists_unit] at h
  · exact h.1 ▸ atLeast_zero (numbered n 0) ⟨fun _ _ => false, rfl⟩
  · exact atLeast_of_tree h.1 (Branches.check_sound (F := threshold n)
      (fun _ ha _ hb => numbered_distinct ha hb)
      (fun rows => ⟨_, ⟨_, rfl⟩, fun _ => BitRows.network_eq rows⟩) h.2)
  · exact Template.check_sound h

private theorem upper_threshold {n : Nat} {proof : UpperProof}
    (h : proof.check (.threshold n) horizon start bound = .ok ()) :
    Game.AtMost { members := threshold n, horizon, start := start.map (numbered n) } bound := by
  cases proof <;> simp only [UpperProof.check, bind_ok, require_ok, exists_unit] at h
  · exact atMost_of_horizon h
  · exact atMost_of_lost fun _ _ => .of_entries (fun _ => id) (Nat.lt_succ_of_le h)
  · exact atMost_of_lost fun _ _ =>
      h.elim (fun h => .of_entries (fun _ => id) (Nat.lt_succ_of_le h)) .of_excludes
  · exact Play.check_sound (networkPlay_sound h.1) (by simp) h.2

variable {size : Nat} [NeZero size] {rows : Array (Vector (Fin size) size)}

private theorem lower_table {proof : LowerProof (.table size rows)}
    (h : proof.check _ horizon start bound = .ok ()) :
    Game.AtLeast { members := tabulated rows, horizon, start := start.map (Fin.ofNat size) }
      bound := by
  cases proof <;> simp only [LowerProof.check, bind_ok, require_ok, exists_unit] at h
  · exact h.1 ▸ atLeast_zero 0
      ⟨_, Array.getElem_mem (Nat.pos_of_ne_zero (mt decide_eq_true h.2)), rfl⟩
  · refine atLeast_of_tree h.1
      (Branches.check_sound (F := tabulated rows) (fun a ha b hb same => ?_)
      (fun (i : Fin rows.size) =>
        ⟨_, ⟨rows[i], Array.getElem_mem _, rfl⟩, fun x _ => (ofNat_image rows[i] x).symm⟩) h.2)
    exact (Nat.mod_eq_of_lt ha).symm.trans ((congrArg Fin.val same).trans (Nat.mod_eq_of_lt hb))
  · cases h

private theorem upper_table {proof : UpperProof}
    (h : proof.check (.table size rows) horizon start bound = .ok ()) :
    Game.AtMost { members := tabulated rows, horizon, start := start.map (Fin.ofNat size) }
      bound := by
  cases proof <;> simp only [UpperProof.check, require_ok] at h
  · exact atMost_of_horizon h
  · exact atMost_of_lost fun _ _ => .of_count (names := rows.toList) (member := fun row x => row[x])
      (fun _ => by simp [tabulated]) (Nat.lt_succ_of_le h)
  · cases h
  · exact Play.check_sound (tablePlay_sound rows) (by simp) h

/-- **The checker is sound.** -/
theorem Certificate.check_sound (c : Certificate) (h : c.check = .ok ()) : c.claim.Holds := by
  obtain ⟨family, horizon, start, lower, upper⟩ := c
  simp only [check, bind_ok, exists_unit, forM_ok, Option.mem_toList] at h
  cases family <;> constructor <;> intro d claimed <;>
    obtain ⟨proof, stated, rfl⟩ := Option.map_eq_some_iff.1 claimed
  · exact lower_threshold (h.1 proof stated)
  · exact upper_threshold (h.2 proof stated)
  · exact lower_table (h.1 proof stated)
  · exact upper_table (h.2 proof stated)

/-- info: 'Checker.Certificate.check_sound' depends on axioms:
[propext, Classical.choice, Quot.sound] -/
#guard_msgs (whitespace := lax) in #print axioms Certificate.check_sound

end Checker
