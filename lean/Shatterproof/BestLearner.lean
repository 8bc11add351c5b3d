import Shatterproof.Adversary

/-!
# The tree's value is the best learner's mistake bound

A tree forces mistakes, because at a branching the adversary takes a child that the learner did not
predict. If no tree has `d + 1` branchings, at most one answer leaves a tree with `d`, and the
learner predicts that answer.
-/

namespace Shatterproof

open Classical

variable {X : Type} {V : Class X} {G : Game X} {x : X} {T d : Nat}

theorem mistakes_succ (A : Learner X) (f : X → X) (x : X) (T : Nat) :
    mistakes A (stream f x) (T + 1) =
      mistakes (fun seen => A (x :: seen)) (stream f (f x)) T + if A [x] ≠ f x then 1 else 0 := by
  have shift (t) : before (stream f x) (t + 1) = x :: before (stream f (f x)) t := by
    simp only [before_succ, stream_succ]; rfl
  simp only [mistakes, List.range_succ_eq_map, List.countP_cons, List.countP_map,
    Function.comp_def, shift, stream_succ, decide_eq_true_eq]
  rfl

theorem Wins.forces (h : Wins V x T d) (A : Learner X) :
    ∃ f, V f ∧ d ≤ mistakes A (stream f x) T := by
  induction h generalizing A with
  | stop hf => exact ⟨_, hf, Nat.zero_le _⟩
  | @step V x y T d _ ih =>
    obtain ⟨f, ⟨hf, rfl⟩, many⟩ := ih fun seen => A (x :: seen)
    exact ⟨f, hf, by rw [mistakes_succ]; omega⟩
  | @fork V x y z T d hne _ _ ihy ihz =>
    by_cases guess : A [x] = y
    · obtain ⟨f, ⟨hf, rfl⟩, many⟩ := ihz fun seen => A (x :: seen)
      exact ⟨f, hf, by rw [mistakes_succ, if_pos (guess ▸ hne)]; omega⟩
    · obtain ⟨f, ⟨hf, rfl⟩, many⟩ := ihy fun seen => A (x :: seen)
      exact ⟨f, hf, by rw [mistakes_succ, if_pos guess]; omega⟩

theorem Game.AtLeast.forces (h : G.AtLeast d) : G.Forces d := fun A =>
  let ⟨x, T, allowed, wins⟩ := Game.atLeast_iff_wins.1 h
  let ⟨f, hf, many⟩ := wins.forces A
  ⟨f, x, T, hf, allowed, many⟩

theorem Game.MistakeBound.atMost {A : Learner X} (h : G.MistakeBound A d) : G.AtMost d :=
  fun tree =>
    let ⟨f, x, T, hf, allowed, many⟩ := tree.forces A
    Nat.not_succ_le_self d (Nat.le_trans many (h f x T hf allowed))

/-- An answer after which `d` more mistakes can be forced, if there is one. Here and below,
`rounds T` says that `T` more rounds may be played. -/
private noncomputable def hardest (rounds : Nat → Prop) (V : Class X) (x : X) (d : Nat) : X :=
  @epsilon X ⟨x⟩ fun y => ∃ T, rounds (T + 1) ∧ Wins (V.after x y) y T d

/-- The prediction after the states that follow `x`, with `d` mistakes allowed from `x` on. -/
private noncomputable def predict (rounds : Nat → Prop) (V : Class X) (x : X) (d : Nat) :
    List X → X
  | [] => hardest rounds V x d
  | y :: later => predict (fun T => rounds (T + 1)) (V.after x y) y
      (d - if hardest rounds V x d ≠ y then 1 else 0) later

private theorem predict_bound {rounds : Nat → Prop} {f : X → X} {A : Learner X}
    (hA : ∀ later, A (x :: later) = predict rounds V x d later)
    (loses : ∀ T, rounds T → ¬ Wins V x T (d + 1)) (hf : V f) (hT : rounds T) :
    mistakes A (stream f x) T ≤ d := by
  induction T generalizing rounds V x d A with
  | zero => exact Nat.zero_le _
  | succ T ih =>
    have hf' : V.after x (f x) f := ⟨hf, rfl⟩
    have rest := fun loses => ih (A := fun seen => A (x :: seen))
      (fun later => (hA (f x :: later)).trans (predict.eq_2 ..)) loses hf' hT
    rw [mistakes_succ, hA, predict]
    by_cases wrong : hardest rounds V x d ≠ f x
    · have easier (T) (hT : rounds (T + 1)) : ¬ Wins (V.after x (f x)) (f x) T d := fun wins => by
        obtain ⟨T', hT', wins'⟩ := epsilon_spec
          (p := fun y => ∃ T, rounds (T + 1) ∧ Wins (V.after x y) y T d) ⟨_, T, hT, wins⟩
        refine loses (max T T' + 1) (by grind) (.fork wrong ?_ ?_)
        · exact wins'.mono (fun _ => id) (by omega) (Nat.le_refl d)
        · exact wins.mono (fun _ => id) (by omega) (Nat.le_refl d)
      rw [if_pos wrong] at rest ⊢
      cases d with
      | zero => exact (easier T hT (.stop hf')).elim
      | succ d => exact Nat.succ_le_succ (rest easier)
    · rw [if_neg wrong] at rest ⊢
      exact rest fun T hT wins => loses _ hT (.step wins)

theorem Game.AtMost.learner [Nonempty X] (h : G.AtMost d) : ∃ A, G.MistakeBound A d :=
  ⟨fun | [] => ofNonempty | x :: later => predict (G.Allows x) G.members x d later,
    fun _ x _ hf allowed => predict_bound (fun _ => rfl)
      (fun T allowed wins => h (Game.atLeast_iff_wins.2 ⟨x, T, allowed, wins⟩)) hf allowed⟩

theorem Game.Forces.atLeast [Nonempty X] (h : G.Forces d) : G.AtLeast d := by
  cases d with
  | zero =>
    obtain ⟨f, x, T, hf, allowed, _⟩ := h fun _ => ofNonempty
    exact Game.atLeast_iff_wins.2 ⟨x, T, allowed, .stop hf⟩
  | succ d =>
    refine byContradiction fun atMost => ?_
    obtain ⟨A, few⟩ := Game.AtMost.learner atMost
    obtain ⟨f, x, T, hf, allowed, many⟩ := h A
    exact Nat.not_succ_le_self d (Nat.le_trans many (few f x T hf allowed))

end Shatterproof
