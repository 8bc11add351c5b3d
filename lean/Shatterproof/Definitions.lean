/-!
# Definitions

Everything that the theorems and the checker's soundness speak of. Section and definition numbers
are those of Raman, Subedi and Tewari, *The Complexity of Sequential Prediction in Dynamical
Systems* (arXiv 2402.06614).
-/

namespace Shatterproof

open Classical

variable {X : Type}

/-! ## Classes and streams (Section 2.1) -/

/-- A set of evolution functions on the states `X`: `F f` says that `f` is a member. -/
abbrev Class (X : Type) := (X → X) → Prop

/-- The stream x₀, f(x₀), f(f(x₀)), ... -/
def stream (f : X → X) (x₀ : X) : Nat → X
  | 0 => x₀
  | t + 1 => f (stream f x₀ t)

/-- The first `t` terms of a sequence: `[x 0, ..., x (t - 1)]`. -/
def before {α : Type} (x : Nat → α) (t : Nat) : List α := (List.range t).map x

/-- A class, with an optional limit on the rounds and an optional given start. The paper's C_T is
`horizon := some T` with no start. -/
structure Game (X : Type) where
  members : Class X
  horizon : Option Nat := none
  start : Option X := none

/-- The game may be played for `T` rounds from `x₀`. -/
def Game.Allows (G : Game X) (x₀ : X) (T : Nat) : Prop :=
  (∀ x, G.start = some x → x₀ = x) ∧ (∀ H, G.horizon = some H → T ≤ H)

/-! ## Learners (Section 2.2) -/

/-- A deterministic learner predicts the next state from the states so far, oldest first. -/
abbrev Learner (X : Type) := List X → X

/-- In how many of the rounds 1, ..., `T` the learner predicts the stream `x` wrongly. -/
noncomputable def mistakes (A : Learner X) (x : Nat → X) (T : Nat) : Nat :=
  (List.range T).countP fun t => A (before x (t + 1)) ≠ x (t + 1)

/-- The learner makes at most `d` mistakes on every stream of the game. -/
def Game.MistakeBound (G : Game X) (A : Learner X) (d : Nat) : Prop :=
  ∀ f x₀ T, G.members f → G.Allows x₀ T → mistakes A (stream f x₀) T ≤ d

/-- Every learner makes at least `d` mistakes on some stream of the game. -/
def Game.Forces (G : Game X) (d : Nat) : Prop :=
  ∀ A : Learner X, ∃ f x₀ T, G.members f ∧ G.Allows x₀ T ∧ d ≤ mistakes A (stream f x₀) T

/-! ## Trees (Definitions 3 to 5) -/

/-- A trajectory tree gives the state at the node that a list of turns leads to. The root is `[]`.
A path is a sequence of turns `σ : Nat → Bool`. A tree of depth `T` is read only to that depth. -/
abbrev Tree (X : Type) := List Bool → X

/-- On each path, some member maps each of the first `T` states to the next. -/
def Shatters (F : Class X) (tree : Tree X) (T : Nat) : Prop :=
  ∀ σ : Nat → Bool, ∃ f, F f ∧ ∀ t < T, f (tree (before σ t)) = tree (before σ (t + 1))

/-- How many of the first `T` nodes of the path `σ` have two children with different states. -/
noncomputable def branchings (tree : Tree X) (σ : Nat → Bool) (T : Nat) : Nat :=
  (List.range T).countP fun t => tree (before σ t ++ [false]) ≠ tree (before σ t ++ [true])

/-- C ≥ d: some shattered tree has at least `d` branchings on every path. -/
def Game.AtLeast (G : Game X) (d : Nat) : Prop :=
  ∃ (tree : Tree X) (T : Nat),
    G.Allows (tree []) T ∧ Shatters G.members tree T ∧ ∀ σ, d ≤ branchings tree σ T

/-- C ≤ d. -/
def Game.AtMost (G : Game X) (d : Nat) : Prop := ¬ G.AtLeast (d + 1)

/-! ## Threshold networks (Theorem 3.7) -/

/-- A state of `n` nodes, each on or off. -/
abbrev State (n : Nat) := Fin n → Bool

/-- An `n` by `n` matrix of zeros and ones. -/
abbrev Matrix (n : Nat) := Fin n → Fin n → Bool

/-- The map x ↦ [Wx > 0]. -/
def network {n : Nat} (W : Matrix n) (x : State n) : State n :=
  fun i => ((List.finRange n).map fun j => (W i j).toNat * (x j).toNat).sum > 0

/-- The class of all 0/1 threshold networks on `n` nodes. -/
def threshold (n : Nat) : Class (State n) := fun f => ∃ W : Matrix n, f = network W

/-- The same with the weights -1, 0 and 1, a class that the paper does not treat. -/
def signedThreshold (n : Nat) : Class (State n) := fun f =>
  ∃ W : Fin n → Fin n → Int, (∀ i j, (W i j).natAbs ≤ 1) ∧
    f = fun x i => decide (((List.finRange n).map fun j => W i j * (x j).toNat).sum > 0)

end Shatterproof
