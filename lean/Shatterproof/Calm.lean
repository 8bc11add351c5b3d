import Shatterproof.Experts
import Shatterproof.Network
import Shatterproof.Skeleton

/-!
# Calm rounds

The number of cycle nodes that are off never rises. While it stays the same the cycles only rotate.
Once that has lasted as long as the longest path, their state determines the whole next state.
-/

namespace Shatterproof.Skeleton

open Classical

variable {n : Nat} (S : Skeleton n)

/-- The sets U_i. `Feeds i u`: while the cycles only rotate, a token that is on `u` now has left
the cycles at the right time to turn `i` on in the next round. -/
inductive Feeds : Fin n → Fin n → Prop
  | direct {i u : Fin n} : S.W i u → Feeds i u
  | via {i j u : Fin n} : S.W i j → j ∉ S.K → Feeds j (S.source u) → Feeds i u

/-- The calm formula. -/
noncomputable def calm (x : State n) : State n :=
  fun i => if i ∈ S.K then x (S.source i) else ∃ u ∈ S.K, S.Feeds i u ∧ x u

/-- How many cycle nodes are off. -/
def off (x : State n) : Nat := S.K.countP fun u => !x u

theorem off_network (x : State n) : S.off (network S.W x) ≤ S.off x ∧
    (S.off x ≤ S.off (network S.W x) → ∀ u ∈ S.K, network S.W x u = x (S.source u)) := by
  have passes : ∀ u ∈ S.K, x (S.source u) → network S.W x u :=
    fun u hu on => network_on.2 ⟨_, S.packing.reads u hu, on⟩
  rw [off, off, ← S.packing.perm.countP_eq fun u => !x u]
  generalize S.K = K, network S.W x = y at passes ⊢
  induction K with
  | nil => simp
  | cons u K ih =>
    rw [List.forall_mem_cons] at passes ⊢
    have := ih passes.2
    simp only [List.map_cons, List.countP_cons]
    grind

/-- A node at the end of walks of at most `k` nodes obeys the formula after `k - 1` rotations. -/
private theorem on_iff_fed {x : Nat → State n} (follows : ∀ t, x (t + 1) = network S.W (x t))
    {first last : Nat} (rotates : ∀ t, first ≤ t → t < last → ∀ u ∈ S.K,
      x (t + 1) u = x t (S.source u))
    (k : Nat) {i : Fin n} (hi : i ∉ S.K) (short : ∀ l, Walk S.W S.K (i :: l) → l.length < k)
    {t : Nat} (late : first + k ≤ t + 1) (early : t ≤ last) :
    x (t + 1) i ↔ ∃ u ∈ S.K, S.Feeds i u ∧ x t u := by
  induction k generalizing i t with
  | zero => exact absurd (short [] ⟨hi, by simp, trivial⟩) (by simp)
  | succ k ih =>
    have relay {j} (reads : S.W i j) (hj : j ∉ S.K) :
        x t j ↔ ∃ u ∈ S.K, S.Feeds j (S.source u) ∧ x t u := by
      have shorter (l) (walk : Walk S.W S.K (j :: l)) : l.length < k :=
        Nat.lt_of_succ_lt_succ (short (j :: l) ⟨hi, by simpa, walk⟩)
      have := shorter [] ⟨hj, by simp, trivial⟩
      obtain ⟨t, rfl⟩ : ∃ s, t = s + 1 := ⟨t - 1, by omega⟩
      have rotates := rotates t (by omega) early
      rw [ih hj shorter (by omega) (by omega)]
      constructor
      · rintro ⟨u, hu, feeds, on⟩
        obtain ⟨v, hv, rfl⟩ := S.source_onto hu
        exact ⟨v, hv, feeds, rotates v hv ▸ on⟩
      · exact fun ⟨u, hu, feeds, on⟩ => ⟨_, S.source_mem hu, feeds, rotates u hu ▸ on⟩
    rw [follows, network_on]
    constructor
    · rintro ⟨j, reads, on⟩
      by_cases hj : j ∈ S.K
      · exact ⟨j, hj, .direct reads, on⟩
      · obtain ⟨u, hu, feeds, on⟩ := (relay reads hj).1 on
        exact ⟨u, hu, .via reads hj feeds, on⟩
    · rintro ⟨u, hu, feeds, on⟩
      cases feeds with
      | direct reads => exact ⟨u, reads, on⟩
      | via reads hj feeds => exact ⟨_, reads, (relay reads hj).2 ⟨u, hu, feeds, on⟩⟩

/-- The expert who guesses by the calm formula loses at most one life for each cycle node. -/
theorem survives (x₀ : State n) :
    Expert.Survives ⟨S.calm, S.path.length - 1, S.path.length - 1, S.K.length + 1⟩
      (stream (network S.W) x₀) := by
  have follows (t) : stream (network S.W) x₀ (t + 1) = network S.W (stream _ x₀ t) := rfl
  generalize stream (network S.W) x₀ = x at follows ⊢
  have falls {s t} (h : s ≤ t) : S.off (x t) ≤ S.off (x s) := by
    induction h with
    | refl => exact Nat.le_refl _
    | step _ ih => exact Nat.le_trans (follows _ ▸ (S.off_network _).1) ih
  refine ⟨fun t => S.off (x t), Nat.lt_succ_of_le List.countP_le_length,
    fun t => falls (Nat.le_succ t), fun first wrong => Nat.lt_of_not_le fun steady => wrong ?_⟩
  dsimp only at steady ⊢
  have rotates (t) (late : first ≤ t) (early : t ≤ first + (S.path.length - 1)) :
      ∀ u ∈ S.K, x (t + 1) u = x t (S.source u) := by
    have := Nat.le_trans (Nat.le_trans (falls late) steady) (falls (Nat.succ_le_succ early))
    rw [Nat.succ_eq_add_one, follows] at this
    exact follows t ▸ (S.off_network _).2 this
  funext i
  by_cases hi : i ∈ S.K
  · rw [calm, if_pos hi, rotates _ (by omega) (Nat.le_refl _) i hi]
  · rw [calm, if_neg hi, Bool.eq_iff_iff, decide_eq_true_eq]
    exact (S.on_iff_fed follows (fun t late early => rotates t late (Nat.le_of_lt early))
      S.path.length hi (fun l => S.longest (i :: l)) (by omega) (Nat.le_refl _)).symm

end Shatterproof.Skeleton
