import Checker.Networks.Basic

/-! # Starts and twins: rules 5 and 6 of docs/proofs/search.md -/

namespace Checker

open Shatterproof

variable {n i twins : Nat} {stream : List Nat} {rounds : Option Nat} {need : Nat}

/-- Each bit i of `twins` names two nodes, i and i - 1, that are equal all along the stream. -/
def Twins (n twins : Nat) (stream : List Nat) : Prop :=
  ∀ i, twins.testBit i → (0 < i ∧ i < n) ∧ ∀ x ∈ stream, x.testBit i = x.testBit (i - 1)

def Sorted (twins y : Nat) : Prop := ∀ i, twins.testBit i → y.testBit i → y.testBit (i - 1)

/-- `y` with the 1 of node i moved to node i - 1. -/
def moveDown (i y : Nat) : Nat := y ^^^ 2 ^ i ^^^ 2 ^ (i - 1)

/-- The start with as many ones as `x`, all in its first nodes. -/
def sortStart (n : Nat) : (fuel : Nat) → (x : Nat) → Nat
  | 0, x => x
  | fuel + 1, x =>
    match (List.range n).find? fun i => 0 < i ∧ x.testBit i ∧ ¬ x.testBit (i - 1) with
    | some i => sortStart n fuel (moveDown i x)
    | none => x

private def exchange (h : 0 < i ∧ i < n) (a : Fin n) : Fin n :=
  if a = i then ⟨i - 1, by omega⟩ else if a = i - 1 then ⟨i, h.2⟩ else a

private theorem exchange_twice (h : 0 < i ∧ i < n) (a : Fin n) : exchange h (exchange h a) = a := by
  grind [exchange]

private def mirror (h : 0 < i ∧ i < n) (x : State n) : State n := fun a => x (exchange h a)

private theorem mirror_twice (h : 0 < i ∧ i < n) (x : State n) : mirror h (mirror h x) = x :=
  funext fun a => congrArg x (exchange_twice h a)

private theorem mirror_same (h : 0 < i ∧ i < n) {x : Nat} (same : x.testBit i = x.testBit (i - 1)) :
    mirror h (numbered n x) = numbered n x := by
  funext a; simp only [mirror, numbered, exchange]; grind

private theorem mirror_moveDown (h : 0 < i ∧ i < n) {y : Nat} (on : y.testBit i)
    (off : ¬ y.testBit (i - 1)) : mirror h (numbered n y) = numbered n (moveDown i y) := by
  funext a
  simp only [mirror, numbered, exchange, moveDown, Nat.testBit_xor, Nat.testBit_two_pow]
  grind

private theorem threshold_mirror (h : 0 < i ∧ i < n) (f) (member : threshold n f) :
    threshold n (mirror h ∘ f ∘ mirror h) := by
  obtain ⟨W, rfl⟩ := member
  refine ⟨fun a b => W (exchange h a) (exchange h b), ?_⟩
  funext x a
  simp only [Function.comp, mirror]
  rw [Bool.eq_iff_iff, network_on, network_on]
  constructor <;> exact fun ⟨b, hb⟩ => ⟨exchange h b, by simpa [mirror, exchange_twice] using hb⟩

private theorem following_mirror (h : 0 < i ∧ i < n) {f} : ∀ {stream : List Nat},
    (∀ x ∈ stream, x.testBit i = x.testBit (i - 1)) →
    following (threshold n) (numbered n) stream f →
    following (threshold n) (numbered n) stream (mirror h ∘ f ∘ mirror h)
  | [], _, hf | [_], _, hf => threshold_mirror h f hf
  | y :: x :: _, same, hf => ⟨following_mirror h (List.forall_mem_cons.1 same).2 hf.1, by
    simp [mirror_same h (same x (by simp)), hf.2, mirror_same h (same y (by simp))]⟩

