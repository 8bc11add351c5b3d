import Shatterproof.Cycles
import Shatterproof.Signed.Walkers

/-!
# The walkers force a mistake in every test

With coprime periods, each of the first walks has a row and a block of its own. So every sequence
of answers is given by some choice of the free entries.
-/

namespace Shatterproof.Signed

open Classical

private theorem wins_of_rounds {X : Type} {F : Class X} {d : Nat} (ask : List Bool → X)
    (read load : List Bool → Bool → X) (differ : ∀ path, read path false ≠ read path true)
    (witness : ∀ σ : Nat → Bool, ∃ f, F f ∧ ∀ t < d,
      f (ask (before σ t)) = read (before σ t) (σ t) ∧
      f (read (before σ t) (σ t)) = load (before σ t) (σ t) ∧
      f (load (before σ t) (σ t)) = ask (before σ (t + 1))) :
    Wins F (ask []) (3 * d) d := by
  induction d generalizing F ask read load with
  | zero => exact (witness fun _ => true).elim fun _ h => .stop h.1
  | succ d ih =>
    have below (b) : Wins (F.after (ask []) (read [] b)) (read [] b) (3 * d + 2) d := by
      refine .step (y := load [] b) (.step (ih (fun p => ask (b :: p)) (fun p => read (b :: p))
        (fun p => load (b :: p)) (fun _ => differ _) fun σ => ?_))
      obtain ⟨f, hf, follows⟩ := witness (turn b σ)
      obtain ⟨first, second, third⟩ := follows 0 (by omega)
      refine ⟨f, ⟨⟨⟨hf, first⟩, second⟩, third⟩, fun t ht => ?_⟩
      have := follows (t + 1) (by omega)
      rwa [before_succ _ t, before_succ _ (t + 1)] at this
    exact .fork (differ []) (below false) (below true)

/-- All nodes of the tree of tests, each with a phase. -/
def stations (depth : Nat) : List (List Bool × Phase) :=
  pairs ((List.range depth).flatMap (words [false, true])) [.ask, .read, .load false, .load true]

namespace Machine

variable (M : Machine)

def walks : Nat := [M.period 0, M.period 1, M.period 2, M.period 3].prod

def position (path : List Bool) : Nat × List Bool := path.foldl (fun p => M.advance p.1 p.2) (0, [])

theorem position_succ (σ : Nat → Bool) (t : Nat) : M.position (before σ (t + 1)) =
    M.advance (M.position (before σ t)).1 (M.position (before σ t)).2 (σ t) := by
  simp [position, before_succ_last]

theorem position_eq (deep : 0 < M.depth) (σ : Nat → Bool) (t : Nat) :
    ∃ u r, r < M.depth ∧ t = u * M.depth + r ∧
      M.position (before σ t) = (u, before (fun s => σ (u * M.depth + s)) r) := by
  induction t with
  | zero => exact ⟨0, 0, deep, by simp, rfl⟩
  | succ t ih =>
    obtain ⟨u, r, hr, rfl, here⟩ := ih
    rw [position_succ, here, advance, show (before _ r).length = r by simp [before]]
    split
    · exact ⟨u + 1, 0, deep, by rw [Nat.succ_mul]; omega, rfl⟩
    · exact ⟨u, r + 1, by omega, rfl, by rw [before_succ_last]⟩

theorem exists_free
    (coprime : [M.period 0, M.period 1, M.period 2, M.period 3].Pairwise Nat.Coprime)
    (w : Nat → Nat → Int) (small : ∀ u j, (w u j).natAbs ≤ 1) :
    ∃ free : Nat → Nat → Int, (∀ i j, (free i j).natAbs ≤ 1) ∧
      ∀ u < M.walks, ∀ j < M.k, free (M.row u) (M.block u * M.k + j) = w u j := by
  refine ⟨fun i j => w (epsilon fun u => u < M.walks ∧ M.row u = i ∧ M.block u = j / M.k) (j % M.k),
    fun _ _ => small .., fun u hu j hj => ?_⟩
  obtain ⟨high, low⟩ := (digits (high := M.block u) hj).1 rfl
  simp only [high, low]
  have found := epsilon_spec
    (p := fun v => v < M.walks ∧ M.row v = M.row u ∧ M.block v = M.block u) ⟨u, hu, rfl, rfl⟩
  generalize epsilon (α := Nat) _ = v at found ⊢
  obtain ⟨hv, sameRow, sameBlock⟩ := found
  have split {a b : Fin 4} (h : v % M.period a * M.period b + v % M.period b =
      u % M.period a * M.period b + u % M.period b) :
      v % M.period a = u % M.period a ∧ v % M.period b = u % M.period b := by
    have := (digits (Nat.mod_lt u (M.period_pos b))).1 h
    have := (digits (Nat.mod_lt v (M.period_pos b))).1 (rfl (a := v % M.period a * _ + _))
    omega
  have same : v % M.walks = u % M.walks :=
    (Cycles.lit_subset_iff (by simp [M.period_pos]) coprime).1 fun _ => by
      simp only [Cycles.Lit, split sameRow, split sameBlock]
      exact id
  rw [← Nat.mod_eq_of_lt hv, same, Nat.mod_eq_of_lt hu]

