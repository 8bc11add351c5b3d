import Shatterproof.Adversary
import Shatterproof.Enumeration
import Shatterproof.Signed.LittlewoodOfford

/-!
# Balanced tests

In a large set of vectors most pairs differ in many places, so few pairs have the same sum on a
random subset. On some subset, then, no sum is common, and a threshold at the median splits the set
almost in half. Repeating this gives a complete tree of tests.
-/

namespace Shatterproof.Signed

/-- Asks whether the entries in `places` add up to more than `threshold`. -/
structure Test (k : Nat) where
  places : List Nat
  threshold : Int
  sublist : places.Sublist (List.range k)
  small : threshold.natAbs ≤ k

def Test.answer {k : Nat} (test : Test k) (w : Nat → Int) : Bool :=
  test.threshold < total test.places w

/-- All vectors of `k` entries -1, 0 or 1, continued by zeros. -/
def vectors : (k : Nat) → List (Nat → Int)
  | 0 => [fun _ => 0]
  | k + 1 => [-1, 0, 1].flatMap fun a => (vectors k).map fun w => fun | 0 => a | j + 1 => w j

variable {α β : Type} {k : Nat} {V : List (Nat → Int)}

theorem length_vectors (k : Nat) : (vectors k).length = 3 ^ k := by
  induction k <;> simp [vectors, *]; omega

theorem of_mem_vectors {w : Nat → Int} (h : w ∈ vectors k) (j : Nat) : (w j).natAbs ≤ 1 := by
  induction k generalizing w j with
  | zero => simp_all [vectors]
  | succ k ih =>
    obtain ⟨a, ha, h⟩ := List.mem_flatMap.1 h
    obtain ⟨w, hw, rfl⟩ := List.mem_map.1 h
    cases j with
    | zero => grind
    | succ j => exact ih hw j

theorem total_small {w : Nat → Int} (h : ∀ j, (w j).natAbs ≤ 1) {S : List Nat}
    (sublist : S.Sublist (List.range k)) : (total S w).natAbs ≤ k := by
  refine Nat.le_trans ?_ (List.length_range ▸ sublist.length_le)
  clear sublist
  induction S <;> grind [total]

private theorem few_near (k r : Nat) (v : Nat → Int) :
    (vectors k).countP (fun w => support k (fun j => w j - v j) < r) ≤ (3 * k + 1) ^ r := by
  induction k generalizing r v with
  | zero => exact Nat.le_trans List.countP_le_length (by simp [vectors])
  | succ k ih =>
    obtain _ | r := r
    · simp
    have same := ih (r + 1) fun j => v (j + 1)
    have other := ih r fun j => v (j + 1)
    have grows :
        (3 * k + 1) ^ r * (3 * k + 1) + 3 * (3 * k + 1) ^ r ≤ (3 * (k + 1) + 1) ^ (r + 1) :=
      calc _ = (3 * k + 1) ^ r * (3 * (k + 1) + 1) := by generalize (3 * k + 1) ^ r = p; grind
        _ ≤ _ := Nat.mul_le_mul_right _ (Nat.pow_le_pow_left (by omega) r)
    rw [Nat.pow_succ] at same
    simp only [vectors, List.flatMap_cons, List.flatMap_nil, List.countP_append, List.countP_map,
      Function.comp_def, support, List.countP_nil]
    by_cases a : -1 - v 0 = 0 <;> by_cases b : 0 - v 0 = 0 <;> by_cases c : 1 - v 0 = 0 <;>
      simp only [a, b, c, if_true, if_false, Nat.add_zero, Nat.add_lt_add_iff_right] <;> omega

private theorem sum_le_mul {l : List α} {f : α → Nat} {c : Nat} (h : ∀ a ∈ l, f a ≤ c) :
    (l.map f).sum ≤ l.length * c := by
  induction l <;> simp_all [Nat.succ_mul]; omega

private theorem sum_add (l : List α) (f g : α → Nat) :
    (l.map fun a => f a + g a).sum = (l.map f).sum + (l.map g).sum := by
  induction l <;> grind

