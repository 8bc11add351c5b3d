import Checker.Networks.CyclesLemma
import Checker.Networks.Play
import Checker.Networks.Template
import Checker.Nodes.Littlestone
import Checker.Nodes.Template
import Checker.Tree

/-! # Checking a certificate, and the theorem that an accepted claim is true -/

namespace Checker

open Shatterproof

inductive NetworksLower
  | tree (root : Nat) (branches : Branches BitRows)
  | template (template : Template)

inductive NetworksUpper
  | horizon
  | counting
  | cycles
  | learner (proof : LearnerProof)

inductive EvolutionLower (family : Family)
  | tree (root : Nat) (branches : Branches (Member family))
  | template (template : WeightedTemplate)

inductive EvolutionUpper
  | horizon
  | counting
  | search (hints : Hints)

def Problem.Lower : Problem → Type
  | networks .. => NetworksLower
  | evolution family .. => EvolutionLower family
  | littlestone _ => Forks

def Problem.Upper : Problem → Type
  | networks .. => NetworksUpper
  | evolution .. => EvolutionUpper
  | littlestone _ => Hints

structure Certificate where
  problem : Problem
  lower : Option (Nat × problem.Lower)
  upper : Option (Nat × problem.Upper)

def Certificate.claim (c : Certificate) : Claim := ⟨c.problem, c.lower.map (·.1), c.upper.map (·.1)⟩

def Family.labels : Family → Nat
  | @table _ labels _ _ => labels
  | family => family.size

/-- The family's nodes. They remember what their rules give, if that takes little memory. -/
def Family.remembering (family : Family) : List Factor :=
  let words := family.size * (family.ruleCounts.map (· + 8)).sum
  family.factors (if words ≤ 2 ^ 25 then family.size else 0)

def Family.checkStart (family : Family) (start : Option Nat) (root : Nat) : Checked Unit :=
  require (root < family.size ∧ start.all (· = root)) "start: it is not the claim's start"

def Problem.checkLower (bound : Nat) : (problem : Problem) → problem.Lower → Checked Unit
  | networks n horizon start, .tree root branches => do
    require (start.all (· = root)) "start: the root is not the claim's start"
    branches.check (2 ^ n) (BitRows.apply n) horizon "" root [] bound
  | networks n horizon start, .template template => template.check n horizon start bound
  | evolution family horizon start, .tree root branches => do
    family.checkStart start root
    branches.check family.size Member.apply horizon "" root [] bound
  | evolution family horizon start, .template template => do
    family.checkStart start template.start
    template.check family horizon bound
  | littlestone family, tree =>
    let factors := family.remembering
    Forks.check family.size (radices factors).prod factors (everything factors) bound tree

def Problem.checkUpper (bound : Nat) : (problem : Problem) → problem.Upper → Checked Unit
  | networks _ horizon _, .horizon | evolution _ horizon _, .horizon =>
    require (horizon.any (· ≤ bound)) s!"lemma: the horizon lemma does not give {bound}"
  | networks n .., .counting =>
    require (n * n ≤ bound) s!"lemma: the counting lemma does not give {bound}"
  -- A bound of n² needs no test, whose numbers grow with the bound.
  | networks n .., .cycles =>
    require (n * n ≤ bound ∨ excludes n (bound + 1)) s!"lemma: the cycles lemma does not give {bound}"
  | networks n horizon start, .learner { ceilings, advice } => do
    require (n ≤ maxNodes) s!"a learner may have at most {maxNodes} nodes"
    (networkPlay n).check advice horizon start bound [] ceilings
  | evolution family .., .counting =>
    require (family.labels ≤ family.size ∧ family.halvings ≤ bound)
      s!"lemma: the counting lemma does not give {bound}"
  | evolution family horizon start, .search hints =>
    searchEvolution family.size family.remembering hints horizon start bound
  | littlestone family, hints =>
    if family.halvings ≤ bound then pure ()
    else searchLittlestone family.size family.remembering hints bound

def Certificate.check (c : Certificate) : Checked Unit := do
  c.lower.toList.forM fun (bound, proof) => c.problem.checkLower bound proof
  c.upper.toList.forM fun (bound, proof) => c.problem.checkUpper bound proof

/-! ## Soundness -/

variable {horizon : Option Nat} {bound : Nat}

private theorem atLeast_of_wins {X : Type} {F : Class X} {start : Option X} {root : X}
    (given : ∀ x, start = some x → root = x)
    (h : ∃ T, (∀ H, horizon = some H → T ≤ H) ∧ Wins F root T bound) :
    Game.AtLeast ⟨F, horizon, start⟩ bound :=
  let ⟨T, inTime, wins⟩ := h
  Game.atLeast_iff_wins.2 ⟨_, T, ⟨given, inTime⟩, wins⟩

