import Checker.Networks.PositionProof

/-! # `Past.settles` applies the rules on repeats and containment, four lags at once -/

namespace Checker

open Shatterproof

variable {n a b : Nat} {x : Word} {past : List Nat} {rounds : Option Nat}

theorem countOnes_le (a : Nat) : countOnes a ≤ 12 := List.countP_le_length

theorem toNat_ones (small : x.toNat < 4096) : (ones x).toNat = countOnes x.toNat := by
  have index : x.toUSize.toNat = x.toNat := by
    have := USize.le_size
    rw [UInt64.toNat_toUSize]
    exact Nat.mod_eq_of_lt (by simp only [USize.size] at this; omega)
  have size : onesTable.size = 4096 := Array.size_ofFn
  have := countOnes_le x.toNat
  have entry {m} (table : ByteArray) (same : table = ⟨Array.ofFn (n := m) (countOnes · |>.toUInt8)⟩)
      (i h) : table.uget i h = (countOnes i.toNat).toUInt8 := by subst same; exact Array.getElem_ofFn h
  rw [ones, dif_pos (by omega), entry onesTable (by rw [onesTable]), index]
  simp
  omega

private theorem countP_lt {p q : Nat → Bool} {l : List Nat} (le : ∀ i ∈ l, p i → q i)
    (more : ∃ i ∈ l, p i ≠ q i) : l.countP p < l.countP q := by
  induction l with
  | nil => simp at more
  | cons i l ih =>
    have := List.countP_mono_left (List.forall_mem_cons.1 le).2
    have := fun j hj differ => ih (List.forall_mem_cons.1 le).2 ⟨j, hj, differ⟩
    grind

private def Within (x y : State n) : Prop := ∀ i, x i → y i

private theorem network_monotone (f) (x y : State n) (member : threshold n f) (h : Within x y) :
    Within (f x) (f y) := by
  obtain ⟨W, rfl⟩ := member
  exact fun i on => network_on.2 ((network_on.1 on).imp fun j hj => ⟨hj.1, h j hj.2⟩)

private theorem ones_grow (fits : n ≤ 12) (small : a < 2 ^ n)
    (h : Within (numbered n a) (numbered n b)) :
    countOnes a ≤ countOnes b ∧ (numbered n a ≠ numbered n b → countOnes a < countOnes b) := by
  have le (i) (_ : i ∈ List.range maxNodes) (on : a.testBit i) : b.testBit i :=
    h ⟨i, lt_of_testBit small on⟩ on
  refine ⟨List.countP_mono_left le, fun differ => countP_lt le ?_⟩
  obtain ⟨i, hi⟩ := Classical.not_forall.1 (mt funext differ)
  exact ⟨i, List.mem_range.2 (Nat.lt_of_lt_of_le i.isLt fits), hi⟩

private theorem ones_le_nodes (fits : n ≤ 12) (small : a < 2 ^ n) : countOnes a ≤ n := by
  have : ∀ n ≤ 12, (List.range maxNodes).countP (· < n) ≤ n := by decide
  exact Nat.le_trans (List.countP_mono_left fun i _ on => decide_eq_true (lt_of_testBit small on))
    (this n fits)

/-- The ones in the first `k` states. -/
def weight (stream : List Nat) (k : Nat) : Nat := ((stream.take k).map countOnes).sum

theorem weight_cons {k : Nat} : weight (a :: past) (k + 1) = countOnes a + weight past k := rfl

theorem weight_le (stream : List Nat) (k : Nat) : weight stream k ≤ 12 * k := by
  induction k generalizing stream with
  | zero => simp [weight]
  | succ k ih => cases stream with
    | nil => simp [weight]
    | cons a stream => have := ih stream; have := countOnes_le a; rw [weight_cons]; omega

private theorem zeros_add_ones (fits : n ≤ 12) {l : List Nat} (small : ∀ a ∈ l, a < 2 ^ n) :
    (l.map (n - countOnes ·)).sum + (l.map countOnes).sum = l.length * n := by
  induction l with
  | nil => simp
  | cons a l ih =>
    have := ih (List.forall_mem_cons.1 small).2
    have := ones_le_nodes fits (small a (by simp))
    simp only [List.map_cons, List.sum_cons, List.length_cons, Nat.succ_mul]
    omega

section
variable {x lag earlier need : Nat} (fits : n ≤ 12) (small : ∀ a ∈ x :: past, a < 2 ^ n)
  (found : past[lag]? = some earlier)
