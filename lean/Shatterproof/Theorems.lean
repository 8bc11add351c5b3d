import Shatterproof.BestLearner
import Shatterproof.Growth
import Shatterproof.Signed.Growth

/-!
# The theorems

The statements use only `Definitions.lean` and, for `descriptions`, `IntegerTest.lean`. The build
fails if a proof rests on anything but Lean's three standard axioms.
-/

namespace Shatterproof

/-! ## The tree's value is the best learner's mistake bound -/

/-- C ≥ d exactly when every learner can be made to err `d` times. -/
theorem atLeast_iff_forces {X : Type} [Nonempty X] (G : Game X) (d : Nat) :
    G.AtLeast d ↔ G.Forces d :=
  ⟨Game.AtLeast.forces, Game.Forces.atLeast⟩

/-- C ≤ d exactly when some learner never errs more than `d` times. -/
theorem atMost_iff_learner {X : Type} [Nonempty X] (G : Game X) (d : Nat) :
    G.AtMost d ↔ ∃ A, G.MistakeBound A d :=
  ⟨Game.AtMost.learner, fun ⟨_, h⟩ => h.atMost⟩

/-- With a horizon `T`, C is the paper's C_T, which takes trees of depth exactly `T`. -/
theorem horizon_is_depth {X : Type} (F : Class X) (T d : Nat) :
    Game.AtLeast { members := F, horizon := some T } d ↔
      ∃ tree, Shatters F tree T ∧ ∀ σ, d ≤ branchings tree σ T :=
  atLeast_horizon_iff

/-! ## Threshold networks: the conjecture is false -/

/-- C_T ≥ min(T, (n - 2)(n - 4)/8). -/
theorem quadratic_lower_bound_horizon (n : Nat) (h : 5 ≤ n) : ∃ d, (n - 2) * (n - 4) ≤ 8 * d ∧
    ∀ T, Game.AtLeast { members := threshold n, horizon := some T } (min T d) :=
  one_selector_cycle h

/-- C ≥ (n - 2)(n - 4)/8. -/
theorem quadratic_lower_bound (n : Nat) (h : 5 ≤ n) :
    ∃ d, (n - 2) * (n - 4) ≤ 8 * d ∧ Game.AtLeast { members := threshold n } d :=
  (one_selector_cycle h).imp fun d ⟨large, forced⟩ => ⟨large, Nat.min_self d ▸ (forced d).unlimited⟩

/-- C is not O(n): no `c` has C ≤ cn for all large `n`. -/
theorem not_linear : ¬ ∃ c N, ∀ n ≥ N, Game.AtMost { members := threshold n } (c * n) := by
  rintro ⟨c, N, linear⟩
  obtain ⟨d, large, forced⟩ := quadratic_lower_bound (8 * c + N + 6) (by omega)
  refine linear _ (by omega) (forced.mono ?_)
  rw [show 8 * c + N + 6 - 2 = 8 * c + N + 4 by omega,
    show 8 * c + N + 6 - 4 = 8 * c + N + 2 by omega] at large
  grind

/-! ## Threshold networks: the upper bound, with any horizon and any start -/

/-- The integer test: if `d + 1` fails it, then C ≤ d. -/
theorem integer_test {n d : Nat} (horizon : Option Nat) (start : Option (State n))
    (fails : descriptions n (d + 1) < 2 ^ (d + 1)) : Game.AtMost ⟨threshold n, horizon, start⟩ d :=
  fun tree =>
    let ⟨_, _, _, wins⟩ := Game.atLeast_iff_wins.1 tree
    Nat.not_le.2 fails wins.two_pow_le_descriptions

/-- C ≤ n²/4 + 4(n + 1)(log₂ n + 1), where the quotient and the logarithm are rounded down. -/
theorem upper_bound (n : Nat) (horizon : Option Nat) (start : Option (State n)) :
    Game.AtMost ⟨threshold n, horizon, start⟩ (n * n / 4 + 4 * (n + 1) * (n.log2 + 1)) :=
  fun tree =>
    let ⟨_, _, _, wins⟩ := Game.atLeast_iff_wins.1 tree
    Nat.not_succ_le_self _ wins.le_quarter

/-! ## Threshold networks: both sides -/

/-- C = (1/4 + o(1)) n²: for each `k` and all large `n`, (1 - 1/k) n²/4 ≤ C ≤ (1 + 1/k) n²/4. -/
theorem leading_constant (k : Nat) : ∃ N, ∀ n ≥ N, ∃ lower upper,
    Game.AtLeast { members := threshold n } lower ∧ k * (n * n) ≤ 4 * k * lower + n * n ∧
    Game.AtMost { members := threshold n } upper ∧ 4 * k * upper ≤ k * (n * n) + n * n := by
  refine ⟨2 * ((8 * k + 2) * (8 * k + 2)) + 32 * k * (4 * (32 * k)) + 1, fun n large => ?_⟩
  obtain ⟨lower, close, forced⟩ := lower_quarter (n := n) (k := k) (by omega)
  exact ⟨lower, _, forced, close, upper_bound n none none, upper_quarter (by omega)⟩

