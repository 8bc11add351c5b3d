import Shatterproof.Adversary
import Shatterproof.Cycles
import Shatterproof.Network

/-!
# Counters

A counter has a data cycle of length `q`, selector cycles whose lengths have the product `P`, and
outputs, in that order. Output `i` reads every selector that is off at time `i`, so the selectors
spare it only when `t ≡ i` modulo `P`. It then shows whether it reads the data node `t % q`.
-/

namespace Shatterproof

open Classical Cycles

structure Counter where
  q : Nat
  selectors : List Nat
  positive : ∀ l ∈ q :: selectors, 0 < l := by decide
  coprime : (q :: selectors).Pairwise Nat.Coprime := by decide

namespace Counter

variable (c : Counter) {n m T : Nat}

def P : Nat := c.selectors.prod

/-- The number of nodes on cycles. -/
def size : Nat := c.q + c.selectors.sum

/-- Node `i` reads node `j` in the network that takes the turn `σ t` at time `t`. -/
def Reads (σ : Nat → Bool) (i j : Nat) : Prop :=
  if i < c.size then j = source (c.q :: c.selectors) i
  else if j < c.q then ∃ t < c.q * c.P, t % c.q = j ∧ t % c.P = (i - c.size) % c.P ∧ σ t
  else j < c.size ∧ ¬ Lit c.selectors (i - c.size) (j - c.q)

/-- Node `i` is on at time `t`, if the last turn was `bit`. -/
def On (t : Nat) (bit : Bool) (i : Nat) : Prop :=
  if i < c.size then Lit (c.q :: c.selectors) t i else (t - 1) % c.P = (i - c.size) % c.P → bit

theorem on_succ {σ : Nat → Bool} {t i : Nat} (bit : Bool) (ht : t < c.q * c.P) :
    c.On (t + 1) (σ t) i ↔ ∃ j < c.size, c.Reads σ i j ∧ c.On t bit j := by
  by_cases cycle : i < c.size
  · have : source (c.q :: c.selectors) i < c.size := source_lt (lengths := _ :: _) cycle
    simp only [On, Reads, if_pos cycle, lit_succ]
    grind
  obtain ⟨coprimeData, coprimeSelectors⟩ := List.pairwise_cons.1 c.coprime
  have spared : (∀ j, Lit c.selectors t j → Lit c.selectors (i - c.size) j) ↔
      t % c.P = (i - c.size) % c.P :=
    lit_subset_iff (fun l hl => c.positive l (by simp [hl])) coprimeSelectors
  have data : t % c.q < c.q := Nat.mod_lt t (c.positive _ (by simp))
  have size : c.size = c.q + c.selectors.sum := rfl
  simp only [On, Reads, if_neg cycle, Nat.add_sub_cancel, Lit]
  constructor
  · intro h
    by_cases turn : t % c.P = (i - c.size) % c.P
    · refine ⟨t % c.q, by omega, ?_, ?_⟩
      · rw [if_pos data]; exact ⟨t, ht, rfl, turn, h turn⟩
      · rw [if_pos (by omega), if_pos data]
    · obtain ⟨j, lit, unlit⟩ : ∃ j, Lit c.selectors t j ∧ ¬ Lit c.selectors (i - c.size) j := by
        simpa [← spared] using turn
      have : c.q + j < c.size := by have := lit.lt; omega
      exact ⟨c.q + j, by simp [this, lit, unlit, Nat.not_lt.2 (Nat.le_add_right ..)]⟩
  · rintro ⟨j, hj, reads, on⟩ turn
    rw [if_pos hj] at on
    by_cases isData : j < c.q
    · rw [if_pos isData] at reads on
      obtain ⟨u, hu, sameData, sameTurn, chosen⟩ := reads
      have : t % (c.q * c.P) = u % (c.q * c.P) :=
        (mod_mul_eq_iff (coprime_prod coprimeData)).2 ⟨by omega, turn.trans sameTurn.symm⟩
      rw [Nat.mod_eq_of_lt ht, Nat.mod_eq_of_lt hu] at this
      exact this ▸ chosen
    · rw [if_neg isData] at reads on
      exact (reads.2 (spared.2 turn _ on)).elim

