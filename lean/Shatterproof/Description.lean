import Shatterproof.Calm
import Shatterproof.Enumeration

/-!
# A short description of the calm formula

With `c` nodes on cycles and `r` on neither a cycle nor the path, the formula is determined by an
order of the nodes, a number for each cycle node, and `c r` bits. The numbers give the sets U_i of
the whole path, because each of those sets contains a rotation of the one before.
-/

namespace Shatterproof

open Classical

variable {n : Nat}

abbrev Description (n : Nat) := List (Fin n) × List Nat × List (List Bool)

def allDescriptions (n c r : Nat) : List (Description n) :=
  pairs (orders (List.finRange n) n) (pairs (words (List.range (n - c + 1)) c) (tables r c))

theorem length_allDescriptions (n c r : Nat) :
    (allDescriptions n c r).length = factorial n * ((n - c + 1) ^ c * 2 ^ (c * r)) := by
  simp [allDescriptions, length_pairs, length_words, length_tables,
    length_orders (List.length_finRange (n := n))]

namespace Skeleton

variable (S : Skeleton n)

/-- The nodes on neither a cycle nor the path. -/
def others : List (Fin n) := (List.finRange n).filter fun i => i ∉ S.K ∧ i ∉ S.path

/-- How many nodes of a walk the token on `u` feeds, followed backwards round its cycle. -/
noncomputable def reach : List (Fin n) → Fin n → Nat
  | [], _ => 0
  | i :: walk, u => if S.Feeds i u then reach walk (S.source u) + 1 else 0

noncomputable def description : Description n :=
  (S.K.map S.source ++ (S.path ++ S.others), S.K.map (S.reach S.path),
    S.others.map fun i => S.K.map fun u => decide (S.Feeds i u))

theorem order_perm : (S.K.map S.source ++ (S.path ++ S.others)).Perm (List.finRange n) := by
  refine (S.packing.perm.append_right _).trans
    ((List.perm_ext_iff_of_nodup ?_ (List.nodup_finRange n)).2 (by grind [others]))
  have : S.others.Nodup := (List.nodup_finRange n).filter _
  have := S.walk.outside
  simp only [List.nodup_append, S.packing.nodup, S.nodup]
  grind [others]

theorem sizes : S.K.length + (S.path.length + S.others.length) = n := by
  simpa using S.order_perm.length_eq

theorem path_nonempty (h : 0 < S.others.length) : 0 < S.path.length := by
  obtain ⟨i, hi⟩ := List.exists_mem_of_length_pos h
  exact S.longest [i] ⟨by grind [others], by simp, trivial⟩

theorem description_mem : S.description ∈ allDescriptions n S.K.length S.others.length := by
  have short (l u) : S.reach l u ≤ l.length := by induction l generalizing u <;> grind [reach]
  refine mem_pairs ?_ (mem_pairs (map_mem_words (fun u => ?_) _) (mem_tables ..))
  · simpa only [S.order_perm.length_eq, List.length_finRange] using mem_orders S.order_perm
  · have := short S.path u
    have := S.sizes
    exact List.mem_range.2 (by omega)

private theorem reach_tail {i u : Fin n} {l : List (Fin n)} (walk : Walk S.W S.K (i :: l)) :
    S.reach l (S.source u) = S.reach (i :: l) u - 1 := by
  by_cases feeds : S.Feeds i u
  · simp [reach, feeds]
  · cases l with
    | nil => simp [reach, feeds]
    | cons j l =>
      have : ¬ S.Feeds j (S.source u) := fun h => feeds (.via (walk.2.1 j rfl) walk.2.2.1 h)
      simp [reach, feeds, this]

private theorem feeds_of_reach {S S' : Skeleton n}
    (sameSource : ∀ u ∈ S.K, S.source u = S'.source u) {l : List (Fin n)}
    (walk : Walk S.W S.K l) (walk' : Walk S'.W S'.K l)
    (sameReach : ∀ u ∈ S.K, S.reach l u = S'.reach l u) :
    ∀ i ∈ l, ∀ u ∈ S.K, (S.Feeds i u ↔ S'.Feeds i u) := by
  induction l with
  | nil => simp
  | cons i l ih =>
    refine List.forall_mem_cons.2 ⟨fun u hu => ?_, ih walk.2.2 walk'.2.2 fun u hu => ?_⟩
    · have := sameReach u hu
      grind [reach]
    · obtain ⟨v, hv, rfl⟩ := S.source_onto hu
      rw [S.reach_tail walk, sameSource v hv, S'.reach_tail walk', sameReach v hv]

theorem calm_eq_of_description {S S' : Skeleton n} (c : S.K.length = S'.K.length)
    (r : S.others.length = S'.others.length) (same : S.description = S'.description) :
    S.calm = S'.calm := by
  simp only [description, Prod.mk.injEq] at same
  obtain ⟨order, reaches, bits⟩ := same
  obtain ⟨sources, order⟩ := List.append_inj order (by simpa using c)
  obtain ⟨samePath, sameOthers⟩ := List.append_inj' order r
  have sameK : S.K = S'.K :=
    (S.packing.perm.symm.trans (sources ▸ S'.packing.perm)).eq_of_pairwise
      (fun _ _ _ _ h h' => absurd h (Fin.lt_asymm h')) S.sorted S'.sorted
  simp only [← sameK, ← samePath, ← sameOthers, List.map_inj_left, decide_eq_decide]
    at sources reaches bits
  have onPath := feeds_of_reach sources S.walk (samePath ▸ S'.walk) reaches
  funext x i
  simp only [calm, ← sameK]
  split
  next hi => rw [sources i hi]
  next hi =>
    have sameFeeds : ∀ u ∈ S.K, (S.Feeds i u ↔ S'.Feeds i u) :=
      if h : i ∈ S.path then onPath i h else bits i (by simp [others, hi, h])
    exact decide_eq_decide.2
      (exists_congr fun u => and_congr_right fun hu => by rw [sameFeeds u hu])

end Skeleton

end Shatterproof
