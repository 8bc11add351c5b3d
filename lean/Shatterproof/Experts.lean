import Shatterproof.Adversary
import Shatterproof.Sums

/-!
# Counting leaves by their guesses

An expert guesses each state from the one before. A wrong guess costs it a life, and then it sits
out `rest` rounds. Of the leaves of a tree with `d` branchings on each path, it lives to reach at
most `leaves d`. So if some expert lives on each member's stream, these numbers add up to `2 ^ d`
or more.
-/

namespace Shatterproof

open Classical

variable {X : Type}

structure Expert (X : Type) where
  guess : X → X
  rest : Nat
  /-- The rounds that it has yet to sit out. -/
  waiting : Nat
  lives : Nat

namespace Expert

/-- The expert after a round from `x` to `y`. -/
noncomputable def next (e : Expert X) (x y : X) : Expert X :=
  if 0 < e.waiting then { e with waiting := e.waiting - 1 }
  else if e.guess x = y then e
  else { e with waiting := e.rest, lives := e.lives - 1 }

/-- The expert never dies on the stream `x`: some quantity starts below its lives, never rises, and
falls in the `rest + 1` rounds that end with any wrong guess. -/
def Survives (e : Expert X) (x : Nat → X) : Prop :=
  ∃ budget : Nat → Nat, budget 0 < e.lives ∧ (∀ t, budget (t + 1) ≤ budget t) ∧
    ∀ t, e.guess (x (t + e.waiting)) ≠ x (t + e.waiting + 1) → budget (t + e.rest + 1) < budget t

def leaves (e : Expert X) (d : Nat) : Nat :=
  2 ^ (e.waiting + e.rest * (e.lives - 1)) * sumBelow e.lives (binomial d)

theorem Survives.next {e : Expert X} {x : Nat → X} (h : e.Survives x) :
    (e.next (x 0) (x 1)).Survives fun t => x (t + 1) := by
  obtain ⟨budget, start, falls, pays⟩ := h
  unfold Expert.next
  split
  · exact ⟨budget, start, falls, fun t => by have := pays t; grind⟩
  split
  · exact ⟨fun t => budget (t + 1), Nat.lt_of_le_of_lt (falls 0) start, fun t => falls _,
      fun t => by have := pays (t + 1); grind⟩
  · exact ⟨fun t => budget (t + e.rest + 1), by have := pays 0; grind,
      fun t => by have := falls (t + e.rest + 1); grind,
      fun t => by have := pays (t + e.rest + 1); grind⟩

theorem leaves_step (e : Expert X) (x y : X) (d : Nat) : (e.next x y).leaves d ≤ e.leaves d := by
  obtain ⟨guess, rest, waiting, lives⟩ := e
  unfold next
  split
  · exact Nat.mul_le_mul_right _ (Nat.pow_le_pow_right (by decide) (by simp))
  split
  · exact Nat.le_refl _
  match lives with
  | 0 | 1 => simp [leaves, sumBelow]
  | lives + 2 =>
    exact Nat.mul_le_mul (Nat.pow_le_pow_right (by decide) (by simp [Nat.mul_succ]; omega))
      (Nat.le_add_right ..)

theorem leaves_fork (e : Expert X) (x : X) {y z : X} (hne : y ≠ z) (d : Nat) :
    (e.next x y).leaves d + (e.next x z).leaves d ≤ e.leaves (d + 1) := by
  obtain ⟨guess, rest, waiting, lives⟩ := e
  cases lives with
  | zero => simp [next, apply_ite (leaves · d), leaves.eq_1 ⟨_, _, _, _⟩, sumBelow]
  | succ lives =>
    cases waiting with
    | succ waiting =>
      simp only [next, Nat.succ_pos, if_pos, leaves, sum_binomial_succ, Nat.add_sub_cancel]
      rw [Nat.add_right_comm waiting, Nat.two_pow_succ, ← Nat.add_mul]
      exact Nat.mul_le_mul_left _ (Nat.le_add_right ..)
    | zero =>
      let e : Expert X := ⟨guess, rest, 0, lives + 1⟩
      have wrong {y} (h : guess x ≠ y) :
          (e.next x y).leaves d = 2 ^ (rest * lives) * sumBelow lives (binomial d) := by
        cases lives <;> simp [e, next, h, leaves, sumBelow, Nat.mul_succ, Nat.add_comm]
      have total : e.leaves (d + 1) =
          e.leaves d + 2 ^ (rest * lives) * sumBelow lives (binomial d) := by
        simp [e, leaves, sum_binomial_succ, Nat.mul_add]
      have := e.leaves_step x y d
      have := e.leaves_step x z d
      show (e.next x y).leaves d + (e.next x z).leaves d ≤ e.leaves (d + 1)
      by_cases right : guess x = y
      · have := wrong (right ▸ hne); omega
      · have := wrong right; omega

end Expert

theorem Wins.two_pow_le {V : Class X} {x : X} {T d : Nat} (h : Wins V x T d)
    (experts : List (Expert X)) (cover : ∀ f, V f → ∃ e ∈ experts, e.Survives (stream f x)) :
    2 ^ d ≤ (experts.map (·.leaves d)).sum := by
  have onward {V : Class X} {x : X} {experts : List (Expert X)} (y)
      (cover : ∀ f, V f → ∃ e ∈ experts, e.Survives (stream f x)) :
      ∀ f, V.after x y f → ∃ e ∈ experts.map (·.next x y), e.Survives (stream f y) := by
    rintro f ⟨hf, rfl⟩
    obtain ⟨e, he, survives⟩ := cover f hf
    exact ⟨_, List.mem_map_of_mem he, funext (stream_succ f x) ▸ survives.next⟩
  induction h generalizing experts with
  | stop hf =>
    obtain ⟨e, he, _, alive, _⟩ := cover _ hf
    refine List.sum_pos_iff_exists_pos_nat.2 ⟨_, List.mem_map_of_mem he, ?_⟩
    refine Nat.mul_pos (Nat.two_pow_pos _) ?_
    rw [← Nat.sub_add_cancel (Nat.zero_lt_of_lt alive), sum_binomial_zero]
    decide
  | @step V x y T d _ ih =>
    refine Nat.le_trans (ih _ (onward y cover)) ?_
    clear cover
    induction experts with
    | nil => exact Nat.le_refl _
    | cons e _ ih => exact Nat.add_le_add (e.leaves_step x y d) ih
  | @fork V x y z T d hne _ _ ihy ihz =>
    rw [Nat.two_pow_succ]
    refine Nat.le_trans (Nat.add_le_add (ihy _ (onward y cover)) (ihz _ (onward z cover))) ?_
    clear cover
    induction experts with
    | nil => exact Nat.le_refl _
    | cons e _ ih =>
      have := e.leaves_fork x hne d
      simp only [List.map_cons, List.sum_cons]
      omega

/-- Different leaves have different witnesses. -/
theorem Wins.two_pow_le_length {V : Class X} {x : X} {T d : Nat} (h : Wins V x T d)
    (members : List (X → X)) (cover : ∀ f, V f → f ∈ members) : 2 ^ d ≤ members.length := by
  simpa [Function.comp_def, Expert.leaves, sumBelow, binomial, List.map_const'] using
    h.two_pow_le (members.map (⟨·, 0, 0, 1⟩)) fun f hf =>
      ⟨_, List.mem_map_of_mem (cover f hf), fun _ => 0, by simp [stream]⟩

end Shatterproof
