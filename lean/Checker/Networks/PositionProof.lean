import Checker.Networks.Lanes
import Checker.Networks.Symmetry

/-! # A `Position` lists every answer that the version space allows -/

namespace Checker

open Shatterproof

variable {n i j : Nat} {x y twins : Word} {past : List Nat} {rounds : Option Nat} {need : Nat}

namespace Entries

variable {a b : Entries}

def has (a : Entries) (i j : Nat) : Bool :=
  bit (if j < 4 then a.low else if j < 8 then a.middle else a.high) (16 * (j % 4) + i)

@[simp] theorem has_inter : (a.inter b).has i j = (a.has i j && b.has i j) := by
  simp only [has, inter]; repeat' split
  all_goals simp

@[simp] theorem has_without : (a.without b).has i j = (a.has i j && !b.has i j) := by
  simp only [has, without]; repeat' split
  all_goals simp

theorem has_inRows (small : y.toNat < 2 ^ 16) (hi : i < 16) : (inRows y).has i j = bit y i := by
  simp [has, inRows, bit_spread small (Nat.mod_lt j (by decide)) hi]

theorem has_inColumns (hi : i < 16) (hj : j < 12) : (inColumns x).has i j = bit x j := by
  simp only [has, inColumns]; repeat' split
  all_goals
    simp only [bit_fullLanes (Nat.mod_lt j (by decide)) hi, bit_shiftRight, UInt64.reduceToNat]
    congr 1
    omega

theorem bit_rows : bit a.rows i ↔ i < 16 ∧ ∃ j < 12, a.has i j := by
  have mask : bit 0xFFFF i = decide (i < 16) := Nat.testBit_two_pow_sub_one 16 i
  simp [rows, mask, bit_shiftRight, Nat.exists_lt_succ_right, has, ← Nat.add_assoc]
  grind

end Entries

def Demands.MetBy (W : Matrix n) : Demands → (answer : Word) → Prop
  | nil, _ => True
  | cons low middle high answerBefore rest, answer =>
    (∀ i : Fin n, bit answer i → ∃ j, W i j ∧ Entries.has ⟨low, middle, high⟩ i j) ∧
      rest.MetBy W answerBefore

theorem Demands.unmet_sound {W : Matrix n} {demands : Demands} {answer sure : Word}
    {spare : Entries} {i : Fin n} (fits : n ≤ 12) (met : demands.MetBy W answer)
    (inside : ∀ j, W i j → spare.has i j)
    (h : bit (demands.unmet answer spare.low spare.middle spare.high sure) i) : bit sure i := by
  induction demands generalizing answer sure with
  | nil => exact h
  | cons low middle high answerBefore rest ih =>
    have := ih met.2 h
    simp only [bit_or, bit_and, bit_and_not, Bool.or_eq_true, Bool.and_eq_true] at this
    refine this.resolve_right fun ⟨on, unmet⟩ => ?_
    obtain ⟨j, entry, column⟩ := met.1 i on
    have : bit (spare.inter ⟨low, middle, high⟩).rows i :=
      Entries.bit_rows.2 ⟨by omega, j, by omega, by simp [inside j entry, column]⟩
    simp [this] at unmet

theorem Twins.after {stream : List Nat} (valid : Twins n twins.toNat stream) :
    Twins n (twinsAfter twins y).toNat (y.toNat :: stream) := fun i h => by
  replace h : bit (twinsAfter twins y) i := h
  simp only [twinsAfter, bit_and, bit_and_not, bit_xor, Bool.and_eq_true] at h
  have ⟨inside, same⟩ := valid i h.1
  rw [bit_shiftLeft_one ⟨inside.1, bit_lt h.1⟩] at h
  exact ⟨inside, List.forall_mem_cons.2 ⟨by simpa [bit] using h.2, same⟩⟩

theorem isSorted_of_sorted {stream : List Nat} (valid : Twins n twins.toNat stream)
    (sorted : Sorted twins.toNat y.toNat) : isSorted twins y := by
  refine beq_iff_eq.2 (eq_of_bits fun i => ?_)
  rw [bit_and, bit_and_not, bit_and, bit_zero]
  by_cases twin : bit twins i
  · have : bit y i → bit y (i - 1) := sorted i twin
    rw [bit_shiftLeft_one ⟨(valid i twin).1.1, bit_lt twin⟩]
    grind
  · simp [twin]