/-- 156 ≤ C ≤ 548 on 32 nodes. -/
theorem nodes_32 :
    Game.AtLeast { members := threshold 32 } 156 ∧ Game.AtMost { members := threshold 32 } 548 :=
  ⟨Counter.atLeast { q := 13, selectors := [3, 4] } (m := 12) (by decide) (by decide),
    integer_test none none (by rw [descriptions, binomial_eq_quick]; decide +kernel)⟩

/-- 14399 ≤ C ≤ 20109 on 256 nodes. -/
theorem nodes_256 : Game.AtLeast { members := threshold 256 } 14399 ∧
    Game.AtMost { members := threshold 256 } 20109 :=
  ⟨Counter.atLeast { q := 121, selectors := [3, 5, 8] } (m := 119) (by decide) (by decide),
    integer_test none none (by rw [descriptions, binomial_eq_quick]; decide +kernel)⟩

/-! ## Signed weights: C = (log₂ 3 + o(1)) n² -/

/-- For each fraction a/b below log₂ 3 and all large `n`, C ≥ (a/b) n². -/
theorem signed_lower_bound (a b : Nat) (h : 2 ^ a < 3 ^ b) : ∃ N, ∀ n ≥ N, ∃ d,
    a * (n * n) ≤ b * d ∧ Game.AtLeast { members := signedThreshold n } d :=
  Signed.lower_log_three h

/-- C ≤ n² log₂ 3, with any horizon and any start. -/
theorem signed_upper_bound {n d : Nat} (horizon : Option Nat) (start : Option (State n))
    (tree : Game.AtLeast ⟨signedThreshold n, horizon, start⟩ d) : 2 ^ d ≤ 3 ^ (n * n) :=
  let ⟨_, _, _, wins⟩ := Game.atLeast_iff_wins.1 tree
  Signed.two_pow_le_matrices wins

/-! ## The axioms -/

/-- info: 'Shatterproof.atLeast_iff_forces' depends on axioms:
[propext, Classical.choice, Quot.sound] -/
#guard_msgs (whitespace := lax) in #print axioms atLeast_iff_forces

/-- info: 'Shatterproof.atMost_iff_learner' depends on axioms:
[propext, Classical.choice, Quot.sound] -/
#guard_msgs (whitespace := lax) in #print axioms atMost_iff_learner

/-- info: 'Shatterproof.horizon_is_depth' depends on axioms:
[propext, Classical.choice, Quot.sound] -/
#guard_msgs (whitespace := lax) in #print axioms horizon_is_depth

/-- info: 'Shatterproof.quadratic_lower_bound_horizon' depends on axioms:
[propext, Classical.choice, Quot.sound] -/
#guard_msgs (whitespace := lax) in #print axioms quadratic_lower_bound_horizon

/-- info: 'Shatterproof.quadratic_lower_bound' depends on axioms:
[propext, Classical.choice, Quot.sound] -/
#guard_msgs (whitespace := lax) in #print axioms quadratic_lower_bound

/-- info: 'Shatterproof.not_linear' depends on axioms:
[propext, Classical.choice, Quot.sound] -/
#guard_msgs (whitespace := lax) in #print axioms not_linear

/-- info: 'Shatterproof.integer_test' depends on axioms:
[propext, Classical.choice, Quot.sound] -/
#guard_msgs (whitespace := lax) in #print axioms integer_test

/-- info: 'Shatterproof.upper_bound' depends on axioms:
[propext, Classical.choice, Quot.sound] -/
#guard_msgs (whitespace := lax) in #print axioms upper_bound

/-- info: 'Shatterproof.leading_constant' depends on axioms:
[propext, Classical.choice, Quot.sound] -/
#guard_msgs (whitespace := lax) in #print axioms leading_constant

/-- info: 'Shatterproof.nodes_32' depends on axioms:
[propext, Classical.choice, Quot.sound] -/
#guard_msgs (whitespace := lax) in #print axioms nodes_32

/-- info: 'Shatterproof.nodes_256' depends on axioms:
[propext, Classical.choice, Quot.sound] -/
#guard_msgs (whitespace := lax) in #print axioms nodes_256

/-- info: 'Shatterproof.signed_lower_bound' depends on axioms:
[propext, Classical.choice, Quot.sound] -/
#guard_msgs (whitespace := lax) in #print axioms signed_lower_bound

/-- info: 'Shatterproof.signed_upper_bound' depends on axioms:
[propext, Classical.choice, Quot.sound] -/
#guard_msgs (whitespace := lax) in #print axioms signed_upper_bound

end Shatterproof
