import Shatterproof.Experts
import Shatterproof.Signed.LowerBound

/-!
# The bounds for signed weights as functions of n

Given a/b < log₂ 3, first fix blocks long enough for a tree with more than a/b tests an entry. Then
let the periods grow like √n, so that nearly all nodes are workers.
-/

namespace Shatterproof.Signed

/-- (t + C)^a / t^a tends to 1. -/
private theorem shift_harmless {x y : Nat} (h : x < y) (a : Nat) {C t : Nat}
    (large : y * (a * C) < t) : x * (t + C) ^ a < y * t ^ a := by
  have gap (a) : (t + C) ^ a * (t + C) ≤ t ^ a * (t + C) + a * C * (t + C) ^ a := by
    induction a with
    | zero => simp
    | succ a ih =>
      have := Nat.mul_le_mul_right (t + C) ih
      have := Nat.mul_le_mul_right (C * (t + C)) (Nat.pow_le_pow_left (Nat.le_add_right t C) a)
      simp only [Nat.pow_succ]
      generalize (t + C) ^ a = p, t ^ a = q at *
      grind
  have positive : 0 < (t + C) ^ a := Nat.pow_pos (by omega)
  have := Nat.mul_le_mul_left y (gap a)
  clear gap
  generalize (t + C) ^ a = p, t ^ a = q at *
  have := Nat.mul_le_mul_right (p * (t + C)) h
  have := Nat.mul_lt_mul_of_pos_right (Nat.lt_add_right C large) positive
  refine Nat.lt_of_mul_lt_mul_right (a := t + C) ?_
  grind

/-- (y/x)^t outgrows c t^r. -/
private theorem exponential_wins {x y : Nat} (positive : 0 < x) (h : x < y) (c r : Nat) :
    ∃ t, 0 < t ∧ c * t ^ r * x ^ t ≤ y ^ t := by
  have bernoulli (s) : (x + s) * x ^ s ≤ x * y ^ s := by
    induction s with
    | zero => simp
    | succ s ih =>
      have := Nat.mul_le_mul ih h
      simp only [Nat.pow_succ]
      generalize x ^ s = p, y ^ s = q at *
      grind
  obtain ⟨s, hs⟩ : ∃ s, c * (r + 1) ^ r * x ^ (r + 1) < s := ⟨_, Nat.lt_succ_self _⟩
  refine ⟨s * (r + 1), Nat.mul_pos (by omega) (by omega),
    Nat.le_of_mul_le_mul_left (c := x ^ (r + 1)) ?_ (Nat.pow_pos positive)⟩
  calc _ = c * (r + 1) ^ r * x ^ (r + 1) * (s ^ r * x ^ (s * (r + 1))) := by
        rw [Nat.mul_pow]; ac_rfl
    _ ≤ s * (s ^ r * x ^ (s * (r + 1))) := Nat.mul_le_mul_right _ (Nat.le_of_lt hs)
    _ = (s * x ^ s) ^ (r + 1) := by rw [Nat.mul_pow, Nat.pow_mul, Nat.pow_succ s]; ac_rfl
    _ ≤ (x * y ^ s) ^ (r + 1) := Nat.pow_le_pow_left
        (Nat.le_trans (Nat.mul_le_mul_right _ (Nat.le_add_left ..)) (bernoulli s)) _
    _ = _ := by rw [Nat.mul_pow, Nat.pow_mul]

