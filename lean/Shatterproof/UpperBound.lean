import Shatterproof.Description

/-!
# The upper bounds

One expert for each description of a calm formula gives the integer test. Counting the matrices
gives the paper's bound.
-/

namespace Shatterproof

open Classical

variable {n d T : Nat} {x : State n}

/-- The calm formula that has this description, if there is one. -/
private noncomputable def decode (c r : Nat) (text : Description n) : State n → State n :=
  if h : ∃ S : Skeleton n, S.K.length = c ∧ S.others.length = r ∧ S.description = text
  then h.choose.calm else id

private theorem decode_description (S : Skeleton n) :
    decode S.K.length S.others.length S.description = S.calm := by
  unfold decode
  split
  next h => exact let ⟨c, r, same⟩ := h.choose_spec; Skeleton.calm_eq_of_description c r same
  next h => exact (h ⟨S, rfl, rfl, rfl⟩).elim

/-- The path has `n - c - r` nodes, and at least one unless `c = n`. -/
private noncomputable def calmExperts (n : Nat) : List (Expert (State n)) :=
  (List.range (n + 1)).flatMap fun c => (List.range (n - c - 1 + 1)).flatMap fun r =>
    (allDescriptions n c r).map fun text => ⟨decode c r text, n - c - 1 - r, n - c - 1 - r, c + 1⟩

private theorem calmExperts_cover (W : Matrix n) :
    ∃ e ∈ calmExperts n, e.Survives (stream (network W) x) := by
  obtain ⟨S, rfl⟩ := exists_skeleton W
  have := S.sizes
  have := S.path_nonempty
  refine ⟨_, ?_, S.survives x⟩
  simp only [calmExperts, List.mem_flatMap, List.mem_map, List.mem_range]
  refine ⟨S.K.length, by omega, S.others.length, by omega, _, S.description_mem, ?_⟩
  rw [decode_description, show n - S.K.length - 1 - S.others.length = S.path.length - 1 by omega]

private theorem calmExperts_leaves : ((calmExperts n).map (·.leaves d)).sum ≤ descriptions n d := by
  rw [calmExperts, sum_flatMap_range, descriptions, mul_sumBelow]
  refine sumBelow_le fun c _ => ?_
  simp only [sum_flatMap_range, List.map_map, Function.comp_def, Expert.leaves, List.map_const',
    List.sum_replicate_nat, length_allDescriptions, Nat.add_sub_cancel]
  generalize n - c - 1 = M, sumBelow (c + 1) (binomial d) = marks, (n - c + 1) ^ c = reaches
  calc _ ≤ factorial n * reaches * marks *
          sumBelow (M + 1) fun r => 2 ^ (c * r + (c + 1) * (M - r)) := by
        rw [mul_sumBelow]
        refine sumBelow_le fun r _ => Nat.le_of_eq ?_
        simp only [Nat.succ_mul, Nat.pow_add]
        ac_rfl
    _ ≤ factorial n * reaches * marks * (3 * 2 ^ ((c + 1) * M)) :=
        Nat.mul_le_mul_left _ (by have := sum_halving c M; omega)
    _ = _ := by ac_rfl

theorem Wins.two_pow_le_descriptions (h : Wins (threshold n) x T d) : 2 ^ d ≤ descriptions n d :=
  Nat.le_trans (h.two_pow_le _ fun _ ⟨W, e⟩ => e ▸ calmExperts_cover W) calmExperts_leaves

theorem Wins.le_square (h : Wins (threshold n) x T d) : d ≤ n * n := by
  have := h.two_pow_le_length
    ((tables n n).map fun rows => network fun i j => (rows.getD i []).getD j false)
    fun _ ⟨W, e⟩ => by
      have listed := mem_tables W (List.finRange n) (List.finRange n)
      rw [List.length_finRange] at listed
      exact List.mem_map.2 ⟨_, listed, by simp [e]⟩
  rwa [List.length_map, length_tables, Nat.pow_le_pow_iff_right (by decide)] at this

end Shatterproof
