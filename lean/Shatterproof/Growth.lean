import Shatterproof.Counter
import Shatterproof.UpperBound

/-! # The two bounds as functions of n -/

namespace Shatterproof

variable {n d : Nat}

theorem Game.AtLeast.unlimited {X : Type} {G : Game X} (h : G.AtLeast d) :
    Game.AtLeast { members := G.members } d :=
  let ⟨tree, T, _, rest⟩ := h
  ⟨tree, T, by simp [Game.Allows], rest⟩

/-- One selector cycle of length p = ⌊(n - 1)/4⌋, and 2p + 1 data nodes. -/
theorem one_selector_cycle (h : 5 ≤ n) : ∃ d, (n - 2) * (n - 4) ≤ 8 * d ∧
    ∀ T, Game.AtLeast { members := threshold n, horizon := some T } (min T d) := by
  obtain ⟨p, low, high⟩ : ∃ p, 4 * p + 1 ≤ n ∧ n ≤ 4 * p + 4 := ⟨(n - 1) / 4, by omega⟩
  let c : Counter := ⟨2 * p + 1, [p], by simp; omega, by simp [Nat.Coprime]⟩
  refine ⟨_, ?_, c.atLeast_horizon (by simp [c, Counter.size, Counter.P]; omega)⟩
  calc (n - 2) * (n - 4) ≤ (4 * p + 2) * (4 * p) := Nat.mul_le_mul (by omega) (by omega)
    _ = _ := by simp [c, Counter.P]; grind

/-- Selector cycles of lengths a and a + 1, with P = a(a + 1) outputs and P + 1 data nodes. -/
theorem two_selector_cycles {a : Nat} (positive : 0 < a) (fits : 2 * ((a + 1) * (a + 1)) ≤ n) :
    Game.AtLeast { members := threshold n } ((a * (a + 1) + 1) * (a * (a + 1))) :=
  Counter.atLeast ⟨a * (a + 1) + 1, [a, a + 1], by simpa, by simp [Nat.Coprime]⟩
    (by simp [Counter.size]; grind) (by simp [Counter.P])

theorem lower_quarter {k : Nat} (large : 2 * ((8 * k + 2) * (8 * k + 2)) ≤ n) :
    ∃ d, k * (n * n) ≤ 4 * k * d + n * n ∧ Game.AtLeast { members := threshold n } d := by
  have below := Nat.sqrt_le (n / 2)
  have above := Nat.lt_succ_sqrt (n / 2)
  have big : 8 * k + 2 < (n / 2).sqrt.succ := Nat.mul_self_lt_mul_self_iff.1 (by omega)
  obtain ⟨a, root⟩ : ∃ a, (n / 2).sqrt = a + 1 := ⟨(n / 2).sqrt - 1, by omega⟩
  simp only [root, Nat.succ_eq_add_one] at below above big
  refine ⟨_, ?_, two_selector_cycles (a := a) (by omega) (by omega)⟩
  have square : (a + 1) * (a + 1) = a * (a + 1) + (a + 1) := Nat.succ_mul ..
  have nextSquare : (a + 1 + 1) * (a + 1 + 1) = a * (a + 1) + 3 * a + 4 := by grind
  generalize a * (a + 1) = P at square nextSquare ⊢
  -- The selectors and the idle nodes are a small share of all.
  obtain ⟨spare, total⟩ : ∃ spare, n = 2 * P + spare := ⟨n - 2 * P, by omega⟩
  have few : 2 * (k * spare) ≤ n := by
    have := Nat.mul_le_mul (show 8 * k ≤ a + 1 by omega) (show spare ≤ 8 * (a + 1) by omega)
    rw [Nat.mul_assoc, Nat.mul_left_comm (a + 1)] at this
    omega
  have := Nat.mul_le_mul_right n few
  have : k * (n * n) + k * (spare * spare) + 4 * k * P =
      4 * k * ((P + 1) * P) + 2 * (k * spare) * n := by rw [total]; grind
  omega