noncomputable def tree (n : Nat) : Tree (State n) :=
  fun path i => c.On path.length (path.getLastD false) i

theorem shatters (fits : c.size ≤ n) (hT : T ≤ c.q * c.P) :
    Shatters (threshold n) (c.tree n) T := by
  refine fun σ => ⟨_, ⟨fun i j => j < c.size ∧ c.Reads σ i j, rfl⟩, fun t ht => funext fun i => ?_⟩
  have length : (before σ t).length = t := by simp [before]
  rw [Bool.eq_iff_iff, network_on, before_succ_last]
  simp only [tree, decide_eq_true_eq, List.length_append, List.length_singleton, length,
    List.getLastD_concat, c.on_succ ((before σ t).getLastD false) (Nat.lt_of_lt_of_le ht hT)]
  exact ⟨fun ⟨j, ⟨hj, reads⟩, on⟩ => ⟨j, hj, reads, on⟩,
    fun ⟨j, hj, reads, on⟩ => ⟨⟨j, by omega⟩, ⟨hj, reads⟩, on⟩⟩

/-- With `m` outputs, the tree branches at each time that is below `m` modulo `P`. -/
theorem branches (fits : c.size + m ≤ n) (σ : Nat → Bool) :
    (List.range T).countP (· % c.P < m) ≤ branchings (c.tree n) σ T := by
  refine List.countP_mono_left fun t _ ht => ?_
  simp only [decide_eq_true_eq] at ht ⊢
  intro same
  have := congrFun same ⟨c.size + t % c.P, by omega⟩
  simp [tree, On, before, Nat.not_lt.2 (Nat.le_add_right ..)] at this

/-- With `m ≤ P` outputs, a counter forces `m q` mistakes. -/
theorem atLeast (fits : c.size + m ≤ n) (hm : m ≤ c.P) :
    Game.AtLeast { members := threshold n } (c.q * m) := by
  have count (q) : q * m ≤ (List.range (q * c.P)).countP (· % c.P < m) := by
    induction q with
    | zero => simp
    | succ q ih =>
      have first : (List.range m).countP (· % c.P < m) = m := by
        rw [List.countP_eq_length.2, List.length_range]
        exact fun t ht => decide_eq_true (Nat.lt_of_le_of_lt (Nat.mod_le ..) (List.mem_range.1 ht))
      have := (List.range_sublist.2 hm).countP_le (p := (· % c.P < m))
      simp only [Nat.succ_mul, List.range_add, List.countP_append, List.countP_map,
        Function.comp_def, Nat.mul_add_mod_self_right]
      omega
  exact ⟨c.tree n, _, by simp [Game.Allows], c.shatters (by omega) (Nat.le_refl _),
    fun σ => Nat.le_trans (count c.q) (c.branches fits σ)⟩

/-- With `P` outputs, it forces a mistake in each of the first `P q` rounds. -/
theorem atLeast_horizon (fits : c.size + c.P ≤ n) (T : Nat) :
    Game.AtLeast { members := threshold n, horizon := some T } (min T (c.q * c.P)) := by
  refine ⟨c.tree n, min T (c.q * c.P), by simp [Game.Allows, Nat.min_le_left],
    c.shatters (by omega) (Nat.min_le_right ..), fun σ => Nat.le_trans ?_ (c.branches fits σ)⟩
  rw [List.countP_eq_length.2, List.length_range]
  · exact Nat.le_refl _
  · refine fun t ht => decide_eq_true (Nat.mod_lt _ (Nat.pos_of_ne_zero fun zero => ?_))
    simp [zero] at ht

end Counter

end Shatterproof
