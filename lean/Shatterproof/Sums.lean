import Shatterproof.IntegerTest

/-! # Facts about the sums, binomials and factorials of the integer test -/

namespace Shatterproof

variable {f g : Nat → Nat} {k : Nat}

theorem sumBelow_le (h : ∀ i < k, f i ≤ g i) : sumBelow k f ≤ sumBelow k g := by
  induction k with
  | zero => exact Nat.le_refl _
  | succ k ih => exact Nat.add_le_add (ih fun i hi => h i (by omega)) (h k (by omega))

theorem sumBelow_const (a : Nat) : sumBelow k (fun _ => a) = k * a := by
  induction k <;> simp [sumBelow, Nat.succ_mul, *]

theorem mul_sumBelow (a : Nat) : a * sumBelow k f = sumBelow k fun i => a * f i := by
  induction k <;> simp [sumBelow, Nat.mul_add, *]

theorem sum_flatMap_range {α : Type} (parts : Nat → List α) (weight : α → Nat) :
    (((List.range k).flatMap parts).map weight).sum =
      sumBelow k fun i => ((parts i).map weight).sum := by
  induction k <;> simp [sumBelow, List.range_succ, *]

/-- A sum whose terms at least halve is at most twice its first. -/
theorem sum_halving (c M : Nat) :
    sumBelow (M + 1) (fun r => 2 ^ (c * r + (c + 1) * (M - r))) ≤ 2 * 2 ^ ((c + 1) * M) := by
  have partialSum (k) (hk : k ≤ M) : sumBelow (k + 1) (fun r => 2 ^ (c * r + (c + 1) * (M - r))) +
      2 ^ (c * k + (c + 1) * (M - k)) = 2 * 2 ^ ((c + 1) * M) := by
    induction k with
    | zero => simp [sumBelow, Nat.two_mul]
    | succ k ih =>
      have : c * k + (c + 1) * (M - k) = c * (k + 1) + (c + 1) * (M - (k + 1)) + 1 := by
        rw [show M - k = M - (k + 1) + 1 by omega, Nat.mul_succ, Nat.mul_succ]; omega
      rw [← ih (by omega), this, Nat.two_pow_succ, sumBelow, Nat.add_assoc]
  exact Nat.le.intro (partialSum M (Nat.le_refl M))

theorem sum_binomial_zero (c : Nat) : sumBelow (c + 1) (binomial 0) = 1 := by
  induction c with
  | zero => rfl
  | succ c ih => rw [sumBelow, ih]; rfl

theorem sum_binomial_succ (d c : Nat) : sumBelow (c + 1) (binomial (d + 1)) =
    sumBelow (c + 1) (binomial d) + sumBelow c (binomial d) := by
  induction c with
  | zero => simp [sumBelow, binomial]
  | succ c ih => rw [sumBelow, ih]; simp only [sumBelow, binomial]; omega

theorem sum_binomial_le (d c : Nat) : sumBelow (c + 1) (binomial d) ≤ (d + 1) ^ c := by
  induction d generalizing c with
  | zero => simp [sum_binomial_zero]
  | succ d ih =>
    cases c with
    | zero => simp [sumBelow, binomial]
    | succ c =>
      rw [sum_binomial_succ]
      calc _ ≤ (d + 1) ^ c * (d + 1 + 1) := Nat.add_le_add (ih (c + 1)) (ih c)
        _ ≤ _ := Nat.mul_le_mul_right _ (Nat.pow_le_pow_left (Nat.le_succ _) c)

theorem factorial_le {n N : Nat} (h : n ≤ N) : factorial n ≤ N ^ n := by
  induction n with
  | zero => exact Nat.le_refl 1
  | succ n ih => exact Nat.pow_succ' ▸ Nat.mul_le_mul h (ih (by omega))

/-- `binomial` by a recurrence that the kernel evaluates in linear time. -/
def quickBinomial (d : Nat) : Nat → Nat
  | 0 => 1
  | j + 1 => (d - j) * quickBinomial d j / (j + 1)

theorem binomial_eq_quick : binomial = quickBinomial := by
  have ratio (d j) : (j + 1) * binomial d (j + 1) + j * binomial d j = d * binomial d j := by
    induction d generalizing j with
    | zero => cases j <;> simp [binomial]
    | succ d ih =>
      cases j with
      | zero => have := ih 0; simp_all [binomial]; omega
      | succ j =>
        have first := ih j
        have second := ih (j + 1)
        simp only [binomial, Nat.mul_add, Nat.add_mul] at first second ⊢
        omega
  funext d j
  induction j with
  | zero => simp [binomial, quickBinomial]
  | succ j ih =>
    rw [quickBinomial, ← ih, Nat.sub_mul, ← ratio, Nat.add_sub_cancel,
      Nat.mul_div_cancel_left _ (Nat.succ_pos j)]

end Shatterproof
