import Checker.Claim
import Checker.Rules

/-! # Threshold networks, with states and rows as the bits of numbers -/

namespace Checker

open Shatterproof

variable {n : Nat} {rounds : Option Nat} {need : Nat}

/-- The number with the bits `f 0`, ..., `f (n - 1)`. -/
@[specialize] def ofBits (f : Nat → Bool) : (n : Nat) → Nat
  | 0 => 0
  | n + 1 => if f n then ofBits f n ||| 1 <<< n else ofBits f n

@[simp] theorem testBit_ofBits (f : Nat → Bool) (i : Nat) :
    (ofBits f n).testBit i = (decide (i < n) && f i) := by
  induction n with
  | zero => simp [ofBits]
  | succ n ih =>
    unfold ofBits
    split <;> simp only [Nat.testBit_or, ih, Nat.one_shiftLeft, Nat.testBit_two_pow] <;> grind

theorem ofBits_lt (f : Nat → Bool) : ofBits f n < 2 ^ n :=
  Nat.lt_pow_two_of_testBit _ fun i hi => by simp [Nat.not_lt.2 hi]

theorem lt_of_testBit {x i : Nat} (small : x < 2 ^ n) (set : x.testBit i) : i < n :=
  (Nat.pow_lt_pow_iff_right (by omega)).1 (Nat.lt_of_le_of_lt (Nat.ge_two_pow_of_testBit set) small)

theorem and_eq_zero_iff {a b : Nat} : a &&& b = 0 ↔ ∀ j, a.testBit j → ¬ b.testBit j := by
  simp [Nat.eq_iff_testBit_eq]

theorem numbered_onto (x : State n) : ∃ k, k < 2 ^ n ∧ numbered n k = x :=
  ⟨ofBits (fun i => if h : i < n then x ⟨i, h⟩ else false) n, ofBits_lt _,
    funext fun i => by simp [numbered]⟩

theorem numbered_distinct {a b : Nat} (ha : a < 2 ^ n) (hb : b < 2 ^ n)
    (same : numbered n a = numbered n b) : a = b := Nat.eq_of_testBit_eq fun i => by
  by_cases h : i < n
  · exact congrFun same ⟨i, h⟩
  · have := @lt_of_testBit n a i ha; have := @lt_of_testBit n b i hb; grind

theorem network_on {W : Matrix n} {x : State n} {i : Fin n} :
    network W x i = true ↔ ∃ j, W i j = true ∧ x j = true := by
  have product (a b : Bool) : 0 < a.toNat * b.toNat ↔ a = true ∧ b = true := by decide +revert
  simp only [network, gt_iff_lt, decide_eq_true_eq, List.sum_pos_iff_exists_pos_nat, List.mem_map,
    List.mem_finRange, true_and]
  exact ⟨fun ⟨_, ⟨j, rfl⟩, h⟩ => ⟨j, (product _ _).1 h⟩,
    fun ⟨j, h⟩ => ⟨_, ⟨j, rfl⟩, (product _ _).2 h⟩⟩

/-- A set of entries, row by row. A missing row is empty. -/
abbrev BitRows := Array Nat

def BitRows.row (rows : BitRows) (i : Nat) : Nat := rows[i]?.getD 0

def BitRows.matrix (n : Nat) (rows : BitRows) : Matrix n := fun i j => (rows.row i).testBit j

/-- The rows that have an entry in a column of `x`. -/
def BitRows.apply (n : Nat) (rows : BitRows) (x : Nat) : Nat := ofBits (rows.row · &&& x != 0) n

theorem BitRows.testBit_apply {rows : BitRows} {x i : Nat} :
    (rows.apply n x).testBit i ↔ i < n ∧ ∃ j, (rows.row i).testBit j ∧ x.testBit j := by
  simp [apply, and_eq_zero_iff]

theorem BitRows.network_eq (rows : BitRows) {x : Nat} (small : x < 2 ^ n) :
    network (rows.matrix n) (numbered n x) = numbered n (rows.apply n x) := by
  funext i
  rw [Bool.eq_iff_iff, network_on]
  simp only [numbered, testBit_apply]
  exact ⟨fun ⟨j, h⟩ => ⟨i.isLt, j, h⟩, fun ⟨_, j, h⟩ => ⟨⟨j, lt_of_testBit small h.2⟩, h⟩⟩

/-- There are 2^(n n) matrices. -/
theorem Lost.of_entries {V : Class (State n)} {x : State n} (members : ∀ f, V f → threshold n f)
    (few : n * n < need) : Lost V x rounds need := by
  refine .of_count (names := List.range (2 ^ (n * n)))
    (member := fun k => network fun i j => k.testBit (n * i + j)) (fun f hf => ?_) (by simpa)
  obtain ⟨W, rfl⟩ := members f hf
  let entry (k) := if h : k / n < n ∧ k % n < n then W ⟨_, h.1⟩ ⟨_, h.2⟩ else false
  refine ⟨ofBits entry (n * n), List.mem_range.2 (ofBits_lt _), congrArg _ ?_⟩
  funext i j
  have inside : n * i + j < n * n := by
    have := Nat.mul_le_mul_left n (Nat.succ_le_of_lt i.isLt)
    rw [Nat.mul_succ] at this
    omega
  simp [entry, inside, Nat.mul_add_div i.pos, Nat.div_eq_of_lt j.isLt, Nat.mod_eq_of_lt j.isLt]

/-- The adversary cannot force `need` more mistakes after the stream `x :: past`. -/
abbrev LostAfter (n x : Nat) (past : List Nat) : Option Nat → Nat → Prop :=
  Lost (following (threshold n) (numbered n) (x :: past)) (numbered n x)

end Checker