private theorem sum_swap (l : List α) (l' : List β) (f : α → β → Nat) :
    (l.map fun a => (l'.map (f a)).sum).sum = (l'.map fun b => (l.map (f · b)).sum).sum := by
  induction l <;> simp [List.map_const', sum_add, *]

private theorem sum_ite (l : List α) (p : α → Prop) [DecidablePred p] (c : Nat) :
    (l.map fun a => if p a then c else 0).sum = c * l.countP (p ·) := by
  induction l <;> grind

private theorem sum_le_sum {l : List α} {f g : α → Nat} (h : ∀ a, f a ≤ g a) :
    (l.map f).sum ≤ (l.map g).sum := by
  induction l <;> grind

private theorem exists_le_mean {l : List α} {f : α → Nat} {c : Nat} (nonempty : l ≠ [])
    (h : (l.map f).sum ≤ l.length * c) : ∃ a ∈ l, f a ≤ c := by
  induction l with
  | nil => contradiction
  | cons a l ih =>
    rw [List.map_cons, List.sum_cons, List.length_cons, Nat.succ_mul] at h
    cases l <;> grind

/-- On some subset, a share of at most 3/M of the pairs have equal sums. -/
private theorem few_ties {M : Nat} (sublist : V.Sublist (vectors k))
    (large : M * (3 * k + 1) ^ (M * M) ≤ V.length) :
    ∃ S ∈ subsets k, (V.map fun v => M * V.countP (total S · = total S v)).sum ≤
      V.length * (3 * V.length) := by
  refine exists_le_mean (List.ne_nil_of_length_pos (length_subsets k ▸ Nat.two_pow_pos k)) ?_
  rw [sum_swap, length_subsets, Nat.mul_left_comm]
  refine sum_le_mul fun v _ => ?_
  have pair (w) : ((subsets k).map fun S => if total S w = total S v then M else 0).sum ≤
      2 * 2 ^ k + if support k (fun j => w j - v j) < M * M then M * 2 ^ k else 0 := by
    have (S : List Nat) : total S w = total S v ↔ total S (fun j => w j - v j) = 0 := by
      have : total S (fun j => w j - v j) = total S w - total S v := by
        induction S <;> grind [total]
      omega
    simp only [sum_ite, this]
    split
    · exact Nat.le_trans (Nat.mul_le_mul_left M (hits_le ..)) (Nat.le_add_left ..)
    · exact littlewood_offord (by omega) 0
  simp only [← sum_ite]
  rw [sum_swap]
  refine Nat.le_trans (sum_le_sum pair) ?_
  rw [sum_add, sum_ite, List.map_const', List.sum_replicate_nat]
  have := Nat.mul_le_mul_left (2 ^ k) (Nat.le_trans
    (Nat.mul_le_mul_left M (Nat.le_trans sublist.countP_le (few_near k (M * M) v))) large)
  generalize 2 ^ k = all at this ⊢
  grind

/-- The number of vectors from which on a test can split them in shares of e/(2e + 2) or more. -/
def enough (k e : Nat) : Nat :=
  let M := 3 * ((e + 1) * (e + 1))
  M * (3 * k + 1) ^ (M * M)

theorem enough_pos (k e : Nat) : 0 < enough k e := Nat.mul_pos (by simp) (Nat.pow_pos (by omega))

private theorem no_common_sum {e : Nat} (sublist : V.Sublist (vectors k))
    (large : enough k e ≤ V.length) :
    ∃ S ∈ subsets k, ∀ s, (e + 1) * V.countP (total S · = s) ≤ V.length := by
  obtain ⟨S, hS, ties⟩ := few_ties sublist large
  refine ⟨S, hS, fun s => Nat.mul_self_le_mul_self_iff.1 ?_⟩
  have := Nat.le_trans (sum_le_sum (f := fun v =>
    if total S v = s then 3 * ((e + 1) * (e + 1)) * V.countP (total S · = s) else 0)
      fun v => by split <;> simp [*]) ties
  rw [sum_ite] at this
  grind

theorem exists_balanced {e : Nat} (sublist : V.Sublist (vectors k))
    (large : enough k e ≤ V.length) :
    ∃ test : Test k, ∀ b, e * V.length ≤ 2 * (e + 1) * V.countP (test.answer · = b) := by
  obtain ⟨S, hS, rare⟩ := no_common_sum sublist large
  have bounded (w) (hw : w ∈ V) :=
    total_small (of_mem_vectors (sublist.subset hw)) (of_mem_subsets hS)
  refine Classical.byContradiction fun none => ?_
  -- Raise the threshold a step at a time: the lower part cannot jump past the middle.
  have low (t : Nat) (ht : t ≤ 2 * k + 1) :
      2 * (e + 1) * V.countP (total S · < t - k) ≤ e * V.length := by
    induction t with
    | zero => rw [List.countP_eq_zero.2 (by grind)]; simp
    | succ t ih =>
      let test : Test k := ⟨S, t - k, of_mem_subsets hS, by omega⟩
      have parts (V : List (Nat → Int)) :
          V.countP (total S · < (t + 1 : Nat) - k) = V.countP (test.answer · = false) ∧
          V.countP (test.answer · = false) = V.countP (total S · < t - k) +
            V.countP (total S · = t - k) ∧
          V.countP (test.answer · = false) + V.countP (test.answer · = true) = V.length := by
        clear ih rare none bounded
        induction V with
        | nil => simp
        | cons w V ih =>
          simp only [List.countP_cons, List.length_cons, decide_eq_true_eq]
          have : test.answer w = decide ((t : Int) - k < total S w) := rfl
          grind
      obtain ⟨same, step, all⟩ := parts V
      rw [same]
      refine Nat.le_of_not_lt fun past => none ⟨test, fun b => ?_⟩
      cases b
      · exact Nat.le_of_lt past
      · have before := ih (by omega)
        have jump := rare (t - k)
        rw [← all, step] at before jump ⊢
        generalize V.countP (total S · < t - k) = lower, V.countP (total S · = t - k) = middle,
          V.countP (test.answer · = true) = upper at before jump ⊢
        simp only [Nat.mul_assoc 2, Nat.add_mul, Nat.mul_add e] at before jump ⊢
        omega
  have := low _ (Nat.le_refl _)
  rw [List.countP_eq_length.2 (by grind)] at this
  have := Nat.le_of_mul_le_mul_right this (Nat.lt_of_lt_of_le (enough_pos k e) large)
  omega

/-- Every sequence of `D` answers is given by some vector of `V`. -/
def Complete (V : List (Nat → Int)) (tests : Tree (Test k)) (D : Nat) : Prop :=
  ∀ σ : Nat → Bool, ∃ w ∈ V, ∀ t < D, (tests (before σ t)).answer w = σ t

theorem exists_complete {e D : Nat} (sublist : V.Sublist (vectors k))
    (large : enough k e * (2 * (e + 1)) ^ D ≤ V.length * e ^ D) :
    ∃ tests : Tree (Test k), Complete V tests D := by
  induction D generalizing V with
  | zero =>
    obtain ⟨w, hw⟩ := List.exists_mem_of_length_pos (l := V) (by have := enough_pos k e; grind)
    exact ⟨fun _ => ⟨[], 0, by simp, by simp⟩, fun _ => ⟨w, hw, by simp⟩⟩
  | succ D ih =>
    obtain ⟨test, balanced⟩ := exists_balanced (e := e) sublist (Nat.le_of_mul_le_mul_right
      (Nat.le_trans large (Nat.mul_le_mul_left _ (Nat.pow_le_pow_left (by omega) _)))
      (Nat.pow_pos (by omega)))
    have below (b) := ih (V := V.filter (test.answer · = b))
        (List.filter_sublist.trans sublist) <| by
      refine Nat.le_of_mul_le_mul_right (c := 2 * (e + 1)) ?_ (by omega)
      rw [Nat.mul_assoc, ← Nat.pow_succ, ← List.countP_eq_length_filter]
      calc _ ≤ _ := large
        _ = e * V.length * e ^ D := by rw [Nat.pow_succ]; ac_rfl
        _ ≤ _ := Nat.mul_le_mul_right _ (balanced b)
        _ = _ := by ac_rfl
    refine ⟨.join test fun b => (below b).choose, fun σ => ?_⟩
    obtain ⟨w, hw, answers⟩ := (below (σ 0)).choose_spec fun t => σ (t + 1)
    rw [List.mem_filter, decide_eq_true_eq] at hw
    refine ⟨w, hw.1, fun t ht => ?_⟩
    cases t with
    | zero => exact hw.2
    | succ t => rw [before_succ]; exact answers t (by omega)

end Shatterproof.Signed