theorem isSorted_of_alone (alone : partsNoTwins twins y) : isSorted twins y := by
  refine beq_iff_eq.2 (eq_of_bits fun i => ?_)
  have := congrArg (bit · i) (beq_iff_eq.1 alone)
  rw [bit_and, bit_and_not]
  simp only [bit_and, bit_xor, bit_zero] at this ⊢
  grind

/-- The position holds for every member that produces the stream. -/
structure Position.Valid (n : Nat) (p : Position) (stream : List Nat) : Prop where
  fits : n ≤ 12
  small : ∀ a ∈ stream, a < 2 ^ n
  rows : ∀ i < 16, ∀ j, p.allowed.has i j → i < n
  twins : Twins n p.twins.toNat stream
  members : ∀ W, following (threshold n) (numbered n) stream (network W) →
    (∀ i j, W i j → p.allowed.has i j) ∧ p.demands.MetBy W p.answer

theorem lt_lane (fits : n ≤ 12) {a : Nat} (small : a < 2 ^ n) : a < 4096 :=
  Nat.lt_of_lt_of_le small (Nat.pow_le_pow_right (by decide) fits)

theorem exists_word (fits : n ≤ 12) {a : Nat} (small : a < 2 ^ n) : ∃ x : Word, x.toNat = a :=
  ⟨.ofNat a, by have := lt_lane fits small; simp; omega⟩

namespace Position

variable {p : Position}

theorem initial_valid (fits : n ≤ 12) : (initial n).Valid n [] := by
  have small : 2 ^ n - 1 < 4096 := lt_lane fits (Nat.sub_one_lt (Nat.ne_of_gt (Nat.two_pow_pos n)))
  have value : (2 ^ n - 1).toUInt64.toNat = 2 ^ n - 1 := Nat.mod_eq_of_lt (by omega)
  have nodes (i) : bit (2 ^ n - 1).toUInt64 i = decide (i < n) := by
    rw [bit, value, Nat.testBit_two_pow_sub_one]
  have allowed {i j} (hi : i < 16) : (initial n).allowed.has i j ↔ i < n := by
    rw [initial, Entries.has_inRows (by omega) hi, nodes, decide_eq_true_eq]
  refine ⟨fits, by simp, fun i hi j => (allowed hi).1, fun i h => ?_,
    fun W _ => ⟨fun i j _ => (allowed (by omega)).2 i.isLt, trivial⟩⟩
  replace h : bit (initial n).twins i := h
  rw [initial, bit_and, bit_and_not, nodes] at h
  have : bit 1 0 := rfl
  exact ⟨by grind, by simp⟩

theorem Valid.reach {stream} (valid : p.Valid n stream) (small : y.toNat < 2 ^ n) :
    (p.reach y).Valid n (y.toNat :: stream) :=
  ⟨valid.fits, List.forall_mem_cons.2 ⟨small, valid.small⟩, valid.rows, valid.twins.after,
    fun W h => valid.members W (by cases stream; exact h; exact h.1)⟩

theorem Valid.after (valid : p.Valid n (x.toNat :: past)) (small : y.toNat < 2 ^ n) :
    (p.after x y).Valid n (y.toNat :: x.toNat :: past) := by
  have fits := valid.fits
  refine { valid.reach small with
    rows := fun i hi j h => valid.rows i hi j ?_, members := fun W h => ?_ }
  · simp only [Position.after, Entries.after, Entries.has_without, Bool.and_eq_true] at h
    exact h.1
  have ⟨allowed, met⟩ := valid.members W h.1
  have image (i : Fin n) : bit y i ↔ ∃ j, W i j ∧ bit x j :=
    (Bool.eq_iff_iff.1 (congrFun h.2 i)).symm.trans network_on
  have column (i j : Fin n) :=
    Entries.has_inColumns (x := x) (i := i) (j := j) (by omega) (by omega)
  refine ⟨fun i j entry => ?_, fun i on => ?_, met⟩
  · have := lt_lane fits small
    simp only [Position.after, Entries.after, Entries.has_without, allowed i j entry, column,
      Entries.has_inRows (y := y) (i := i) (by omega) (by omega)]
    grind
  · exact ((image i).1 on).imp fun j hj => ⟨hj.1, (column i j).trans hj.2⟩

