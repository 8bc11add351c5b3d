import Shatterproof.UpperBound
import Checker.Rules

/-! # The `cycles` lemma: the test of `Shatterproof/IntegerTest.lean`, in a form that runs -/

namespace Checker

open Shatterproof

/-- The sum of the first `k` binomials of `d`, and the next one. -/
def binomialSum (d : Nat) : (k : Nat) → Nat × Nat
  | 0 => (0, 1)
  | k + 1 => let (sum, next) := binomialSum d k; (sum + next, (d - k) * next / (k + 1))

theorem binomialSum_eq (d k : Nat) : binomialSum d k = (sumBelow k (binomial d), binomial d k) := by
  rw [binomial_eq_quick]
  induction k <;> simp [binomialSum, sumBelow, quickBinomial, *]

/-- Whether `descriptions n d < 2 ^ d`. -/
def excludes (n d : Nat) : Bool :=
  let terms := sumBelow (n + 1) fun c =>
    ((n - c + 1) ^ c * (binomialSum d (c + 1)).1) <<< ((c + 1) * (n - c - 1))
  (3 * factorial n * terms).log2 < d

theorem Lost.of_excludes {n d : Nat} {x : State n} {rounds : Option Nat} (h : excludes n d) :
    Lost (threshold n) x rounds d := fun _ _ wins => by
  refine not_log2_lt wins.two_pow_le_descriptions ?_
  simpa only [excludes, descriptions, binomialSum_eq, Nat.shiftLeft_eq, decide_eq_true_eq,
    Nat.mul_right_comm _ (sumBelow _ _) (2 ^ _)] using h

end Checker
