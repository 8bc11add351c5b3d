import Checker.Networks.Basic
import Checker.Nodes.Spaces

/-! # Containment, rule 4 of docs/proofs/search.md, for a class that is found to be monotone -/

namespace Checker

open Shatterproof

/-- Whether the nodes are bits, and turning one on turns no rule off. -/
def isMonotone (size : Nat) (factors : List Factor) : Bool :=
  size = 2 ^ factors.length && factors.all (·.values = 2) &&
    (List.range size).all fun x => (List.range factors.length).all fun j =>
      x.testBit j || factors.all fun factor =>
        factor.reading x fun less => factor.reading (x ||| 1 <<< j) fun more =>
          factor.rules.size.all fun r _ => less r ≤ more r

/-- For each state of `n` bits, how many of them are `bit`. -/
def bitCounts (n : Nat) (bit : Bool) : Array Nat :=
  .ofFn (n := 2 ^ n) fun x => (List.range n).countP (x.val.testBit · == bit)

/-- Whether a state of `past` is `related`, with less than `need` room in the states after it. -/
@[specialize] def closesIn (related : Nat → Bool) (room : Array Nat) (need sum : Nat) :
    (past : List Nat) → Bool
  | [] => false
  | a :: past => sum < need && (related a || closesIn related room need (sum + room.getD a 0) past)

def isContained (zeros ones : Array Nat) (x : Nat) (past : List Nat) (need : Nat) : Bool :=
  closesIn (fun a => a &&& x == a) zeros need (zeros.getD x 0) past ||
    closesIn (fun a => x &&& a == x) ones need (ones.getD x 0) past

variable {size n x need : Nat} {factors : List Factor} {past : List Nat}

private def Within (a b : Nat) : Prop := ∀ i, a.testBit i → b.testBit i

theorem digit_bit {radices : List Nat} (bits : ∀ radix ∈ radices, radix = 2) {i y : Nat}
    (hi : i < radices.length) : digit radices y i = (y.testBit i).toNat := by
  induction radices generalizing i y with
  | nil => cases hi
  | cons radix radices ih =>
    have ⟨two, rest⟩ := List.forall_mem_cons.1 bits
    cases i with
    | zero => simp [digit, two, Nat.toNat_testBit, -Nat.testBit_zero]
    | succ i => simpa [digit, two, Nat.testBit_succ] using ih rest (by simpa using hi)

/-- Turn on the bits of `b` one at a time. -/
private theorem le_of_steps {g : Nat → Nat} {a b : Nat} (ha : a < 2 ^ n) (hb : b < 2 ^ n)
    (step : ∀ x < 2 ^ n, ∀ j < n, ¬ x.testBit j → g x ≤ g (x ||| 1 <<< j)) (h : Within a b) :
    g a ≤ g b := by
  have upTo (k) (hk : k ≤ n) : g a ≤ g (a ||| b % 2 ^ k) := by
    induction k with
    | zero => simp [Nat.mod_one]
    | succ k ih =>
      refine Nat.le_trans (ih (by omega)) ?_
      by_cases new : b.testBit k ∧ ¬ a.testBit k
      · refine Nat.le_trans (step _ (Nat.or_lt_two_pow ha (Nat.lt_of_le_of_lt (Nat.mod_le ..) hb))
          k hk (by simp [new])) (Nat.le_of_eq (congrArg g (Nat.eq_of_testBit_eq fun i => ?_)))
        simp only [Nat.testBit_or, Nat.testBit_mod_two_pow, Nat.one_shiftLeft, Nat.testBit_two_pow]
        clear ih step h
        grind
      · refine Nat.le_of_eq (congrArg g (Nat.eq_of_testBit_eq fun i => ?_))
        simp only [Nat.testBit_or, Nat.testBit_mod_two_pow]
        clear ih step h
        grind
  have whole : a ||| b = b := Nat.eq_of_testBit_eq fun i => by simpa using h i
  simpa only [Nat.mod_eq_of_lt hb, whole] using upTo n (.refl)

private theorem countP_falls {p q : Nat → Bool} {l : List Nat} (h : ∀ i, p i → q i) :
    l.countP p ≤ l.countP q ∧ ∀ i ∈ l, p i ≠ q i → l.countP p < l.countP q := by
  induction l <;> grind

