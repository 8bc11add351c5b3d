import Shatterproof.Definitions

/-!
# Integer weights from copies

A node that has `K` copies can give any weight from `-K` to `K`. So a network may be designed on
named nodes with integer weights, and a state may be given as the list of nodes that are on.
-/

namespace Shatterproof.Signed

open Classical

variable {ι : Type} {n : Nat}

/-- The part of the weight `w` that the copy `c` gives. -/
private def share (w : Int) (c : Nat) : Int := if c < w then 1 else if c < -w then -1 else 0

private theorem sum_share (w : Int) (K : Nat) :
    ((List.range K).map (share w)).sum = max (-(K : Int)) (min K w) := by
  induction K with
  | zero => simp; omega
  | succ K ih => simp [List.range_succ, ih, share]; omega

private theorem sum_padded {l : List ι} (g : Option ι → Int) (zero : g none = 0)
    (fits : l.length ≤ n) :
    ((List.finRange n).map fun a => g l[a.val]?).sum = (l.map fun i => g (some i)).sum := by
  induction n generalizing l with
  | zero => simp [List.length_eq_zero_iff.1 (Nat.le_zero.1 fits)]
  | succ n ih =>
    cases l with
    | nil => simp [zero, List.map_const']
    | cons i l => simp [List.finRange_succ, Function.comp_def, ih (Nat.le_of_succ_le_succ fits)]

private theorem exists_nodup (l : List ι) (size : ι → Nat) :
    ∃ l' : List ι, l'.Nodup ∧ l ⊆ l' ∧ (l'.map size).sum ≤ (l.map size).sum := by
  induction l with
  | nil => exact ⟨[], by simp⟩
  | cons i l ih =>
    obtain ⟨l', nodup, subset, small⟩ := ih
    by_cases h : i ∈ l'
    · exact ⟨l', nodup, by simp [*], by simp; omega⟩
    · exact ⟨i :: l', by simp [*], List.cons_subset_cons i subset, by simpa⟩

private theorem sum_copies {nodes on : List ι} {copies : ι → Nat} {w : ι → Int}
    (bounded : ∀ j, (w j).natAbs ≤ copies j) (nodup : nodes.Nodup) (distinct : on.Nodup)
    (subset : on ⊆ nodes) :
    ((nodes.flatMap fun j => (List.range (copies j)).map (j, ·)).map
      fun p => share (w p.1) p.2 * (decide (p.1 ∈ on)).toNat).sum = (on.map w).sum := by
  have same : (nodes.filter (· ∈ on)).Perm on :=
    (List.perm_ext_iff_of_nodup (nodup.filter _) distinct).2 (by grind)
  rw [← show ((nodes.filter (· ∈ on)).map w).sum = (on.map w).sum from
    (same.map w).foldr_eq' (by omega) 0]
  clear same nodup subset
  induction nodes with
  | nil => rfl
  | cons j nodes ih =>
    have := bounded j
    rw [List.flatMap_cons, List.map_append, List.sum_append, ih]
    by_cases h : j ∈ on
    · simp [h, Function.comp_def, sum_share]; omega
    · simp [h, Function.comp_def, List.map_const']

/-- The nodes `next` are exactly those to which the nodes `on` give a positive input. -/
def Fires (weight : ι → ι → Int) (on next : List ι) : Prop :=
  ∀ i, i ∈ next ↔ 0 < (on.map (weight i)).sum

theorem exists_embedding (nodes : List ι) (copies : ι → Nat) (fits : (nodes.map copies).sum ≤ n) :
    ∃ state : List ι → State n,
      (∀ on on', state on = state on' → ∀ i ∈ nodes, 0 < copies i → (i ∈ on ↔ i ∈ on')) ∧
      ∀ weight : ι → ι → Int, (∀ i j, (weight i j).natAbs ≤ copies j) →
        ∃ f, signedThreshold n f ∧
          ∀ on next, on.Nodup ∧ on ⊆ nodes → Fires weight on next → f (state on) = state next := by
  obtain ⟨distinct, nodup, all, small⟩ := exists_nodup nodes copies
  let slots := distinct.flatMap fun j => (List.range (copies j)).map (j, ·)
  have fits : slots.length ≤ n := Nat.le_trans (by simpa [slots] using small) fits
  refine ⟨fun on a => slots[a.val]?.any (·.1 ∈ on), fun on on' same i hi positive => ?_,
    fun weight bounded => ?_⟩
  · obtain ⟨a, ha, found⟩ := List.getElem_of_mem (show (i, 0) ∈ slots by simp [slots, all hi, *])
    simpa [ha, found] using congrFun same ⟨a, by omega⟩
  let entry : Option (ι × Nat) → Option (ι × Nat) → Int
    | some p, some q => share (weight p.1 q.1) q.2
    | _, _ => 0
  refine ⟨_, ⟨fun a b => entry slots[a.val]? slots[b.val]?, fun a b => ?_, rfl⟩,
    fun on next ⟨distinctOn, subset⟩ fires => funext fun a => ?_⟩
  · simp only [entry, share]; grind
  rw [Bool.eq_iff_iff, decide_eq_true_eq]
  dsimp only
  cases slots[a.val]? with
  | none => simp [entry, List.map_const']
  | some p =>
    rw [sum_padded (fun q => entry (some p) q * (q.any (·.1 ∈ on)).toNat) (by simp) fits]
    simp only [entry, Option.any_some, slots, fires p.1, decide_eq_true_eq,
      sum_copies (bounded p.1) nodup distinctOn fun _ h => all (subset h)]

end Shatterproof.Signed