include fits small found

private theorem lost_of_growth (contains : earlier ||| x = x)
    (full : (lag + 1) * n < weight (x :: past) (lag + 1) + need) :
    LostAfter n x past rounds need := by
  intro T _ wins
  have bound :=
    wins_le_room (le := Within) (room := (n - countOnes ·)) numbered_onto network_monotone
    (fun a b ha hb h => by have := ones_grow fits ha h; have := ones_le_nodes fits hb; grind)
    small found (contains ▸ fun i on => by grind [numbered]) wins
  have total := zeros_add_ones fits (l := (x :: past).take (lag + 1))
    fun a h => small a (List.mem_of_mem_take h)
  have := Nat.mul_le_mul_right n (List.length_take_le (lag + 1) (x :: past))
  simp only [weight, List.take_succ_cons, List.map_cons, List.sum_cons] at total full this
  omega

private theorem lost_of_decline (inside : earlier ||| x = earlier)
    (empty : weight (x :: past) (lag + 1) < need) : LostAfter n x past rounds need :=
  fun _ _ wins => Nat.not_le.2 empty <|
    wins_le_room (le := fun a b => Within b a) (room := countOnes) numbered_onto
      (fun f a b => network_monotone f b a)
      (fun a b _ hb h => by have := ones_grow fits hb h; grind)
      small found (inside ▸ fun i on => by grind [numbered]) wins
end

namespace Past

variable {p : Past}

/-- `near` and `weights` describe these earlier states. -/
structure Recent (p : Past) (past : List Nat) : Prop where
  near : ∀ k < 4, lane p.near k = past[k]?.getD 0
  weights : ∀ k < 4, lane p.weights k = weight past k

structure Valid (p : Past) (past : List Nat) : Prop extends p.Recent past where
  long : 4 ≤ past.length
  far : ∀ k < 4, lane p.far k ∈ past

theorem Recent.weights_with (valid : p.Recent past) (small : x.toNat < 4096) :
    ∀ k < 4, lane (p.weights + spread (ones x)) k = weight (x.toNat :: past) (k + 1) := by
  have few := countOnes_le x.toNat
  have each := lane_spread (x := ones x) (by rw [toNat_ones small]; omega)
  rw [toNat_ones small] at each
  intro k hk
  rw [lane_add (fun k hk => by have := weight_le past k; rw [valid.weights k hk, each k hk]; omega)
    k hk,
    valid.weights k hk, each k hk]
  exact Nat.add_comm _ _

theorem push_near {keep} : (p.push x keep).near = p.near <<< 16 + x := by rw [push]

theorem push_weights {keep} : (p.push x keep).weights = (p.weights + spread (ones x)) <<< 16 := by
  rw [push]

theorem Recent.push {keep} (valid : p.Recent past) (small : x.toNat < 4096) :
    (p.push x keep).Recent (x.toNat :: past) where
  near k hk := by
    rw [push_near, lane_shift_add (by omega) k hk]
    have := valid.near (k - 1) (by omega)
    cases k <;> simp_all
  weights k hk := by
    rw [push_weights, lane_shift k hk]
    cases k with
    | zero => simp [weight]
    | succ k =>
      rw [if_neg k.succ_ne_zero, Nat.add_sub_cancel, valid.weights_with small k (by omega)]

theorem Recent.found {k : Nat} (valid : p.Recent past) (long : 4 ≤ past.length) (hk : k < 4) :
    past[k]? = some (lane p.near k) := by
  rw [valid.near k hk, List.getElem?_eq_getElem (by omega)]; rfl

theorem Valid.push {keep} (valid : p.Valid past) (small : x.toNat < 4096) :
    (p.push x keep).Valid (x.toNat :: past) := by
  refine ⟨valid.toRecent.push small, Nat.le_succ_of_le valid.long, fun k hk => .tail _ ?_⟩
  cases keep
  · exact valid.far k hk
  · simp only [Past.push, if_true]
    rw [lane_shift_add (toNat_shift_48 ▸ lane_lt _ 3 (by decide)) k hk, toNat_shift_48]
    split
    · exact List.mem_of_getElem? (valid.found valid.long (by decide))
    · exact valid.far _ (by omega)