theorem descriptions_le {L : Nat} (bits : n < 2 ^ L) (positive : 0 < L) (hd : d ≤ n * n) :
    descriptions n d ≤ 2 ^ (n * n / 4 + 4 * (n + 1) * L) := by
  have term (c) (hc : c < n + 1) :
      (n - c + 1) ^ c * 2 ^ ((c + 1) * (n - c - 1)) * sumBelow (c + 1) (binomial d) ≤
        (2 ^ L) ^ n * 2 ^ (n * n / 4) * (2 ^ L * 2 ^ L) ^ n := by
    have power {a b} (h : a + 1 ≤ b) : (a + 1) ^ c ≤ b ^ n :=
      Nat.le_trans (Nat.pow_le_pow_right (Nat.succ_pos a) (by omega)) (Nat.pow_le_pow_left h n)
    refine Nat.mul_le_mul (Nat.mul_le_mul (power (by omega)) (Nat.pow_le_pow_right (by decide) ?_))
      (Nat.le_trans (sum_binomial_le d c)
        (power (Nat.lt_of_le_of_lt hd (Nat.mul_lt_mul'' bits bits))))
    have means (a b : Nat) : 4 * (a * b) ≤ (a + b) * (a + b) := by
      rcases Nat.le_total a b with h | h <;> obtain ⟨e, rfl⟩ := Nat.le.dest h <;> grind
    by_cases all : c = n
    · simp [all]
    · have := means (c + 1) (n - c - 1)
      rw [show c + 1 + (n - c - 1) = n by omega] at this
      omega
  have three : 3 ≤ (2 ^ L) ^ 3 :=
    Nat.le_trans (by decide) (Nat.pow_le_pow_left (Nat.one_lt_two_pow (by omega)) 3)
  refine Nat.le_trans (Nat.mul_le_mul (Nat.mul_le_mul three (factorial_le (Nat.le_of_lt bits)))
    (Nat.le_trans (sumBelow_const _ ▸ sumBelow_le term) (Nat.mul_le_mul_right _ bits))) ?_
  simp only [← Nat.pow_add, ← Nat.pow_mul]
  exact Nat.pow_le_pow_right (by decide) (Nat.le_of_eq (by grind))

theorem Wins.le_quarter {x : State n} {T : Nat} (h : Wins (threshold n) x T d) :
    d ≤ n * n / 4 + 4 * (n + 1) * (n.log2 + 1) :=
  (Nat.pow_le_pow_iff_right (by decide : 1 < 2)).1 (Nat.le_trans h.two_pow_le_descriptions
    (descriptions_le Nat.lt_log2_self (Nat.succ_pos _) h.le_square))

theorem log_small {k : Nat} (large : k * (4 * k) < n) : k * (n.log2 + 1) ≤ n := by
  have squares (l : Nat) : (l + 1) * (l + 1) ≤ 4 * 2 ^ l := by
    induction l with
    | zero => decide
    | succ l ih => have := @Nat.lt_two_pow_self l; rw [Nat.two_pow_succ]; grind
  have := Nat.log2_self_le (show n ≠ 0 by omega)
  have := squares n.log2
  rcases Nat.le_total (n.log2 + 1) (4 * k) with h | h
  · have := Nat.mul_le_mul_left k h
    omega
  · have := Nat.mul_le_mul_right (n.log2 + 1) h
    rw [Nat.mul_assoc] at this
    omega

theorem upper_quarter {k : Nat} (large : 32 * k * (4 * (32 * k)) < n) :
    4 * k * (n * n / 4 + 4 * (n + 1) * (n.log2 + 1)) ≤ k * (n * n) + n * n := by
  have rounding := Nat.mul_le_mul_left k (Nat.mul_div_le (n * n) 4)
  have error := Nat.mul_le_mul (log_small large) (show n + 1 ≤ 2 * n by omega)
  generalize n * n / 4 = quarter at rounding ⊢
  grind

end Shatterproof
