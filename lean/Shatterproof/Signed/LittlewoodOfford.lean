/-!
# Few subsets have any one sum

A weak form of the Littlewood-Offord bound, by Kleitman's induction: one more entry that is not 0
turns `j` target sums into `j + 1` for half of the subsets and `j - 1` for the other half.
-/

namespace Shatterproof.Signed

/-- All subsets of 0, ..., k - 1. -/
def subsets : (k : Nat) → List (List Nat)
  | 0 => [[]]
  | k + 1 => (subsets k).map (·.map (· + 1)) ++ (subsets k).map (0 :: ·.map (· + 1))

def total (S : List Nat) (w : Nat → Int) : Int := (S.map w).sum

/-- How many of the first `k` entries are not 0. -/
def support : (k : Nat) → (Nat → Int) → Nat
  | 0, _ => 0
  | k + 1, w => support k (fun j => w (j + 1)) + if w 0 = 0 then 0 else 1

/-- How many subsets have the sum `a`. -/
def hits (k : Nat) (w : Nat → Int) (a : Int) : Nat := (subsets k).countP (total · w = a)

theorem length_subsets (k : Nat) : (subsets k).length = 2 ^ k := by
  induction k <;> simp [subsets, Nat.two_pow_succ, *]

theorem of_mem_subsets {k : Nat} {S : List Nat} (h : S ∈ subsets k) : S.Sublist (List.range k) := by
  induction k generalizing S with
  | zero => simpa [subsets] using h
  | succ k ih =>
    simp only [subsets, List.mem_append, List.mem_map] at h
    rw [List.range_succ_eq_map]
    rcases h with ⟨S, h, rfl⟩ | ⟨S, h, rfl⟩
    · exact ((ih h).map _).cons _
    · exact ((ih h).map _).cons_cons _

private theorem sum_hits_succ (k : Nat) (w : Nat → Int) (A : List Int) :
    (A.map (hits (k + 1) w)).sum = (A.map (hits k fun j => w (j + 1))).sum +
      ((A.map (· - w 0)).map (hits k fun j => w (j + 1))).sum := by
  have one (a) : hits (k + 1) w a =
      hits k (fun j => w (j + 1)) a + hits k (fun j => w (j + 1)) (a - w 0) := by
    have (s : Int) : w 0 + s = a ↔ s = a - w 0 := by omega
    simp [hits, subsets, total, Function.comp_def, this]
    rfl
  induction A with
  | nil => rfl
  | cons a A ih => simp only [List.map_cons, List.sum_cons, ih, one]; omega

private theorem nodup_shift {A : List Int} (h : A.Nodup) (c : Int) : (A.map (· - c)).Nodup :=
  List.Pairwise.map _ (by omega) h

private theorem sum_hits_le (k : Nat) (w : Nat → Int) {A : List Int} (h : A.Nodup) :
    (A.map (hits k w)).sum ≤ 2 ^ k := by
  induction k generalizing w A with
  | zero =>
    have : (A.map (hits 0 w)).sum = A.count 0 := by
      clear h
      induction A <;> grind [hits, subsets, total]
    exact this ▸ List.nodup_iff_count.1 h 0
  | succ k ih =>
    rw [sum_hits_succ, Nat.two_pow_succ]
    exact Nat.add_le_add (ih _ h) (ih _ (nodup_shift h _))

private theorem exists_edge {A : List Int} (h : A ≠ []) {c : Int} (hc : c ≠ 0) :
    ∃ a ∈ A, a - c ∉ A := by
  rcases Int.lt_or_gt_of_ne hc with _ | _
  · exact ⟨A.max h, List.max_mem h, fun m => by have := List.le_max_of_mem m; omega⟩
  · exact ⟨A.min h, List.min_mem h, fun m => by have := List.min_le_of_mem m; omega⟩

/-- With `r` entries that are not 0, a share of at most j/M + j(M - j)/r has one of `j` sums. -/
private theorem sum_hits_small (M k : Nat) (w : Nat → Int) {A : List Int} {r j e : Nat}
    (nodup : A.Nodup) (length : A.length = j) (split : j + e = M) (hr : r ≤ support k w) :
    r * M * (A.map (hits k w)).sum ≤ 2 ^ k * (r * j + M * (j * e)) := by
  induction k generalizing w A r j e with
  | zero => simp [Nat.le_zero.1 hr]
  | succ k ih =>
    by_cases plain : r ≤ j * e ∨ e = 0
    · rw [Nat.mul_comm]
      refine Nat.mul_le_mul (sum_hits_le _ _ nodup) ?_
      rcases plain with h | h
      · have := Nat.mul_le_mul_left M h; grind
      · grind
    rw [sum_hits_succ, Nat.two_pow_succ]
    by_cases zero : w 0 = 0
    · have hr : r ≤ support k fun j => w (j + 1) := by simpa [support, zero] using hr
      rw [Nat.mul_add, Nat.add_mul]
      exact Nat.add_le_add (ih _ nodup length split hr)
        (ih _ (nodup_shift nodup _) (by simpa) split hr)
    obtain _ | j := j
    · simp [List.length_eq_zero_iff.1 length]
    obtain ⟨e, rfl⟩ : ∃ e', e = e' + 1 := ⟨e - 1, by omega⟩
    obtain ⟨r, rfl⟩ : ∃ r', r = r' + 1 := ⟨r - 1, by omega⟩
    have hr : r ≤ support k fun j => w (j + 1) := by simpa [support, zero] using hr
    obtain ⟨a, ha, new⟩ := exists_edge (A := A) (by grind) zero
    have more := ih _ (j := j + 2) (e := e) (List.nodup_cons.2 ⟨new, nodup⟩)
      (by simpa) (by omega) hr
    have fewer := ih _ (j := j) (e := e + 2) (nodup_shift (nodup.erase a) (w 0))
      (by simp [ha, length]) (by omega) hr
    rw [(((List.perm_cons_erase ha).map _).map _).sum_nat]
    simp only [List.map_cons, List.sum_cons] at more ⊢
    obtain ⟨slack, late⟩ := Nat.le.dest (show (j + 1) * (e + 1) ≤ r by omega)
    have positive : 0 < r := late ▸ Nat.add_pos_left (by simp) slack
    refine Nat.le_of_mul_le_mul_left ?_ positive
    have both := Nat.mul_le_mul_left (r + 1) (Nat.add_le_add more fewer)
    refine Nat.le_trans (Nat.le_trans (Nat.le_of_eq ?_) both)
      (Nat.le.intro (k := 2 * 2 ^ k * M * (slack + 1)) ?_)
    · clear ih both more fewer; grind
    · clear ih both more fewer; subst late; generalize 2 ^ k = all; grind

theorem hits_le (k : Nat) (w : Nat → Int) (a : Int) : hits k w a ≤ 2 ^ k :=
  length_subsets k ▸ List.countP_le_length

theorem littlewood_offord {M k : Nat} {w : Nat → Int} (h : M * M ≤ support k w) (a : Int) :
    M * hits k w a ≤ 2 * 2 ^ k := by
  obtain _ | M := M
  · simp
  have := sum_hits_small (M + 1) k w (A := [a]) (j := 1) (e := M) (by simp) rfl (by omega) h
  simp only [List.map_cons, List.map_nil, List.sum_cons, List.sum_nil] at this
  refine Nat.le_of_mul_le_mul_left (c := (M + 1) * (M + 1)) ?_ (by simp)
  generalize 2 ^ k = all at this ⊢
  grind

end Shatterproof.Signed