theorem of_recent (small : ∀ a ∈ past, a < 4096) : (Past.of past).Recent past := by
  induction past with
  | nil => constructor <;> simp [Past.of, lane, weight]
  | cons a past ih =>
    obtain ⟨x, rfl⟩ := exists_word (n := 12) (Nat.le_refl _) (small a (by simp))
    simpa [Past.of] using (ih (List.forall_mem_cons.1 small).2).push (small x.toNat (by simp))

private theorem eq_of_xor_lt_one (h : a ^^^ b < 1) : a = b := Nat.eq_of_testBit_eq fun i => by
  simpa using congrArg (·.testBit i) (Nat.lt_one_iff.1 h)

theorem Valid.settles {nodes need : Word} (valid : p.Valid past) (fits : nodes.toNat ≤ 12)
    (small : ∀ a ∈ x.toNat :: past, a < 2 ^ nodes.toNat) (positive : 0 < need.toNat)
    (few : need.toNat < 1000) (h : p.settles (cellsOf nodes) x need) :
    LostAfter nodes.toNat x.toNat past rounds need.toNat := by
  have narrow {a} (h : a ∈ x.toNat :: past) : a < 2 ^ 15 := by
    have := lt_lane fits (small a h); omega
  have smallX := lt_lane fits (small x.toNat (by simp))
  have found {k} := valid.found (k := k) valid.long
  have here := lane_spread (x := x) (by omega)
  have one := lane_spread (x := 1) (by decide)
  have needs := lane_spread (x := need) (by omega)
  have cells := lane_cellsOf fits
  have weights := valid.weights_with smallX
  have light (k) := weight_le (x.toNat :: past) (k + 1)
  have total := lane_add (a := p.weights + spread (ones x)) (b := spread need) fun k hk => by
    have := light k; rw [weights k hk, needs k hk]; omega
  -- No lane is wide enough to carry into the next.
  have narrowHere (k hk) : lane (spread x) k < 2 ^ 15 := here k hk ▸ narrow (by simp)
  have narrowNear (k hk) : lane p.near k < 2 ^ 15 :=
    narrow (.tail _ (List.mem_of_getElem? (found hk)))
  have narrowFar (k hk) : lane p.far k < 2 ^ 15 := narrow (.tail _ (valid.far k hk))
  have narrowUnion (k hk) : lane (p.near ||| spread x) k < 2 ^ 15 :=
    lane_or ▸ Nat.or_lt_two_pow (narrowNear k hk) (narrowHere k hk)
  obtain ⟨k, hk, clear⟩ := exists_top_clear (bne_iff_ne.1 h)
  have differs {a b} (ha : ∀ k < 4, lane a k < 2 ^ 15) (hb : ∀ k < 4, lane b k < 2 ^ 15) :
      (lane (atLeast (a ^^^ b) (spread 1)) k).testBit 15 = decide (lane a k ≠ lane b k) := by
    rw [top_atLeast (fun k hk => lane_xor ▸ Nat.xor_lt_two_pow (ha k hk) (hb k hk))
      (fun k hk => by rw [one k hk]; decide) hk, one k hk, lane_xor, decide_eq_decide]
    exact ⟨fun h same => by simp [same] at h, fun h => Nat.not_lt.1 (mt eq_of_xor_lt_one h)⟩
  simp only [lane_and, lane_or, Nat.testBit_and, Nat.testBit_or, differs narrowUnion narrowHere,
    differs narrowUnion narrowNear, differs narrowNear narrowHere,
    differs narrowFar narrowHere] at clear
  rw [top_atLeast (by simp only [forall_lanes] at cells ⊢; omega)
      (fun k hk => by have := light k; rw [total k hk, weights k hk, needs k hk]; omega) hk,
    top_atLeast (fun k hk => by have := light k; rw [weights k hk]; omega)
      (fun k hk => by rw [needs k hk]; omega) hk,
    total k hk, weights k hk, needs k hk, cells k hk, here k hk] at clear
  simp only [Bool.and_eq_true, Bool.or_eq_true, decide_eq_true_eq, Classical.not_and_iff_not_or_not,
    not_or, ne_eq, Decidable.not_not, Nat.not_le] at clear
  rcases clear with (⟨contains, full⟩ | ⟨inside, empty⟩) | repeats | repeats
  · exact lost_of_growth fits small (found hk) contains full
  · exact lost_of_decline fits small (found hk) inside empty
  · exact .of_repeat (repeats ▸ List.mem_of_getElem? (found hk)) positive
  · exact .of_repeat (repeats ▸ valid.far k hk) positive

end Past

end Checker
