/-!
# Cycles with one token each

Cycles of the given lengths lie side by side on the nodes 0, 1, 2, ... If the lengths are coprime,
the tokens tell the time modulo their product.
-/

namespace Shatterproof.Cycles

/-- Node `j` holds a token at time `t`. -/
def Lit : (lengths : List Nat) → (t j : Nat) → Prop
  | [], _, _ => False
  | l :: rest, t, j => if j < l then j = t % l else Lit rest t (j - l)

/-- The node that `j` reads. -/
def source : (lengths : List Nat) → (j : Nat) → Nat
  | [], _ => 0
  | l :: rest, j => if j < l then (if j = 0 then l - 1 else j - 1) else l + source rest (j - l)

variable {lengths : List Nat} {t u j : Nat}

theorem Lit.lt (h : Lit lengths t j) : j < lengths.sum := by
  induction lengths generalizing j <;> grind [Lit]

theorem source_lt (h : j < lengths.sum) : source lengths j < lengths.sum := by
  induction lengths generalizing j <;> grind [source]

theorem lit_succ : Lit lengths (t + 1) j ↔ Lit lengths t (source lengths j) := by
  induction lengths generalizing j with
  | nil => rfl
  | cons l rest ih =>
    by_cases h : j < l
    · have := Nat.mod_lt t (show 0 < l by omega)
      have : (t + 1) % l = if t % l + 1 = l then 0 else t % l + 1 := by
        rw [← Nat.mod_add_mod]
        split
        · simp [*]
        · exact Nat.mod_eq_of_lt (by omega)
      simp only [Lit, source, if_pos h]
      generalize t % l = r, (t + 1) % l = r' at *
      grind
    · simp [Lit, source, h, ih, Nat.not_lt.2 (Nat.le_add_right ..)]

/-- The uniqueness half of the Chinese remainder theorem. -/
theorem mod_mul_eq_iff {a b : Nat} (coprime : a.Coprime b) :
    t % (a * b) = u % (a * b) ↔ t % a = u % a ∧ t % b = u % b := by
  have divides {t u : Nat} (m) (h : t ≤ u) : t % m = u % m ↔ m ∣ u - t := by
    constructor
    · exact fun e => Nat.dvd_of_mod_eq_zero (Nat.sub_mod_eq_zero_of_mod_eq e.symm)
    · rintro ⟨k, e⟩
      rw [show u = t + m * k by omega, Nat.add_mul_mod_self_left]
  have both (k) : a * b ∣ k ↔ a ∣ k ∧ b ∣ k :=
    ⟨fun h => ⟨Nat.dvd_trans (Nat.dvd_mul_right ..) h, Nat.dvd_trans (Nat.dvd_mul_left ..) h⟩,
      fun h => coprime.mul_dvd_of_dvd_of_dvd h.1 h.2⟩
  rcases Nat.le_total t u with h | h
  · simp only [divides _ h, both]
  · simp only [eq_comm (a := t % _), divides _ h, both]

theorem coprime_prod {a : Nat} (h : ∀ l ∈ lengths, a.Coprime l) : a.Coprime lengths.prod := by
  induction lengths with
  | nil => exact Nat.coprime_one_right a
  | cons l rest ih => exact (h l (by simp)).mul_right (ih fun l hl => h l (by simp [hl]))

theorem lit_subset_iff (positive : ∀ l ∈ lengths, 0 < l) (coprime : lengths.Pairwise Nat.Coprime) :
    (∀ j, Lit lengths t j → Lit lengths u j) ↔ t % lengths.prod = u % lengths.prod := by
  induction lengths with
  | nil => simp [Lit, Nat.mod_one]
  | cons l rest ih =>
    rw [List.pairwise_cons] at coprime
    rw [List.prod_cons, mod_mul_eq_iff (coprime_prod coprime.1),
      ← ih (fun l hl => positive l (by simp [hl])) coprime.2]
    constructor
    · refine fun h => ⟨?_, fun j => ?_⟩
      · simpa [Lit, Nat.mod_lt t (positive l (by simp))] using h (t % l)
      · simpa [Lit, Nat.not_lt.2 (Nat.le_add_right ..)] using h (l + j)
    · rintro ⟨first, others⟩ j
      simp only [Lit, first]
      split
      · exact id
      · exact others _

end Shatterproof.Cycles