private theorem sorted_induction {P : Nat → Prop} (valid : Twins n twins stream)
    (sorted : ∀ y < 2 ^ n, Sorted twins y → P y)
    (move : ∀ y i, twins.testBit i → y.testBit i → ¬ y.testBit (i - 1) → P (moveDown i y) → P y)
    (y : Nat) (small : y < 2 ^ n) : P y := by
  induction y using Nat.strongRecOn with | _ y ih
  by_cases h : Sorted twins y
  · exact sorted y small h
  · simp only [Sorted, Classical.not_forall] at h
    obtain ⟨i, twin, on, off⟩ := h
    have := (valid i twin).1
    have less : moveDown i y < y := by
      have above : moveDown i y / 2 ^ (i + 1) = y / 2 ^ (i + 1) := Nat.eq_of_testBit_eq fun j => by
        have higher : i ≠ j + (i + 1) ∧ i - 1 ≠ j + (i + 1) := by omega
        simp [Nat.testBit_div_two_pow, moveDown, higher]
      have cleared : ¬ (moveDown i y).testBit i := by
        simp [moveDown, on, show i - 1 ≠ i by omega]
      simp only [Nat.testBit_eq_decide_div_mod_eq, decide_eq_true_eq] at on cleared
      simp only [Nat.pow_succ, ← Nat.div_div_eq_div_mul] at above
      exact Nat.lt_of_div_lt_div (c := 2 ^ i) (by omega)
    exact move y i twin on off (ih _ less (Nat.lt_trans less small))

private theorem lost_of_moveDown (h : 0 < i ∧ i < n) {x : Nat} (on : x.testBit i)
    (off : ¬ x.testBit (i - 1))
    (lost : Lost (threshold n) (numbered n (moveDown i x)) rounds need) :
    Lost (threshold n) (numbered n x) rounds need := fun T inTime wins =>
  lost T inTime
    (mirror_moveDown h on off ▸ wins_mirrored (mirror_twice h) wins (threshold_mirror h))

/-- Rule 5, for a given start. -/
theorem lost_of_sortStart {fuel x : Nat}
    (lost : Lost (threshold n) (numbered n (sortStart n fuel x)) rounds need) :
    Lost (threshold n) (numbered n x) rounds need := by
  fun_induction sortStart n fuel x with
  | case1 | case3 => exact lost
  | case2 fuel x i found ih =>
    have ⟨positive, on, off⟩ := of_decide_eq_true (List.find?_some found :)
    exact lost_of_moveDown ⟨positive, List.mem_range.1 (List.mem_of_find?_eq_some found)⟩ on off
      (ih lost)

/-- Rule 5, for all starts. -/
theorem lost_of_sorted_starts (valid : Twins n twins [])
    (lost : ∀ x < 2 ^ n, Sorted twins x → Lost (threshold n) (numbered n x) rounds need)
    (x : State n) : Lost (threshold n) x rounds need := by
  obtain ⟨x, small, rfl⟩ := numbered_onto x
  exact sorted_induction valid lost (fun _ i twin => lost_of_moveDown (valid i twin).1) x small

/-- Rule 6: if the prediction `p` parts no twins, the other sorted answers stand for all others. -/
theorem lost_of_sorted_answers {x p : Nat} {past : List Nat} (valid : Twins n twins (x :: past))
    (alone : ∀ i, twins.testBit i → p.testBit i = p.testBit (i - 1))
    (lost : ∀ y < 2 ^ n, Sorted twins y → y ≠ p → LostAfter n y (x :: past) rounds need)
    (y : State n) : y ≠ numbered n p →
    Lost ((following (threshold n) (numbered n) (x :: past)).after (numbered n x) y) y rounds
      need := by
  obtain ⟨y, small, rfl⟩ := numbered_onto y
  refine sorted_induction
    (P := fun y => numbered n y ≠ numbered n p → LostAfter n y (x :: past) rounds need)
    valid (fun y small sorted wrong => lost y small sorted (by grind)) ?_ y small
  intro y i twin on off lost wrong T inTime wins
  have ⟨h, same⟩ := valid i twin
  have moved := mirror_moveDown h on off
  refine lost (fun equal => wrong ?_) T inTime (moved ▸ wins_mirrored (mirror_twice h) wins ?_)
  · rw [← mirror_twice h (numbered n y), moved, equal, mirror_same h (alone i twin)]
  · exact fun f hf => ⟨following_mirror h same hf.1, by
      simp [mirror_same h (same x (by simp)), hf.2, moved]⟩

end Checker
