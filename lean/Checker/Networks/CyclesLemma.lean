import Shatterproof.UpperBound
import Checker.Rules

/-! # The `cycles` lemma: the test of `Shatterproof/IntegerTest.lean`, in a form that runs -/

namespace Checker

open Shatterproof

/-- The sum of the first `k` terms of `descriptions`, that of the first `k` binomials of `d`, and
the next binomial. -/
def partialSums (n d : Nat) : (k : Nat) → Nat × Nat × Nat
  | 0 => (0, 0, 1)
  | c + 1 =>
    let (terms, binomials, next) := partialSums n d c
    (terms + ((n - c + 1) ^ c * (binomials + next)) <<< ((c + 1) * (n - c - 1)),
      binomials + next, (d - c) * next / (c + 1))

theorem partialSums_eq (n d k : Nat) : partialSums n d k =
    (sumBelow k fun c =>
      (n - c + 1) ^ c * 2 ^ ((c + 1) * (n - c - 1)) * sumBelow (c + 1) (binomial d),
      sumBelow k (binomial d), binomial d k) := by
  rw [binomial_eq_quick]
  induction k <;>
    simp [partialSums, sumBelow, quickBinomial, Nat.shiftLeft_eq, Nat.mul_right_comm, *]

/-- Whether `descriptions n d < 2 ^ d`. -/
def excludes (n d : Nat) : Bool := (3 * factorial n * (partialSums n d (n + 1)).1).log2 < d

theorem Lost.of_excludes {n d : Nat} {x : State n} {rounds : Option Nat} (h : excludes n d) :
    Lost (threshold n) x rounds d := fun _ _ wins =>
  not_log2_lt wins.two_pow_le_descriptions <| by
    simpa only [excludes, descriptions, partialSums_eq, decide_eq_true_eq] using h

end Checker
