import Checker.Nodes.Search

/-! # The Littlestone dimension: a tree below, and a search of the checker's own above -/

namespace Checker

open Shatterproof

variable {size : Nat} {factors : List Factor} {space : Space} {mirrors : List (Mirror size)}

/-! ## The tree -/

inductive Forks
  | leaf
  | fork (x y : Nat) (left : Forks) (z : Nat) (right : Forks)

def Forks.check (size labels : Nat) (factors : List Factor) (space : Space) : Nat → Forks → Checked Unit
  | 0, leaf =>
    require (space.length = factors.length ∧ [] ∉ space) "shattering: no function fits some path"
  | depth + 1, fork x y left z right => do
    require (x < size ∧ y < labels ∧ z < labels) "membership: the tree leaves the class's states"
    require (y ≠ z) "branching: the labels of a node are equal"
    left.check size labels factors (narrow x factors space y) depth
    right.check size labels factors (narrow x factors space z) depth
  | _, _ => throw "depth: the tree's depth is not the bound"

theorem Forks.check_sound {tree : Forks} {depth : Nat}
    (h : tree.check size (radices factors).prod factors space depth = .ok ()) :
    Littlestone size (Fits size factors space) depth := by
  fun_induction check size (radices factors).prod factors space depth tree with
  | case1 => exact fits_nonempty (require_ok.1 h).1 (require_ok.1 h).2
  | case2 space depth x y left z right ihLeft ihRight =>
    simp only [bind_ok, require_ok, exists_unit] at h
    obtain ⟨⟨hx, hy, hz⟩, differ, hLeft, hRight⟩ := h
    exact ⟨x, hx, y, z, differ, (fits_narrow hx hy ▸ ihLeft hLeft :),
      (fits_narrow hx hz ▸ ihRight hRight :)⟩
  | case3 => cases h

/-! ## The search -/

/-- For the spaces met so far: a depth that each does not shatter, and one that it may. -/
structure Memo where
  (tooDeep reached : Std.HashMap Space Nat := ∅)

@[specialize] def every {α : Type} (test : α → Memo → Bool × Memo) : List α → Memo → Bool × Memo
  | [], memo => (true, memo)
  | a :: rest, memo => match test a memo with
    | (true, memo) => every test rest memo
    | failed => failed

/-- Whether every answer passes, but for one that the learner may predict. It tries the last. -/
@[specialize] def everyButOne (mayPredict : Answer → Bool) (test : Answer → Memo → Bool × Memo) :
    List Answer → Memo → Bool × Memo
  | [], memo => (true, memo)
  | a :: rest, memo =>
    if rest.isEmpty && mayPredict a then (true, memo) else
    match test a memo with
    | (true, memo) => everyButOne mayPredict test rest memo
    | (false, memo) => if mayPredict a then every test rest memo else (false, memo)

/-- Whether the space of `answer` shatters no tree of depth `need`. -/
def isShallow (factors : List Factor) (points : List Nat) :
    (need : Nat) → List (Mirror size) → (answer : Answer) → Memo → Bool × Memo
  | 0, _, _, memo => (false, memo)
  | spare + 1, mirrors, ⟨_, halvings, space⟩, memo =>
    if halvings ≤ spare || memo.tooDeep[space]?.any (· ≤ spare + 1) then (true, memo)
    else if memo.reached[space]?.any (spare < ·) then (false, memo)
    else
      let survives x memo :=
        if isLeast mirrors x then
          let mirrors := fixing mirrors x
          everyButOne (isAlone mirrors ·.state)
            (fun a => isShallow factors points spare (fixing mirrors a.state) a)
            (onlyLeast mirrors (answers x factors space spare)) memo
        else (true, memo)
      match every survives points memo with
      | (true, memo) => (true, { memo with tooDeep := memo.tooDeep.insert space (spare + 1) })
      | (false, memo) => (false, { memo with reached := memo.reached.insert space (spare + 1) })

def searchLittlestone (size : Nat) (factors : List Factor) (hints : Hints) (bound : Nat) :
    Checked Unit :=
  let root := Answer.of 0 (everything factors)
  require (root.halvings ≤ bound || (isShallow factors (List.range size) (bound + 1)
      (testedMirrors size factors hints.renamings) root {}).1)
    s!"mistake bound: every learner errs more than {bound} times"

/-- `run` keeps the memo true, and passes only if `P`. -/
private def Shows (size : Nat) (factors : List Factor) (run : Memo → Bool × Memo) (P : Prop) :=
  let Valid (memo : Memo) := ∀ space d, memo.tooDeep[space]? = some d →
    ¬ Littlestone size (Fits size factors space) d
  ∀ memo, Valid memo → Valid (run memo).2 ∧ ((run memo).1 → P)

private theorem every_shows {α : Type} {test} {P : α → Prop} {items : List α}
    (h : ∀ a ∈ items, Shows size factors (test a) (P a)) :
    Shows size factors (every test items) (∀ a ∈ items, P a) := fun memo valid => by
  induction items generalizing memo with
  | nil => exact ⟨valid, by simp⟩
  | cons a rest ih =>
    have ⟨first, others⟩ := List.forall_mem_cons.1 h
    have ⟨valid, passed⟩ := first memo valid
    have later := ih others _ valid
    unfold every
    generalize test a memo = result at valid passed later
    obtain ⟨_ | _, memo⟩ := result
    · exact ⟨valid, nofun⟩
    · exact later.imp_right fun h all => List.forall_mem_cons.2 ⟨passed rfl, h all⟩