theorem exists_deep_tests {a b : Nat} (h : 2 ^ a < 3 ^ b) :
    ∃ k D, 0 < k ∧ a * k < b * D ∧ ∃ tests : Tree (Test k), Complete (vectors k) tests D := by
  have hb : 0 < b := Nat.pos_of_ne_zero fun zero => by simp [zero] at h
  obtain ⟨e, he⟩ : ∃ e, 3 ^ b * (a * 1) < e := ⟨_, Nat.lt_succ_self _⟩
  have close := shift_harmless h a he
  rw [← Nat.mul_pow] at close
  generalize hM : 3 * ((e + 1) * (e + 1)) = M
  obtain ⟨t, ht, wins⟩ := exponential_wins (Nat.pow_pos (by omega)) close
    (M * (3 * b + 1) ^ (M * M) * (2 * (e + 1))) (M * M)
  refine ⟨b * t, a * t + 1, Nat.mul_pos hb ht, by grind, exists_complete (e := e) (.refl _) ?_⟩
  simp only [enough, hM, length_vectors]
  calc _ ≤ M * ((3 * b + 1) * t) ^ (M * M) * (2 * (e + 1)) ^ (a * t + 1) :=
        Nat.mul_le_mul_right _ (Nat.mul_le_mul_left _ (Nat.pow_le_pow_left
          (by rw [Nat.succ_mul (3 * b), Nat.mul_assoc]; omega) _))
    _ = M * (3 * b + 1) ^ (M * M) * (2 * (e + 1)) * t ^ (M * M) * ((2 * (e + 1)) ^ a) ^ t := by
        rw [Nat.mul_pow _ t, Nat.pow_succ, Nat.pow_mul _ a]; ac_rfl
    _ ≤ _ := wins
    _ = 3 ^ (b * t) * e ^ (a * t) := by rw [Nat.mul_pow, Nat.pow_mul, Nat.pow_mul]
    _ ≤ _ := Nat.mul_le_mul_left _ (Nat.pow_le_pow_right (by omega) (Nat.le_succ _))

