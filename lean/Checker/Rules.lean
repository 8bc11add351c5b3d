import Shatterproof.Adversary

/-!
# The rules that end a line of play

These are rules 1 to 4 and 7 of docs/proofs/search.md, and the symmetry behind rules 5 and 6. States are
given by number, and a stream is a list with the latest state first.
-/

namespace Checker

open Shatterproof

variable {X : Type} {F V V' : Class X} {state : Nat → X} {f g : X → X} {x p : X}
  {rounds : Option Nat} {T need : Nat} {past : List Nat}

/-- The adversary cannot force `need` mistakes from `x` in the rounds that are left. -/
def Lost (V : Class X) (x : X) (rounds : Option Nat) (need : Nat) : Prop :=
  ∀ T, (∀ H, rounds = some H → T ≤ H) → ¬ Wins V x T need

/-- The version space: the members that produce the stream. -/
def following (F : Class X) (state : Nat → X) : List Nat → Class X
  | y :: x :: past => (following F state (x :: past)).after (state x) (state y)
  | _ => F

theorem following_member : ∀ {stream}, following F state stream f → F f
  | [], h | [_], h => h
  | _ :: _ :: _, h => following_member h.1

/-- The learner predicts `p`. -/
theorem Lost.of_prediction (right : Lost (V.after x p) p (rounds.map (· - 1)) (need + 1))
    (wrong : ∀ y, y ≠ p → Lost (V.after x y) y (rounds.map (· - 1)) need) :
    Lost V x rounds (need + 1) := by
  intro T hT wins
  have fewer {T'} (h : T = T' + 1) : ∀ H, rounds.map (· - 1) = some H → T' ≤ H := by
    cases rounds <;> simp_all <;> omega
  cases wins with
  | @step _ _ y _ _ hy =>
    by_cases h : y = p
    · exact right _ (fewer rfl) (h ▸ hy)
    · exact wrong y h _ (fewer rfl) (hy.mono (fun _ => id) (Nat.le_refl _) (Nat.le_succ _))
  | @fork _ _ y z _ _ hne hy hz =>
    by_cases h : y = p
    · exact wrong z (h ▸ hne.symm) _ (fewer rfl) hz
    · exact wrong y h _ (fewer rfl) hy

theorem Lost.of_empty (h : ∀ f, ¬ V f) : Lost V x rounds need :=
  fun _ _ wins => wins.nonempty.elim h

theorem wins_le_rounds (wins : Wins V x T need) : need ≤ T := by
  induction wins <;> omega

/-- Rule 1. -/
theorem Lost.of_horizon {H : Nat} (h : H < need) : Lost V x (some H) need :=
  fun _ hT wins => by have := wins_le_rounds wins; have := hT H rfl; omega

/-- Each state of a stream but the latest has its image just before it in the list. -/
theorem image_at {a : Nat} : ∀ {lag x : Nat} {past : List Nat}, past[lag]? = some a →
    ∃ b, (x :: past)[lag]? = some b ∧ ∀ f, following F state (x :: past) f → f (state a) = state b
  | 0, x, _ :: _, h => ⟨x, rfl, fun _ hf => Option.some.inj h ▸ hf.2⟩
  | lag + 1, _, c :: past, h =>
    let ⟨b, hb, image⟩ := image_at (lag := lag) (x := c) (past := past) h
    ⟨b, hb, fun f hf => image f hf.1⟩

/-- Rule 2. -/
theorem Lost.of_repeat {x : Nat} (h : x ∈ past) (hneed : 0 < need) :
    Lost (following F state (x :: past)) (state x) rounds need := by
  rintro T - wins
  induction T generalizing x past with
  | zero => have := wins_le_rounds wins; omega
  | succ T ih =>
    obtain ⟨lag, found⟩ := List.getElem?_of_mem h
    obtain ⟨b, hb, image⟩ := image_at (F := F) (state := state) (x := x) found
    have forced {y d} (w : Wins ((following F state (x :: past)).after (state x) y) y T d) :
        y = state b := w.nonempty.elim fun f hf => hf.2 ▸ image f hf.1
    cases wins with
    | stop => omega
    | step hy => cases forced hy; exact ih (List.mem_of_getElem? hb) hy
    | fork hne hy hz => exact hne ((forced hy).trans (forced hz).symm)

open Classical in
/-- Rule 3. -/
theorem wins_le_count {ι : Type} {member : ι → X → X} {names : List ι} (wins : Wins V x T need)
    (listed : ∀ f, V f → ∃ i ∈ names, f = member i) : 2 ^ need ≤ names.length := by
  induction wins generalizing names with
  | stop hf => exact (listed _ hf).elim fun _ h => List.length_pos_of_mem h.1
  | step _ ih => exact ih fun f hf => listed f hf.1
  | @fork V x y z _ _ hne _ _ ihy ihz =>
    have left := @ihy (names.filter fun i => member i x = y) fun f hf => by
      obtain ⟨i, hi, rfl⟩ := listed f hf.1
      exact ⟨i, by simp [hi, hf.2], rfl⟩
    have right := @ihz (names.filter fun i => ¬ decide (member i x = y)) fun f hf => by
      obtain ⟨i, hi, rfl⟩ := listed f hf.1
      exact ⟨i, by simp [hi, hf.2, hne.symm], rfl⟩
    rw [List.length_eq_countP_add_countP fun i => member i x = y]
    simp only [List.countP_eq_length_filter]
    omega

theorem not_log2_lt {count : Nat} (enough : 2 ^ need ≤ count) : ¬ count.log2 < need :=
  Nat.not_lt.2 <|
    (Nat.le_log2 (Nat.ne_of_gt (Nat.lt_of_lt_of_le (Nat.two_pow_pos _) enough))).2 enough

theorem Lost.of_count {ι : Type} {member : ι → X → X} {names : List ι}
    (listed : ∀ f, V f → ∃ i ∈ names, f = member i) (few : names.length.log2 < need) :
    Lost V x rounds need := fun _ _ wins => not_log2_lt (wins_le_count wins listed) few

/-- Rule 4, for any order that the members preserve and along which `room` falls. -/
theorem wins_le_room {le : X → X → Prop} {room : Nat → Nat} {Valid : Nat → Prop}
    (onto : ∀ x, ∃ k, Valid k ∧ state k = x) (monotone : ∀ f a b, F f → le a b → le (f a) (f b))
    (falls : ∀ a b, Valid a → Valid b → le (state a) (state b) →
      room b ≤ room a ∧ (state a ≠ state b → room b < room a))
    {x lag earlier : Nat} (valid : ∀ a ∈ x :: past, Valid a) (found : past[lag]? = some earlier)
    (contains : le (state earlier) (state x))
    (wins : Wins (following F state (x :: past)) (state x) T need) :
    need ≤ room x + ((past.take lag).map room).sum := by
  induction T generalizing x past earlier need with
  | zero => have := wins_le_rounds wins; omega
  | succ T ih =>
    obtain ⟨next, hnext, image⟩ := image_at (F := F) (state := state) (x := x) found
    have split : room x + ((past.take lag).map room).sum =
        (((x :: past).take lag).map room).sum + room next := by
      have := List.take_add_one (l := x :: past) (i := lag)
      simpa [hnext] using congrArg (fun l => (l.map room).sum) this
    have child {y d} (w : Wins ((following F state (x :: past)).after (state x) y) y T d) :
        d ≤ room x + ((past.take lag).map room).sum ∧
          (state next ≠ y → d < room x + ((past.take lag).map room).sum) := by
      obtain ⟨y, hy, rfl⟩ := onto y
      obtain ⟨f, hf, hfx⟩ := w.nonempty
      have above := image f hf ▸ hfx ▸ monotone f _ _ (following_member hf) contains
      have := ih (List.forall_mem_cons.2 ⟨hy, valid⟩) hnext above w
      have := falls next y (valid _ (List.mem_of_getElem? hnext)) hy above
      exact ⟨by omega, fun hne => by have := this.2 hne; omega⟩
    cases wins with
    | stop => omega
    | step hy => exact (child hy).1
    | @fork _ _ y z _ _ hne hy hz =>
      by_cases h : state next = y
      · exact (child hz).2 (h ▸ hne)
      · exact (child hy).2 h

/-- Rule 7. -/
theorem Lost.of_ceiling {rounds' : Option Nat} {need' : Nat} (h : Lost F x rounds' need')
    (fewer : ∀ f, V f → F f) (sooner : ∀ H', rounds' = some H' → ∃ H, rounds = some H ∧ H ≤ H')
    (more : need' ≤ need) : Lost V x rounds need := fun T hT wins =>
  h T (fun H' hH' => (sooner H' hH').elim fun H hH => Nat.le_trans (hT H hH.1) hH.2)
    (wins.mono fewer (Nat.le_refl _) more)

/-- An involution of the states takes a win to a win. -/
theorem wins_mirrored {σ : X → X} (twice : ∀ x, σ (σ x) = x) (wins : Wins V x T need)
    (mirror : ∀ f, V f → V' (σ ∘ f ∘ σ)) : Wins V' (σ x) T need := by
  have after {V V' : Class X} (mirror : ∀ f, V f → V' (σ ∘ f ∘ σ)) (x y f) (hf : V.after x y f) :
      V'.after (σ x) (σ y) (σ ∘ f ∘ σ) := ⟨mirror f hf.1, by simp [twice, hf.2]⟩
  induction wins generalizing V' with
  | stop hf => exact .stop (mirror _ hf)
  | step _ ih => exact .step (ih (after mirror _ _))
  | fork hne _ _ ihy ihz =>
    exact .fork (fun h => hne (by simpa [twice] using congrArg σ h))
      (ihy (after mirror _ _)) (ihz (after mirror _ _))

theorem atMost_of_lost {G : Game X} {d : Nat}
    (h : ∀ x, (∀ s, G.start = some s → x = s) → Lost G.members x G.horizon (d + 1)) : G.AtMost d :=
  fun tree =>
    let ⟨x, T, allowed, wins⟩ := Game.atLeast_iff_wins.1 tree
    h x allowed.1 T allowed.2 wins

end Checker