private theorem everyButOne_shows {mayPredict test} {P : Answer → Prop} {items : List Answer}
    (h : ∀ a ∈ items, Shows size factors (test a) (P a)) :
    Shows size factors (everyButOne mayPredict test items)
      (∀ a ∈ items, ¬ P a → mayPredict a ∧ ∀ b ∈ items, ¬ P b → b = a) := fun memo valid => by
  induction items generalizing memo with
  | nil => exact ⟨valid, by simp⟩
  | cons a rest ih =>
    have ⟨first, others⟩ := List.forall_mem_cons.1 h
    unfold everyButOne
    split
    next last => exact ⟨valid, by simp at last; simp [last]⟩
    have ⟨valid, passed⟩ := first memo valid
    generalize test a memo = result at valid passed
    obtain ⟨_ | _, memo⟩ := result <;> dsimp only
    · split
      next may => exact (every_shows others _ valid).imp_right (by clear h ih others first; grind)
      next => exact ⟨valid, nofun⟩
    · exact (ih others _ valid).imp_right (by clear h ih others first; grind)

private theorem isShallow_shows {need y} (kept : ∀ m ∈ mirrors, m.Keeps (Fits size factors space)) :
    Shows size factors (isShallow factors (List.range size) need mirrors (.of y space))
      (¬ Littlestone size (Fits size factors space) need) := by
  induction need generalizing mirrors y space with
  | zero => exact fun _ valid => ⟨valid, nofun⟩
  | succ spare ih =>
  let W x y := Littlestone size ((Fits size factors space).after x y) spare
  let Forks x := x < size ∧ ∃ y z, y ≠ z ∧ W x y ∧ W x z
  have mirrored (m) (hm : m ∈ mirrors) {x y} (w : W x y) : W (m.to x) (m.to y) :=
    m.littlestone w (m.after (kept m hm) x y)
  have point (x) (hx : x < size) : Shows size factors
      (everyButOne (isAlone (fixing mirrors x) ·.state)
        (fun a => isShallow factors (List.range size) spare (fixing (fixing mirrors x) a.state) a)
        (onlyLeast (fixing mirrors x) (answers x factors space spare))) (¬ Forks x) := by
    refine fun memo valid => (everyButOne_shows (P := fun a => ¬ W x a.state) (fun a ha => ?_)
      memo valid).imp_right fun one passed => ?_
    · obtain ⟨same, small⟩ := of_mem_answers (mem_onlyLeast.1 ha).1
      have shows := @ih (narrow x factors space a.state) (fixing (fixing mirrors x) a.state) a.state
      rw [← same, fits_narrow hx small] at shows
      exact shows fun m hm => (keeps_after (fun m hm => (mem_fixing.1 hm).imp_left (kept m)) m hm).1
    have listed {y} (w : W x y) (least : isLeast (fixing mirrors x) y) :
        .of y (narrow x factors space y) ∈
          onlyLeast (fixing mirrors x) (answers x factors space spare) := by
      obtain ⟨f, hf, rfl⟩ := w.nonempty
      refine mem_onlyLeast.2 ⟨hf.mem_answers hx (Littlestone.le_halvings (size := size)
        (factors := factors) ?_), least⟩
      rwa [fits_narrow hx (hf.lt hx)]
    have least := least_of_alone (W := W x)
      (fun m hm y w => by simpa only [(mem_fixing.1 hm).2] using mirrored m (mem_fixing.1 hm).1 w)
      fun y w least => (one passed _ (listed w least) (· w)).1
    exact fun ⟨_, y, z, differ, wy, wz⟩ => differ <| congrArg Answer.state <|
      (one passed _ (listed wz (least z wz)) (· wz)).2 _ (listed wy (least y wy)) (· wy)
  intro memo valid
  rw [Answer.of, isShallow]
  split
  next known =>
    refine ⟨valid, fun _ tree => ?_⟩
    simp only [Bool.or_eq_true, Option.any_eq_true, decide_eq_true_eq] at known
    obtain few | ⟨d, found, low⟩ := known
    · have := tree.le_halvings; omega
    · exact valid space d found (tree.mono (fun _ => id) low)
  split
  · exact ⟨valid, nofun⟩
  dsimp only
  generalize played : every _ _ memo = result
  have ⟨valid, passed⟩ := played ▸ every_shows (P := fun x => isLeast mirrors x → ¬ Forks x)
    (size := size) (factors := factors) (items := List.range size) (fun x hx memo valid => by
      split
      · exact (point x (List.mem_range.1 hx) memo valid).imp_right fun h passed _ => h passed
      · exact ⟨valid, fun _ least => absurd least ‹_›⟩) memo valid
  obtain ⟨_ | _, memo⟩ := result
  · exact ⟨valid, nofun⟩
  have shallow : ¬ Littlestone size (Fits size factors space) (spare + 1) := fun ⟨x, forks⟩ =>
    none_of_least (W := Forks) (fun m hm x ⟨hx, y, z, differ, wy, wz⟩ =>
        ⟨(m.inside x).2 hx, _, _, mt m.injective differ, mirrored m hm wy, mirrored m hm wz⟩)
      (fun x least forks => passed rfl x (List.mem_range.2 forks.1) least forks) x forks
  refine ⟨fun other d found => ?_, fun _ => shallow⟩
  rw [Std.HashMap.getElem?_insert] at found
  split at found
  next same => exact eq_of_beq same ▸ Option.some.inj found ▸ shallow
  next => exact valid other d found

theorem searchLittlestone_sound {hints bound}
    (h : searchLittlestone size factors hints bound = .ok ()) :
    ¬ Littlestone size (Members size factors) (bound + 1) := by
  rw [← fits_everything]
  rcases Bool.or_eq_true_iff.1 (require_ok.1 h) with few | passed
  · exact fun tree => Nat.not_lt.2 (of_decide_eq_true few) tree.le_halvings
  · exact (isShallow_shows (fun m hm => fits_everything ▸ testedMirrors_keep hm) {} (by simp)).2 passed

end Checker