private theorem coprime_periods {c c' t : Nat} (h : c ≤ c') (divides : c' - c ∣ t) :
    Nat.Coprime (c * t + 1) (c' * t + 1) := by
  obtain ⟨e, rfl⟩ := Nat.le.dest h
  have base : Nat.Coprime (c * t + 1) t := by simp [Nat.Coprime]
  rw [Nat.add_sub_cancel_left] at divides
  rw [Nat.Coprime, show (c + e) * t + 1 = c * t + 1 + e * t by grind, Nat.gcd_self_add_right]
  exact (base.coprime_dvd_right divides).mul_right base

private theorem dvd_factorial {d n : Nat} (positive : 0 < d) (h : d ≤ n) : d ∣ factorial n := by
  induction h with
  | refl => cases d with | zero => contradiction | succ d => exact Nat.dvd_mul_right ..
  | step _ ih => exact Nat.dvd_trans ih (Nat.dvd_mul_left ..)

/-- The periods t + 1, 6kt + 1, 2t + 1 and 3t + 1 give about 6kt² rows and as many columns. -/
private theorem atLeast_of_tests {k D t n : Nat} {tests : Tree (Test k)} (hk : 0 < k)
    (complete : Complete (vectors k) tests D) (divides : factorial (6 * k) ∣ t)
    (fits : 6 * k * (t + (4 * k * (stations D).length + 1)) ^ 2 ≤ n) :
    Game.AtLeast { members := signedThreshold n } (36 * k * t ^ 4 * D) := by
  have coprime {c c' : Nat} (h : c < c' := by omega) (h' : c' ≤ 6 * k := by omega) :=
    coprime_periods (Nat.le_of_lt h) (Nat.dvd_trans (dvd_factorial (by omega) (by omega)) divides)
  let factor : Fin 4 → Nat := fun | 0 => 1 | 1 => 6 * k | 2 => 2 | 3 => 3
  let M : Machine := ⟨k, D, tests, fun l => factor l * t + 1, hk, fun _ => Nat.succ_pos _⟩
  have period (l) : M.period l ≤ factor l * (t + 1) :=
    Nat.add_le_add_left (show 1 ≤ factor l by grind) _
  refine (M.atLeast (m := 6 * k * (t + 1) ^ 2) (longest := 6 * k * (t + 1)) complete ?_ ?_ ?_
    (fun l => Nat.le_trans (period l) (Nat.mul_le_mul_right _ (by grind)))
    (Nat.le_trans ?_ fits)).mono (Nat.mul_le_mul_right _ ?_)
  · simp only [M, factor, List.pairwise_cons, List.forall_mem_cons, List.not_mem_nil, false_implies,
      implies_true, List.Pairwise.nil, and_true]
    exact ⟨⟨coprime, coprime, coprime⟩, ⟨.symm coprime, .symm coprime⟩, coprime⟩
  · exact Nat.le_trans (Nat.mul_le_mul (period 0) (period 1)) (by simp only [factor]; grind)
  · exact Nat.le_trans (Nat.mul_le_mul_right _ (Nat.mul_le_mul (period 2) (period 3)))
      (by simp only [M, factor]; grind)
  · simp only [M]; grind
  · have least (l) : factor l * t ≤ M.period l := Nat.le_succ _
    refine Nat.le_trans ?_ (Nat.mul_le_mul (least 0) (Nat.mul_le_mul (least 1)
      (Nat.mul_le_mul (least 2) (Nat.mul_le_mul_right 1 (least 3)))))
    simp only [factor]; grind

theorem lower_log_three {a b : Nat} (h : 2 ^ a < 3 ^ b) : ∃ N, ∀ n ≥ N, ∃ d,
    a * (n * n) ≤ b * d ∧ Game.AtLeast { members := signedThreshold n } d := by
  obtain ⟨k, D, hk, deep, tests, complete⟩ := exists_deep_tests h
  have construct {t n} := atLeast_of_tests (t := t) (n := n) hk complete
  have hg : 0 < factorial (6 * k) := by generalize 6 * k = n; induction n <;> simp [factorial, *]
  generalize 4 * k * (stations D).length + 1 = C, factorial (6 * k) = g at construct hg
  generalize least : b * D * (4 * (g + C)) = t₀
  refine ⟨6 * k * (t₀ + (g + C)) ^ 2, fun n large => ?_⟩
  -- Take the largest multiple t of g that fits.
  have below := (Nat.le_div_iff_mul_le (by omega)).1 (Nat.sqrt_le (n / (6 * k)))
  have above := (Nat.div_lt_iff_lt_mul (by omega)).1 (Nat.lt_succ_sqrt (n / (6 * k)))
  generalize (n / (6 * k)).sqrt = root at below above
  rw [Nat.mul_comm, ← Nat.pow_two] at below above
  have big : t₀ + (g + C) < root + 1 := (Nat.pow_lt_pow_iff_left (by decide : 2 ≠ 0)).1
    (Nat.lt_of_mul_lt_mul_left (Nat.lt_of_le_of_lt large above))
  obtain ⟨t, divides, low, high⟩ : ∃ t, g ∣ t ∧ t + C ≤ root ∧ root + 1 ≤ t + (g + C) :=
    ⟨g * ((root - C) / g), Nat.dvd_mul_right .., by
      have := Nat.div_add_mod (root - C) g; have := Nat.mod_lt (root - C) hg; omega⟩
  have size {x y} (h : x ≤ y) := Nat.mul_le_mul_left (6 * k) (Nat.pow_le_pow_left h 2)
  refine ⟨_, ?_, construct divides (Nat.le_trans (size low) below)⟩
  have close := Nat.le_of_lt (shift_harmless deep 4 (C := g + C) (t := t) (by omega))
  have small := Nat.le_trans (Nat.le_of_lt above) (size high)
  generalize t + (g + C) = z at close small
  calc _ ≤ _ := Nat.mul_le_mul_left a (Nat.mul_le_mul small small)
    _ = 36 * k * (a * k * z ^ 4) := by grind
    _ ≤ _ := Nat.mul_le_mul_left _ close
    _ = _ := by ac_rfl

theorem two_pow_le_matrices {n T d : Nat} {x : State n} (h : Wins (signedThreshold n) x T d) :
    2 ^ d ≤ 3 ^ (n * n) := by
  let member (rows : List (List Int)) (x : State n) : State n := fun i =>
    ((List.finRange n).map fun j => (rows.getD i []).getD j.val 0 * ((x j).toNat : Int)).sum > 0
  have := h.two_pow_le_length ((words (words [-1, 0, 1] n) n).map member)
    fun _ ⟨W, small, e⟩ => by
      have listed := map_mem_words (fun i => map_mem_words (letters := [-1, 0, 1]) (f := W i)
        (fun j => by have := small i j; simp; omega) (List.finRange n)) (List.finRange n)
      rw [List.length_finRange] at listed
      exact List.mem_map.2 ⟨_, listed, by simp [member, e]⟩
  simpa [length_words, Nat.pow_mul] using this

end Shatterproof.Signed