private theorem closesIn_sound {related room sum} (h : closesIn related room need sum past) :
    ∃ lag a, past[lag]? = some a ∧ related a ∧
      sum + ((past.take lag).map (room.getD · 0)).sum < need := by
  induction past generalizing sum with
  | nil => cases h
  | cons a past ih =>
    simp only [closesIn, Bool.and_eq_true, Bool.or_eq_true, decide_eq_true_eq] at h
    obtain ⟨few, here | later⟩ := h
    · exact ⟨0, a, rfl, here, few⟩
    · obtain ⟨lag, b, found, hb, few⟩ := ih later
      exact ⟨lag + 1, b, found, hb, by simpa [Nat.add_assoc] using few⟩

/-- Counting the bits that are `bit`, along any order in which they only get fewer. -/
private theorem lost_of_closesIn {F : Class Nat} {bit : Bool} {related rounds}
    (le : Nat → Nat → Prop) (fewer : ∀ a b, le a b → ∀ i, b.testBit i = bit → a.testBit i = bit)
    (closed : ∀ f, F f → ∀ x < 2 ^ n, f x < 2 ^ n)
    (monotone : ∀ f, F f → ∀ a < 2 ^ n, ∀ b < 2 ^ n, le a b → le (f a) (f b))
    (small : ∀ a ∈ x :: past, a < 2 ^ n) (relates : ∀ a, related a = true → le a x)
    (h : closesIn related (bitCounts n bit) need ((bitCounts n bit).getD x 0) past) :
    Lost (following F id (x :: past)) x rounds need := fun T _ wins => by
  obtain ⟨lag, a, found, ha, few⟩ := closesIn_sound h
  refine Nat.not_le.2 few <| wins_le_room (state := id) (Valid := fun _ => True)
    (le := fun a b => a < 2 ^ n ∧ b < 2 ^ n ∧ le a b) (room := ((bitCounts n bit).getD · 0))
    (fun x => ⟨x, trivial, rfl⟩)
    (fun f a b hf ⟨ha, hb, h⟩ => ⟨closed f hf a ha, closed f hf b hb, monotone f hf a ha b hb h⟩)
    ?_ (by simp) found
    ⟨small a (.tail _ (List.mem_of_getElem? found)), small x (by simp), relates a ha⟩ wins
  rintro a b - - ⟨ha : a < _, hb : b < _, h⟩
  have ⟨weak, strict⟩ := countP_falls (l := List.range n) (p := (b.testBit · == bit))
    (q := (a.testBit · == bit)) (by simpa using fewer a b h)
  simp only [bitCounts, Array.getD_eq_getD_getElem?, Array.getElem?_ofFn, ha, hb, dite_true]
  refine ⟨weak, fun differ => ?_⟩
  obtain ⟨i, hi⟩ := Nat.exists_testBit_ne_of_ne (x := a) (y := b) differ
  have := @lt_of_testBit n a i ha; have := @lt_of_testBit n b i hb
  exact strict i (by grind) (by grind)

theorem Lost.of_contained {rounds} (test : isMonotone size factors)
    (closed : ∀ f, Members size factors f → ∀ x < size, f x < size)
    (small : ∀ a ∈ x :: past, a < size)
    (h : isContained (bitCounts factors.length false) (bitCounts factors.length true) x past need) :
    Lost (following (Members size factors) id (x :: past)) x rounds need := by
  simp only [isMonotone, Bool.and_eq_true, decide_eq_true_eq, List.all_eq_true, List.mem_range,
    Factor.reading_eq, Bool.or_eq_true, Nat.all_eq_finRange_all, List.mem_finRange] at test
  obtain ⟨⟨rfl, bits⟩, steps⟩ := test
  have monotone (f) (hf : Members (2 ^ factors.length) factors f) (a) (ha : a < _) (b) (hb : b < _)
      (h : Within a b) : Within (f a) (f b) := fun i on => by
    have hi := lt_of_testBit (closed f hf a ha) on
    obtain ⟨r, hr, gives⟩ := hf.2 i hi
    have := le_of_steps (g := factors[i].gives r) ha hb
      (fun x hx j hj off => (steps x hx j hj).resolve_left off _ (by simp) ⟨r, hr⟩ trivial) h
    have bit y := @digit_bit (radices factors) (by simpa using bits) i y (by simpa using hi)
    rw [← gives a ha, ← gives b hb, bit, bit, on] at this
    grind
  have within {a b : Nat} (h : (a &&& b == a) = true) : Within a b := fun i on => by
    rw [← eq_of_beq h, Nat.testBit_and, Bool.and_eq_true] at on; exact on.2
  rcases Bool.or_eq_true_iff.1 h with rises | falls
  · exact lost_of_closesIn Within (by grind [Within]) closed monotone small (fun _ => within) rises
  · exact lost_of_closesIn (flip Within) (fun _ _ => id) closed
      (fun f hf a ha b hb => monotone f hf b hb a ha) small (fun _ => within) falls

end Checker
