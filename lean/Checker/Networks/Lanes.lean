import Checker.Networks.Words

/-! # The bits and the lanes of a word -/

namespace Checker

variable {a b x : Word} {i k : Nat}

def bit (w : Word) (i : Nat) : Bool := w.toNat.testBit i

@[simp] theorem bit_zero : bit 0 i = false := by simp [bit]
@[simp] theorem bit_and : bit (a &&& b) i = (bit a i && bit b i) := by simp [bit]
@[simp] theorem bit_or : bit (a ||| b) i = (bit a i || bit b i) := by simp [bit]
@[simp] theorem bit_xor : bit (a ^^^ b) i = (bit a i ^^ bit b i) := by simp [bit]

theorem bit_lt (h : bit a i) : i < 64 := BitVec.lt_of_getLsbD (x := a.toBitVec) h

@[simp] theorem bit_and_not : (bit a i && bit (~~~b) i) = (bit a i && !bit b i) := by
  have : bit (~~~b) i = (decide (i < 64) && !bit b i) := BitVec.getLsbD_not (x := b.toBitVec)
  have := @bit_lt a i
  grind

theorem bit_shiftRight : bit (a >>> b) i = bit a (b.toNat % 64 + i) := by simp [bit]

theorem bit_shiftLeft_one (h : 0 < i ∧ i < 64) : bit (a <<< 1) i = bit a (i - 1) := by
  simp only [bit, UInt64.toNat_shiftLeft, Nat.testBit_mod_two_pow, Nat.testBit_shiftLeft]
  simp [h.2, Nat.succ_le_of_lt h.1]

theorem eq_of_bits (h : ∀ i, bit a i = bit b i) : a = b :=
  UInt64.toNat_inj.1 (Nat.eq_of_testBit_eq h)

def lane (w : Word) (k : Nat) : Nat := w.toNat / 2 ^ (16 * k) % 2 ^ 16

theorem testBit_lane : (lane a k).testBit i = (decide (i < 16) && bit a (16 * k + i)) := by
  simp only [lane, bit, Nat.testBit_mod_two_pow, Nat.testBit_div_two_pow, Nat.add_comm]

theorem lane_and : lane (a &&& b) k = lane a k &&& lane b k :=
  Nat.eq_of_testBit_eq fun i => by simp [testBit_lane]; grind

theorem lane_or : lane (a ||| b) k = lane a k ||| lane b k :=
  Nat.eq_of_testBit_eq fun i => by simp [testBit_lane]; grind

theorem lane_xor : lane (a ^^^ b) k = lane a k ^^^ lane b k :=
  Nat.eq_of_testBit_eq fun i => by simp [testBit_lane]; grind

theorem forall_lanes {p : Nat → Prop} : (∀ k < 4, p k) ↔ p 0 ∧ p 1 ∧ p 2 ∧ p 3 := by
  simp [Nat.forall_lt_succ_right, and_assoc]

theorem toNat_eq_lanes (a : Word) :
    a.toNat = lane a 0 + 2 ^ 16 * lane a 1 + 2 ^ 32 * lane a 2 + 2 ^ 48 * lane a 3 := by
  have := a.toNat_lt
  simp only [lane]
  omega

theorem lane_lt (a : Word) : ∀ k < 4, lane a k < 2 ^ 16 := fun _ _ => Nat.mod_lt _ (by decide)

/-- The way to compute the lanes of a sum or product: name them, and check the total. -/
theorem lanes_eq {f : Nat → Nat} (small : ∀ k < 4, f k < 2 ^ 16)
    (total : a.toNat = (f 0 + 2 ^ 16 * f 1 + 2 ^ 32 * f 2 + 2 ^ 48 * f 3) % 2 ^ 64) :
    ∀ k < 4, lane a k = f k := by
  have := toNat_eq_lanes a
  have := lane_lt a
  simp only [forall_lanes] at *
  rw [Nat.mod_eq_of_lt (by omega)] at total
  omega

theorem lane_spread (small : x.toNat < 2 ^ 16) : ∀ k < 4, lane (spread x) k = x.toNat :=
  lanes_eq (fun _ _ => small) (by rw [spread, UInt64.toNat_mul]; congr 1; simp; omega)

theorem lane_cellsOf (small : x.toNat ≤ maxNodes) :
    ∀ k < 4, lane (cellsOf x) k = (k + 1) * x.toNat :=
  lanes_eq (by simp only [forall_lanes, maxNodes] at *; omega)
    (by rw [cellsOf, UInt64.toNat_mul]; congr 1; simp; omega)