theorem Valid.small_of_subset {stream} (valid : p.Valid n stream)
    (subset : ∀ i, bit y i → bit (p.favourite x) i) : y.toNat < 2 ^ n :=
  Nat.lt_pow_two_of_testBit _ fun i large => Bool.eq_false_iff.2 fun on => by
    obtain ⟨hi, j, _, entry⟩ := Entries.bit_rows.1 (subset i on)
    rw [Entries.has_inter, Bool.and_eq_true] at entry
    exact Nat.not_lt.2 large (valid.rows i hi j entry.1)

theorem Valid.small_answer {stream} {chosen : Word} (valid : p.Valid n stream)
    (subset : chosen &&& p.free x = chosen) : (p.sure x ||| chosen).toNat < 2 ^ n :=
  valid.small_of_subset (x := x) fun i => by
    rw [← subset]; simp only [free, sure, bit_or, bit_and]; grind

theorem sure_or_free : p.sure x ||| p.free x = p.favourite x := eq_of_bits fun i => by
  simp only [free, bit_or, bit_and, bit_and_not]; simp only [sure, bit_and]; grind

/-- Every answer is the sure nodes with a subset of the free ones. -/
theorem Valid.answer {f} (valid : p.Valid n (x.toNat :: past)) (small : y.toNat < 2 ^ n)
    (h : following (threshold n) (numbered n) (y.toNat :: x.toNat :: past) f) :
    p.sure x ||| y &&& p.free x = y := by
  obtain ⟨W, rfl⟩ := following_member h
  have fits := valid.fits
  have ⟨allowed, met⟩ := valid.members W h.1
  have image (i : Fin n) : bit y i ↔ ∃ j, W i j ∧ bit x j :=
    (Bool.eq_iff_iff.1 (congrFun h.2 i)).symm.trans network_on
  have column (i j : Fin n) :=
    Entries.has_inColumns (x := x) (i := i) (j := j) (by omega) (by omega)
  refine eq_of_bits fun i => ?_
  have possible (on : bit y i) : bit (p.favourite x) i := by
    have hi := lt_of_testBit small on
    obtain ⟨j, entry, source⟩ := (image ⟨i, hi⟩).1 on
    exact Entries.bit_rows.2 ⟨by omega, j, by omega, by
      simpa using ⟨allowed _ j entry, (column ⟨i, hi⟩ j).trans source⟩⟩
  have certain (on : bit (p.sure x) i) : bit y i := Classical.byContradiction fun off => by
    simp only [sure, bit_and, Bool.and_eq_true] at on
    have hi := lt_of_testBit (valid.small_of_subset (x := x) fun _ => id) on.1
    refine absurd (Demands.unmet_sound (i := ⟨i, hi⟩) fits met (fun j entry => ?_) on.2) (by simp)
    rw [Entries.has_without, allowed _ j entry, column]
    have := (image ⟨i, hi⟩).2
    grind
  simp only [free, bit_or, bit_and, bit_and_not]
  grind

/-- If the prediction parts no twins, the other sorted answers stand for all others. -/
theorem Valid.cover {prediction : Word} (valid : p.Valid n (x.toNat :: past))
    (areTwins : Twins n twins.toNat (x.toNat :: past)) (alone : partsNoTwins twins prediction)
    (lost : ∀ chosen, chosen &&& p.free x = chosen → isSorted twins (p.sure x ||| chosen) →
      p.sure x ||| chosen ≠ prediction →
      LostAfter n (p.sure x ||| chosen).toNat (x.toNat :: past) rounds need) :
    ∀ y, y ≠ numbered n prediction.toNat →
      Lost ((following (threshold n) (numbered n) (x.toNat :: past)).after (numbered n x.toNat) y) y
        rounds need := by
  refine lost_of_sorted_answers areTwins (fun i twin => ?_)
    fun y small sorted wrong T inTime wins => ?_
  · have := congrArg (bit · i) (beq_iff_eq.1 alone)
    simp only [bit_and, bit_xor, bit_zero, bit_shiftLeft_one ⟨(areTwins i twin).1.1, bit_lt twin⟩]
      at this
    simpa [bit, twin] using this
  · obtain ⟨y, rfl⟩ := exists_word valid.fits small
    obtain ⟨f, hf⟩ := wins.nonempty
    have := lost (y &&& p.free x) (by rw [UInt64.and_assoc, UInt64.and_self])
    rw [valid.answer small hf] at this
    exact this (isSorted_of_sorted areTwins sorted) (fun same => wrong (same ▸ rfl)) T inTime wins

end Position

end Checker