private theorem lost_of_horizon {X : Type} {F : Class X} {x : X} (h : horizon.any (· ≤ bound)) :
    Lost F x horizon (bound + 1) := by
  obtain ⟨H, rfl, few⟩ := (Option.any_eq_true _ _).1 h
  exact .of_horizon (Nat.lt_succ_of_le (of_decide_eq_true few))

private theorem Family.members_remembering (family : Family) :
    Members family.size family.remembering = family.members := family.members_factors _

private theorem Family.lt_labels {family : Family} {f x} (h : family.members f)
    (hx : x < family.size) : f x < family.labels := by
  have bits (gates : List Gate) (node : Nat → Gate → Node) (two : ∀ i gate, (node i gate).values = 2) :
      (gates.mapIdx node).map (·.values) = .replicate gates.length 2 := by
    apply List.ext_getElem <;> simp [two]
  have small := h.1 x hx
  cases family <;> simpa [nodes, labels, size, bits, Function.comp_def] using small

theorem Problem.checkLower_sound {problem : Problem} {proof}
    (h : problem.checkLower bound proof = .ok ()) : problem.AtLeast bound := by
  cases problem with
  | networks n horizon start =>
    cases proof <;> simp only [checkLower, bind_ok, require_ok, exists_unit] at h
    next root _ =>
      refine atLeast_of_wins (root := numbered n root) (by cases start <;> simp_all) ?_
      simpa [following] using Branches.check_sound (F := threshold n)
        (fun _ ha _ hb => numbered_distinct ha hb)
        (fun rows => ⟨_, ⟨_, rfl⟩, fun _ => BitRows.network_eq rows⟩) h.2
    next => exact Template.check_sound h
  | evolution family horizon start =>
    cases proof <;> simp only [checkLower, Family.checkStart, bind_ok, require_ok, exists_unit] at h <;>
      refine ⟨_, h.1.1, h.1.2, atLeast_of_wins (fun _ => Option.some.inj) ?_⟩
    · simpa [following] using Branches.check_sound (F := family.members) (state := id)
        (fun _ _ _ _ => id) (fun (member : Member family) => ⟨_, member.isMember, fun _ _ => rfl⟩) h.2
    · exact WeightedTemplate.check_sound h.2
  | littlestone family =>
    simpa only [fits_everything, Family.members_remembering, AtLeast] using Forks.check_sound h

theorem Problem.checkUpper_sound {problem : Problem} {proof}
    (h : problem.checkUpper bound proof = .ok ()) : ¬ problem.AtLeast (bound + 1) := by
  cases problem with
  | networks n horizon start =>
    cases proof <;> simp only [checkUpper, bind_ok, require_ok, exists_unit] at h
    · exact atMost_of_lost fun _ _ => lost_of_horizon h
    · exact atMost_of_lost fun _ _ => .of_entries (fun _ => id) (Nat.lt_succ_of_le h)
    · exact atMost_of_lost fun _ _ =>
        h.elim (fun h => .of_entries (fun _ => id) (Nat.lt_succ_of_le h)) .of_excludes
    · exact Play.check_sound (networkPlay_sound h.1) (by simp) h.2
  | evolution family horizon start =>
    refine fun ⟨x, hx, given, tree⟩ => atMost_of_lost (fun root same => ?_) tree
    obtain rfl := same x rfl
    cases proof <;> simp only [checkUpper, require_ok] at h
    · exact lost_of_horizon h
    · exact fun _ _ wins => Nat.not_lt.2 h.2 (littlestone_of_wins wins hx
        fun _ hf _ hx => Nat.lt_of_lt_of_le (Family.lt_labels hf hx) h.1).le_counts
    · exact family.members_remembering ▸ searchEvolution_sound h hx given
  | littlestone family =>
    simp only [checkUpper] at h
    split at h
    next few => exact fun tree => Nat.not_lt.2 few (Littlestone.le_counts tree)
    next => simpa only [Family.members_remembering, AtLeast] using searchLittlestone_sound h

/-- **The checker is sound.** -/
theorem Certificate.check_sound (c : Certificate) (h : c.check = .ok ()) : c.claim.Holds := by
  simp only [check, bind_ok, exists_unit, forM_ok, Option.mem_toList] at h
  constructor <;> intro d claimed <;>
    obtain ⟨proof, stated, rfl⟩ := Option.map_eq_some_iff.1 claimed
  · exact Problem.checkLower_sound (h.1 proof stated)
  · exact Problem.checkUpper_sound (h.2 proof stated)

/-- info: 'Checker.Certificate.check_sound' depends on axioms:
[propext, Classical.choice, Quot.sound] -/
#guard_msgs (whitespace := lax) in #print axioms Certificate.check_sound

end Checker