theorem lane_add (small : ∀ k < 4, lane a k + lane b k < 2 ^ 16) :
    ∀ k < 4, lane (a + b) k = lane a k + lane b k :=
  lanes_eq small (by rw [UInt64.toNat_add, toNat_eq_lanes a, toNat_eq_lanes b]; congr 1; omega)

theorem lane_shift_add (small : x.toNat < 2 ^ 16) :
    ∀ k < 4, lane (a <<< 16 + x) k = if k = 0 then x.toNat else lane a (k - 1) := by
  have := lane_lt a
  refine lanes_eq (by grind) ?_
  have := toNat_eq_lanes a
  simp [Nat.shiftLeft_eq]
  omega

theorem lane_shift : ∀ k < 4, lane (a <<< 16) k = if k = 0 then 0 else lane a (k - 1) := by
  simpa only [UInt64.add_zero, UInt64.toNat_zero] using lane_shift_add (a := a) (x := 0) (by decide)

theorem toNat_shift_48 : (a >>> 48).toNat = lane a 3 := by
  have := a.toNat_lt
  simp [lane, Nat.shiftRight_eq_div_pow]
  omega

theorem top_atLeast (smallA : ∀ k < 4, lane a k < 2 ^ 15) (smallB : ∀ k < 4, lane b k < 2 ^ 15)
    (hk : k < 4) : (lane (atLeast a b) k).testBit 15 = decide (lane b k ≤ lane a k) := by
  have lanes : ∀ k < 4, lane (atLeast a b) k = lane a k + 2 ^ 15 - lane b k := by
    refine lanes_eq (by grind) ?_
    have := toNat_eq_lanes a
    have := toNat_eq_lanes b
    simp only [forall_lanes] at smallA smallB
    simp [atLeast, tops, UInt64.toNat_sub]
    omega
  have := smallA k hk
  have := smallB k hk
  rw [lanes k hk, Nat.testBit_eq_decide_div_mod_eq, decide_eq_decide]
  omega

theorem exists_top_clear (h : a &&& tops ≠ tops) : ∃ k < 4, ¬ (lane a k).testBit 15 := by
  refine Classical.byContradiction fun all => h (eq_of_bits fun i => ?_)
  have place : ∀ i < 64, bit tops i → i % 16 = 15 := by decide
  have : bit tops i → bit a i := fun top => by
    have small := bit_lt top
    have := place i small top
    have set : (lane a (i / 16)).testBit 15 := by grind
    rw [testBit_lane, show 16 * (i / 16) + 15 = i by omega] at set
    exact set
  simpa using this

theorem bit_spread (small : x.toNat < 2 ^ 16) (hk : k < 4) (hi : i < 16) :
    bit (spread x) (16 * k + i) = bit x i := by
  have := congrArg (·.testBit i) (lane_spread small k hk)
  simpa [testBit_lane, hi, bit] using this

theorem bit_fullLanes (hk : k < 4) (hi : i < 16) : bit (fullLanes x) (16 * k + i) = bit x k := by
  have all : ∀ v < 16, ∀ k < 4, ∀ i < 16,
      bit (fullLanes (.ofNat v)) (16 * k + i) = bit (.ofNat v) k ∧ bit 15 k := by decide +kernel
  have := all (x &&& 15).toNat (Nat.lt_succ_of_le Nat.and_le_right) k hk i hi
  simp only [UInt64.ofNat_toNat, fullLanes, UInt64.and_assoc, UInt64.and_self, bit_and] at this
  simp [fullLanes, this]

/-- Counting down within `free` misses none of its subsets. -/
theorem le_next_subset {free chosen subset : Nat} (hc : chosen &&& free = chosen)
    (hs : subset &&& free = subset) (less : subset < chosen) : subset ≤ (chosen - 1) &&& free := by
  induction chosen using Nat.strongRecOn generalizing free subset with | _ chosen ih
  have halves (a : Nat) : (a &&& free) / 2 = a / 2 &&& free / 2 ∧
      ((a &&& free) % 2 = 1 ↔ a % 2 = 1 ∧ free % 2 = 1) := ⟨Nat.and_div_two, Nat.and_mod_two_eq_one⟩
  have c := halves chosen
  have s := halves subset
  have next := halves (chosen - 1)
  rw [hc] at c
  rw [hs] at s
  by_cases odd : chosen % 2 = 1
  · rw [show (chosen - 1) / 2 = chosen / 2 by omega] at next
    omega
  · have := ih (chosen / 2) (by omega) c.1.symm s.1.symm (by omega)
    rw [show (chosen - 1) / 2 = chosen / 2 - 1 by omega] at next
    omega

end Checker
