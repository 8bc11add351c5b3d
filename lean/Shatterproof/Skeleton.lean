import Shatterproof.Definitions

/-!
# The cycles and the longest path of a network

Take disjoint cycles that cover as many nodes as possible. No walk outside them repeats a node, or
there would be room for one more cycle. So some such walk is the longest.
-/

namespace Shatterproof

variable {n : Nat} {W : Matrix n} {K : List (Fin n)}

/-- A list of nodes outside `K`, each of which reads the next. -/
def Walk (W : Matrix n) (K : List (Fin n)) : List (Fin n) → Prop
  | [] => True
  | i :: rest => i ∉ K ∧ (∀ j ∈ rest.head?, W i j) ∧ Walk W K rest

/-- The nodes `K` lie on disjoint cycles, where `u` reads `source u`. -/
structure Packing (W : Matrix n) (K : List (Fin n)) (source : Fin n → Fin n) : Prop where
  nodup : K.Nodup
  perm : (K.map source).Perm K
  reads : ∀ u ∈ K, W u (source u)

structure Skeleton (n : Nat) where
  W : Matrix n
  K : List (Fin n)
  source : Fin n → Fin n
  path : List (Fin n)
  packing : Packing W K source
  sorted : K.Pairwise (· < ·)
  walk : Walk W K path
  nodup : path.Nodup
  longest : ∀ l, Walk W K l → l.length ≤ path.length

theorem Walk.outside {l : List (Fin n)} (h : Walk W K l) : ∀ i ∈ l, i ∉ K := by
  induction l with
  | nil => simp
  | cons i l ih => exact List.forall_mem_cons.2 ⟨h.1, ih h.2.2⟩

theorem Walk.congr {K' l : List (Fin n)} (h : Walk W K l) (subset : K' ⊆ K) : Walk W K' l := by
  induction l with
  | nil => trivial
  | cons i l ih => exact ⟨fun hi => h.1 (subset hi), h.2.1, ih h.2.2⟩

/-- On a stretch of a walk that repeats no node, the next node is a function of the node. -/
private theorem Walk.successor {l later : List (Fin n)} {j : Fin n}
    (h : Walk W K (l ++ j :: later)) (nodup : l.Nodup) :
    ∃ next, l.map next = (l ++ [j]).tail ∧ ∀ u ∈ l, W u (next u) := by
  induction l with
  | nil => exact ⟨id, rfl, by simp⟩
  | cons i l ih =>
    obtain ⟨new, nodup⟩ := List.nodup_cons.1 nodup
    obtain ⟨next, shifts, reads⟩ := ih h.2.2 nodup
    have first : W i (l.headD j) := h.2.1 _ (by cases l <;> rfl)
    refine ⟨fun u => if u = i then l.headD j else next u, ?_, by grind⟩
    rw [List.map_cons, List.map_congr_left (g := next) (by grind), shifts]
    cases l <;> simp

private theorem Packing.append {C : List (Fin n)} {source next : Fin n → Fin n}
    (hK : Packing W K source) (hC : Packing W C next) (disjoint : ∀ i ∈ C, i ∉ K) :
    Packing W (K ++ C) fun u => if u ∈ K then source u else next u where
  nodup := List.nodup_append.2 ⟨hK.nodup, hC.nodup, by grind⟩
  perm := by
    rw [List.map_append, List.map_congr_left (g := source) (by grind),
      List.map_congr_left (l := C) (g := next) (by grind)]
    exact hK.perm.append hC.perm
  reads := by have := hK.reads; have := hC.reads; grind

private theorem Walk.nodup {source : Fin n → Fin n} {l : List (Fin n)} (h : Walk W K l)
    (packing : Packing W K source)
    (largest : ∀ K', (∃ source', Packing W K' source') → K'.length ≤ K.length) : l.Nodup := by
  induction l with
  | nil => exact .nil
  | cons i l ih =>
    refine List.nodup_cons.2 ⟨fun again => ?_, ih h.2.2⟩
    obtain ⟨between, later, rfl⟩ := List.append_of_mem again
    have nodup : (i :: between).Nodup := by have := ih h.2.2; grind
    obtain ⟨next, shifts, reads⟩ := Walk.successor (l := i :: between) h nodup
    have cycle : Packing W (i :: between) next :=
      ⟨nodup, shifts ▸ List.perm_append_singleton i between, reads⟩
    have := largest _ ⟨_, packing.append cycle fun u hu => h.outside u (by grind)⟩
    simp only [List.length_append, List.length_cons] at this
    omega

private theorem exists_longest {P : List (Fin n) → Prop} (empty : P [])
    (nodup : ∀ l, P l → l.Nodup) : ∃ l, P l ∧ ∀ l', P l' → l'.length ≤ l.length := by
  refine Classical.byContradiction fun none => ?_
  have long (k : Nat) : ∃ l, P l ∧ k ≤ l.length := by
    induction k with
    | zero => exact ⟨[], empty, Nat.le_refl 0⟩
    | succ k ih => grind
  obtain ⟨l, hl, tooLong⟩ := long (n + 1)
  have := (nodup l hl).length_le_of_subset fun i _ => List.mem_finRange i
  rw [List.length_finRange] at this
  omega

theorem exists_skeleton (W : Matrix n) : ∃ S : Skeleton n, S.W = W := by
  obtain ⟨K, ⟨source, packing⟩, largest⟩ := exists_longest (P := fun K => ∃ s, Packing W K s)
    ⟨id, .nil, .nil, by simp⟩ fun _ ⟨_, h⟩ => h.nodup
  obtain ⟨path, walk, longest⟩ := exists_longest (P := Walk W K) trivial
    fun _ h => h.nodup packing largest
  have sorted := (List.pairwise_lt_finRange n).filter (· ∈ K)
  have nodup := sorted.imp Fin.ne_of_lt
  have same := (List.perm_ext_iff_of_nodup nodup packing.nodup).2 (by simp)
  exact ⟨⟨W, _, source, path,
    ⟨nodup, ((same.map _).trans packing.perm).trans same.symm,
      fun u hu => packing.reads u (same.subset hu)⟩,
    sorted, walk.congr same.subset, walk.nodup packing largest,
    fun l h => longest l (h.congr same.symm.subset)⟩, rfl⟩

theorem Skeleton.source_mem (S : Skeleton n) {u : Fin n} (h : u ∈ S.K) : S.source u ∈ S.K :=
  S.packing.perm.subset (List.mem_map_of_mem h)

theorem Skeleton.source_onto (S : Skeleton n) {u : Fin n} (h : u ∈ S.K) :
    ∃ v ∈ S.K, S.source v = u :=
  List.mem_map.1 (S.packing.perm.symm.subset h)

end Shatterproof
