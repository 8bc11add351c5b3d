import Shatterproof.Definitions

/-!
# Shattered trees, one round at a time

`Wins` is the inductive form of "a shattered tree has `d` branchings on every path". The other
proofs use it in place of the tree, through `Game.atLeast_iff_wins`.
-/

namespace Shatterproof

open Classical

variable {X : Type} {V V' : Class X} {f : X → X} {x : X} {T T' d d' : Nat}

/-- The members that map `x` to `y`. -/
def Class.after (V : Class X) (x y : X) : Class X := fun f => V f ∧ f x = y

/-- `Wins V x T d`: from `x`, the class `V` shatters a tree of depth `T` with `d` branchings. -/
inductive Wins : Class X → X → Nat → Nat → Prop
  | stop {V : Class X} {x : X} {T : Nat} {f : X → X} : V f → Wins V x T 0
  | step {V : Class X} {x y : X} {T d : Nat} : Wins (V.after x y) y T d → Wins V x (T + 1) d
  | fork {V : Class X} {x y z : X} {T d : Nat} :
      y ≠ z → Wins (V.after x y) y T d → Wins (V.after x z) z T d → Wins V x (T + 1) (d + 1)

theorem Wins.nonempty (h : Wins V x T d) : ∃ f, V f := by
  induction h with
  | stop hf => exact ⟨_, hf⟩
  | step _ ih => exact ih.imp fun _ => And.left
  | fork _ _ _ ih _ => exact ih.imp fun _ => And.left

theorem Wins.mono (h : Wins V x T d) (hV : ∀ f, V f → V' f) (hT : T ≤ T') (hd : d' ≤ d) :
    Wins V' x T' d' := by
  induction h generalizing V' T' d' with
  | stop hf => exact Nat.le_zero.1 hd ▸ .stop (hV _ hf)
  | step _ ih =>
    obtain ⟨T', rfl⟩ : ∃ k, T' = k + 1 := ⟨T' - 1, by omega⟩
    exact .step (ih (fun f hf => ⟨hV f hf.1, hf.2⟩) (by omega) hd)
  | fork hne hy _ ihy ihz =>
    obtain ⟨T', rfl⟩ : ∃ k, T' = k + 1 := ⟨T' - 1, by omega⟩
    cases d' with
    | zero => exact hy.nonempty.elim fun f hf => .stop (hV f hf.1)
    | succ d' =>
      exact .fork hne (ihy (fun f hf => ⟨hV f hf.1, hf.2⟩) (by omega) (by omega))
        (ihz (fun f hf => ⟨hV f hf.1, hf.2⟩) (by omega) (by omega))

@[simp] theorem before_zero {α : Type} (x : Nat → α) : before x 0 = [] := rfl

theorem before_succ {α : Type} (x : Nat → α) (t : Nat) :
    before x (t + 1) = x 0 :: before (fun t => x (t + 1)) t := by
  simp [before, List.range_succ_eq_map, Function.comp_def]

theorem before_succ_last {α : Type} (x : Nat → α) (t : Nat) :
    before x (t + 1) = before x t ++ [x t] := by
  simp [before, List.range_succ]

theorem stream_succ (f : X → X) (x : X) (t : Nat) : stream f x (t + 1) = stream f (f x) t := by
  induction t with
  | zero => rfl
  | succ t ih => exact congrArg f ih

/-- The subtree below the root's child `b`. -/
def Tree.child (tree : Tree X) (b : Bool) : Tree X := fun path => tree (b :: path)

/-- The tree with the root `x` and the given subtrees. -/
def Tree.join (x : X) (subtree : Bool → Tree X) : Tree X
  | [] => x
  | b :: path => subtree b path

/-- The path that turns to `b` and then follows `σ`. -/
def turn (b : Bool) (σ : Nat → Bool) : Nat → Bool
  | 0 => b
  | t + 1 => σ t

theorem branchings_succ (tree : Tree X) (σ : Nat → Bool) (T : Nat) :
    branchings tree σ (T + 1) = branchings (tree.child (σ 0)) (fun t => σ (t + 1)) T +
      if tree [false] ≠ tree [true] then 1 else 0 := by
  simp only [branchings, List.range_succ_eq_map, List.countP_cons, List.countP_map,
    Function.comp_def, before_succ, decide_eq_true_eq]
  rfl

theorem shatters_succ {tree : Tree X} :
    Shatters V tree (T + 1) ↔ ∀ b, Shatters (V.after (tree []) (tree [b])) (tree.child b) T := by
  constructor
  · intro h b σ
    obtain ⟨f, hf, follows⟩ := h (turn b σ)
    refine ⟨f, ⟨hf, follows 0 (by omega)⟩, fun t ht => ?_⟩
    have := follows (t + 1) (by omega)
    rwa [before_succ, before_succ (turn b σ)] at this
  · intro h σ
    obtain ⟨f, hf, follows⟩ := h (σ 0) fun t => σ (t + 1)
    refine ⟨f, hf.1, fun t ht => ?_⟩
    cases t with
    | zero => exact hf.2
    | succ t => rw [before_succ, before_succ σ]; exact follows t (by omega)

theorem wins_of_tree {tree : Tree X} (hs : Shatters V tree T)
    (hb : ∀ σ, d ≤ branchings tree σ T) : Wins V (tree []) T d := by
  induction T generalizing V tree d with
  | zero =>
    obtain ⟨f, hf, _⟩ := hs fun _ => true
    obtain rfl : d = 0 := Nat.le_zero.1 (hb fun _ => true)
    exact .stop hf
  | succ T ih =>
    have below (b) : Wins (V.after (tree []) (tree [b])) (tree [b]) T
        (d - if tree [false] ≠ tree [true] then 1 else 0) :=
      ih (shatters_succ.1 hs b) fun σ =>
        Nat.sub_le_of_le_add (branchings_succ tree (turn b σ) T ▸ hb (turn b σ))
    by_cases hne : tree [false] ≠ tree [true]
    · simp only [if_pos hne] at below
      exact (Wins.fork hne (below false) (below true)).mono (fun _ => id) (Nat.le_refl _) (by omega)
    · simp only [if_neg hne] at below
      exact .step (below false)

theorem Wins.tree (h : Wins V x T d) :
    ∃ tree : Tree X, tree [] = x ∧ Shatters V tree T ∧ ∀ σ, d ≤ branchings tree σ T := by
  induction h with
  | @stop V x T f hf =>
    exact ⟨fun path => stream f x path.length, rfl,
      fun σ => ⟨f, hf, fun t _ => by simp [before, stream]⟩, fun _ => Nat.zero_le _⟩
  | @step V x y T d _ ih =>
    obtain ⟨tree, rfl, hs, hb⟩ := ih
    refine ⟨.join x fun _ => tree, rfl, shatters_succ.2 fun _ => hs, fun σ => ?_⟩
    rw [branchings_succ]
    exact Nat.le_add_right_of_le (hb _)
  | @fork V x y z T d hne _ _ ihy ihz =>
    obtain ⟨left, rfl, hsl, hbl⟩ := ihy
    obtain ⟨right, rfl, hsr, hbr⟩ := ihz
    refine ⟨.join x fun b => cond b right left, rfl, shatters_succ.2 fun b => ?_, fun σ => ?_⟩
    · cases b <;> assumption
    · rw [branchings_succ, if_pos (by exact hne)]
      cases σ 0
      · exact Nat.succ_le_succ (hbl _)
      · exact Nat.succ_le_succ (hbr _)

theorem Game.atLeast_iff_wins {G : Game X} :
    G.AtLeast d ↔ ∃ x T, G.Allows x T ∧ Wins G.members x T d := by
  constructor
  · rintro ⟨tree, T, allowed, hs, hb⟩
    exact ⟨_, T, allowed, wins_of_tree hs hb⟩
  · rintro ⟨x, T, allowed, wins⟩
    obtain ⟨tree, rfl, hs, hb⟩ := wins.tree
    exact ⟨tree, T, allowed, hs, hb⟩

theorem Game.AtLeast.mono {G : Game X} (h : G.AtLeast d) (hd : d' ≤ d) : G.AtLeast d' :=
  let ⟨tree, T, allowed, hs, hb⟩ := h
  ⟨tree, T, allowed, hs, fun σ => Nat.le_trans hd (hb σ)⟩

theorem Game.AtMost.mono {G : Game X} (h : G.AtMost d) (hd : d ≤ d') : G.AtMost d' :=
  fun h' => h (h'.mono (Nat.succ_le_succ hd))

/-- A horizon `T` allows shallower trees too, but they add nothing to those of depth exactly `T`. -/
theorem atLeast_horizon_iff {F : Class X} :
    Game.AtLeast { members := F, horizon := some T } d ↔
      ∃ tree, Shatters F tree T ∧ ∀ σ, d ≤ branchings tree σ T := by
  constructor
  · intro h
    obtain ⟨x, T', allowed, wins⟩ := Game.atLeast_iff_wins.1 h
    exact (wins.mono (fun _ => id) (allowed.2 T rfl) (Nat.le_refl d)).tree.imp fun _ => And.right
  · rintro ⟨tree, h⟩
    exact ⟨tree, T, by simp [Game.Allows], h⟩

end Shatterproof