def nodes (m longest depth : Nat) : List Node :=
  (List.range m).map .worker ++
    (pairs (pairs (List.finRange 4) (List.range longest)) (stations depth)).map
      fun p => .walker p.1.1 p.1.2 p.2.1 p.2.2

private theorem active_listed {m longest u : Nat} {answers : List Bool} {workers : List Nat}
    (periods : ∀ l, M.period l ≤ longest) (short : answers.length < M.depth) (phase : Phase)
    (nodup : workers.Nodup) (below : ∀ j ∈ workers, j < m) :
    (M.active u answers phase workers).Nodup ∧
      M.active u answers phase workers ⊆ nodes m longest M.depth := by
  constructor
  · exact List.nodup_append.2 ⟨List.Pairwise.map _ (by simp) nodup, by simp, by grind⟩
  refine List.append_subset.2 ⟨List.subset_append_of_subset_left _
    (List.map_subset _ fun j hj => List.mem_range.2 (below j hj)), fun _ h => ?_⟩
  obtain ⟨l, _, rfl⟩ := List.mem_map.1 h
  refine List.mem_append_right _ (List.mem_map.2 ⟨((l, _), answers, phase), mem_pairs
    (mem_pairs (List.mem_finRange l) (List.mem_range.2 ?_)) (mem_pairs ?_ ?_), rfl⟩)
  · exact Nat.lt_of_lt_of_le (Nat.mod_lt _ (M.period_pos l)) (periods l)
  · exact List.mem_flatMap.2 ⟨_, List.mem_range.2 short,
      by simpa using map_mem_words (letters := [false, true]) (f := id) (by simp) answers⟩
  · rcases phase with _ | _ | _ | _ <;> simp

/-- Take `m` workers, enough for the rows and the blocks, and no period above `longest`. -/
theorem atLeast {n m longest : Nat} (complete : Complete (vectors M.k) M.tests M.depth)
    (coprime : [M.period 0, M.period 1, M.period 2, M.period 3].Pairwise Nat.Coprime)
    (rows : M.period 0 * M.period 1 ≤ m) (blocks : M.period 2 * M.period 3 * M.k ≤ m)
    (periods : ∀ l, M.period l ≤ longest)
    (fits : m + 4 * longest * (stations M.depth).length * (2 * M.k) ≤ n) :
    Game.AtLeast { members := signedThreshold n } (M.walks * M.depth) := by
  obtain ⟨state, faithful, realize⟩ := exists_embedding (n := n) (nodes m longest M.depth) M.copies
    (by simpa [nodes, copies, Function.comp_def, List.map_const', length_pairs] using fits)
  have twoDigits {high low a b : Nat} (h : high < a) (h' : low < b) : high * b + low < a * b :=
    Nat.lt_of_lt_of_le (Nat.succ_mul .. ▸ Nat.add_lt_add_left h' _) (Nat.mul_le_mul_right b h)
  have residue (u l) := Nat.mod_lt u (M.period_pos l)
  have row_lt (u) : M.row u < m := Nat.lt_of_lt_of_le (twoDigits (residue ..) (residue ..)) rows
  refine Game.atLeast_iff_wins.2 ⟨_, _, by simp [Game.Allows], wins_of_rounds
    (fun p => state (M.asking (M.position p).1 (M.position p).2))
    (fun p a => state (M.reading (M.position p).1 (M.position p).2 a))
    (fun p a => state (M.loading (M.position p).1 (M.position p).2 a))
    (fun p same => ?_) fun σ => ?_⟩
  · simpa [reading, active] using faithful _ _ same (.worker (M.row (M.position p).1))
      (by simp [nodes, row_lt]) Nat.one_pos
  have leaf (u) := complete fun s => σ (u * M.depth + s)
  obtain ⟨free, small, holds⟩ := M.exists_free coprime (fun u => (leaf u).choose)
    fun u => of_mem_vectors (leaf u).choose_spec.1
  obtain ⟨f, member, steps⟩ := realize _ (M.weight_bounded small)
  refine ⟨f, member, fun t ht => ?_⟩
  obtain ⟨u, r, hr, rfl, here⟩ := M.position_eq (Nat.pos_of_lt_mul_left ht) σ t
  have hu : u < M.walks := Nat.lt_of_mul_lt_mul_right (a := M.depth) (by omega)
  have answer := (leaf u).choose_spec.2 r hr
  have short : (before (fun s => σ (u * M.depth + s)) r).length < M.depth := by simpa [before]
  simp only [position_succ, here]
  generalize before _ r = answers at answer short ⊢
  have listed {workers} := M.active_listed (m := m) (u := u) (workers := workers) periods short
  refine ⟨steps _ _ (listed _ ?_ ?_) ?_,
    steps _ _ (listed _ (by split <;> simp) (by simp [row_lt])) (M.fires_reading small _),
    steps _ _ (listed _ .nil (by simp)) (M.fires_loading _)⟩
  · exact List.Pairwise.map _ (by omega) (List.nodup_range.sublist (M.tests answers).sublist)
  · exact List.forall_mem_map.2 fun j hj => Nat.lt_of_lt_of_le
      (twoDigits (twoDigits (residue ..) (residue ..)) (M.place_lt hj)) blocks
  · rw [← answer, Test.answer, total,
      ← List.map_congr_left fun j hj => holds u hu j (M.place_lt hj)]
    exact M.fires_asking small

end Machine

end Shatterproof.Signed
