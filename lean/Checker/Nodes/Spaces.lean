import Checker.Nodes.Factors
import Checker.Rules

/-! # Version spaces of independent nodes, the answers that they allow, and the halving rule -/

namespace Checker

open Shatterproof

/-- For each node, the rules that are left. -/
abbrev Space := List (List Nat)

def everything (factors : List Factor) : Space := factors.map fun f => List.range f.rules.size

/-- The functions of a space. -/
def Fits (size : Nat) : List Factor → Space → Class Nat
  | [], [], f => ∀ x < size, f x = 0
  | factor :: factors, alive :: space, f =>
    (∃ r ∈ alive, ∀ x < size, factor.gives r x = f x % factor.values) ∧
      Fits size factors space (f · / factor.values)
  | _, _, _ => False

/-- What is left once `x` has gone to `y`. -/
def narrow (x : Nat) : List Factor → Space → (y : Nat) → Space
  | factor :: factors, alive :: space, y =>
    factor.giving x (y % factor.values) alive :: narrow x factors space (y / factor.values)
  | _, space, _ => space

/-- The most mistakes of a learner that takes a vote on each node. -/
def halvings (space : Space) : Nat := (space.map (·.length.log2)).sum

structure Answer where
  (state halvings : Nat)
  space : Space

def Answer.of (state : Nat) (space : Space) : Answer := ⟨state, Checker.halvings space, space⟩

/-- What `join` makes of each pair, in order. Unlike `flatMap`, it builds no list but the result. -/
@[inline] def pairs {α β γ : Type} (as : List α) (bs : List β) (join : α → β → Option γ) : List γ :=
  List.reverse <| as.foldl (init := []) fun done a =>
    bs.foldl (init := done) fun done b => match join a b with | some c => c :: done | none => done

theorem pairs_eq {α β γ : Type} (as : List α) (bs : List β) (join : α → β → Option γ) :
    pairs as bs join = as.flatMap fun a => bs.filterMap (join a) := by
  have inner (a) (done : List γ) :
      bs.foldl (fun done b => match join a b with | some c => c :: done | none => done) done =
        (bs.filterMap (join a)).reverse ++ done := by
    induction bs generalizing done with
    | nil => rfl
    | cons b bs ih => cases h : join a b <;> simp [ih, h]
  simp [pairs, inner, List.flatMap_def, List.reverse_flatten, Function.comp_def]

/-- The answers to `x` that leave at least `least` halvings. The favourite comes last. -/
def answers (x : Nat) : List Factor → Space → (least : Nat) → List Answer
  | factor :: factors, alive :: space, least =>
    let branches := factor.split x alive
    let most := branches.foldl (max · ·.count.log2) 0
    pairs (answers x factors space (least - most)) branches fun rest b =>
      if least ≤ b.count.log2 + rest.halvings then
        some ⟨b.value + factor.values * rest.state, b.count.log2 + rest.halvings,
          b.alive :: rest.space⟩
      else none
  | _, space, least => if least = 0 then [.of 0 space] else []

variable {size x y least : Nat} {factors : List Factor} {space : Space} {f : Nat → Nat}
  {V V' : Class Nat}

theorem Fits.lt (h : Fits size factors space f) (hx : x < size) : f x < (radices factors).prod := by
  fun_induction Fits size factors space f with
  | case1 => simp [h x hx]
  | case2 factor _ _ _ _ ih =>
    simpa [Nat.mul_comm] using (Nat.div_lt_iff_lt_mul factor.positive).1 (ih h.2)
  | case3 => cases h

theorem fits_everything : Fits size factors (everything factors) = Members size factors := by
  induction factors with
  | nil => funext f; simp [Fits, everything, Members]
  | cons factor factors ih =>
    funext f
    simp only [everything, List.map_cons, Fits] at ih ⊢
    simp only [ih, Members, List.length_cons, Nat.forall_lt_succ_left', List.map_cons, digit,
      List.getElem_cons_zero, List.getElem_cons_succ, List.mem_range, List.prod_cons,
      Nat.div_lt_iff_lt_mul factor.positive, Nat.mul_comm factor.values,
      eq_comm (a := factor.gives _ _)]
    exact propext and_left_comm

theorem fits_narrow (hx : x < size) (hy : y < (radices factors).prod) :
    Fits size factors (narrow x factors space y) = (Fits size factors space).after x y := by
  induction factors generalizing space y with
  | nil => funext f; cases space <;> simp [Fits, narrow, Class.after] at hy ⊢; grind
  | cons factor factors ih =>
    funext f
    cases space with
    | nil => simp [Fits, narrow, Class.after]
    | cons alive space =>
      have small : y / factor.values < (radices factors).prod :=
        Nat.div_lt_of_lt_mul (by simpa using hy)
      simp only [narrow, Fits, ih small, Class.after, Factor.giving, List.mem_filter,
        decide_eq_true_eq, eq_iff_iff]
      constructor
      · rintro ⟨⟨r, ⟨hr, low⟩, rule⟩, rest, high⟩
        exact ⟨⟨⟨r, hr, rule⟩, rest⟩, Nat.ext_div_mod high ((rule x hx).symm.trans low)⟩
      · rintro ⟨⟨⟨r, hr, rule⟩, rest⟩, rfl⟩
        exact ⟨⟨r, ⟨hr, rule x hx⟩, rule⟩, rest, rfl⟩

theorem Fits.narrowed (h : Fits size factors space f) (hx : x < size) :
    Fits size factors (narrow x factors space (f x)) f := fits_narrow hx (h.lt hx) ▸ ⟨h, rfl⟩

theorem fits_nonempty (aligned : space.length = factors.length) (alive : [] ∉ space) :
    ∃ f, Fits size factors space f := by
  induction factors generalizing space with
  | nil => exact ⟨fun _ => 0, by simp_all [Fits]⟩
  | cons factor factors ih =>
    match space with
    | [] :: _ => simp at alive
    | (r :: _) :: space =>
      obtain ⟨f, hf⟩ := @ih space (by simpa using aligned) (by simpa using alive)
      refine ⟨fun x => factor.gives r x + factor.values * f x, ⟨r, by simp, fun x _ => ?_⟩, ?_⟩
      · simp [Nat.mod_eq_of_lt (factor.gives_lt r x)]
      · simpa [Nat.add_mul_div_left _ _ factor.positive, Nat.div_eq_of_lt (factor.gives_lt r _)]

theorem of_mem_answers {a : Answer} (h : a ∈ answers x factors space least) :
    a = .of a.state (narrow x factors space a.state) ∧ a.state < (radices factors).prod := by
  induction factors generalizing space least a with
  | nil => simp [answers] at h; simp [h.2, Answer.of, narrow]
  | cons factor factors ih =>
    cases space with
    | nil =>
      simp [answers] at h
      simp [h.2, Answer.of, narrow, List.prod_pos_iff_forall_pos_nat, Factor.positive]
    | cons alive space =>
      simp only [answers, pairs_eq, List.mem_flatMap, List.mem_filterMap,
        Option.ite_none_right_eq_some, Option.some.injEq] at h
      obtain ⟨rest, hrest, b, hb, -, rfl⟩ := h
      obtain ⟨same, small⟩ := ih hrest
      obtain ⟨part, some, count⟩ := Factor.mem_split.1 hb
      have low := Factor.lt_of_giving (part ▸ some)
      constructor
      · simp only [narrow, Nat.add_mul_mod_self_left, Nat.mod_eq_of_lt low, ← part, count,
          Nat.add_mul_div_left _ _ factor.positive, Nat.div_eq_of_lt low, Nat.zero_add]
        rw [same]; rfl
      · have := Nat.mul_le_mul_left factor.values (Nat.succ_le_of_lt small)
        simp only [List.map_cons, List.prod_cons, Nat.mul_succ, radices] at this ⊢
        omega

private theorem le_most {branches : List Branch} {b : Branch} {start : Nat} :
    start ≤ branches.foldl (max · ·.count.log2) start ∧
      (b ∈ branches → b.count.log2 ≤ branches.foldl (max · ·.count.log2) start) := by
  induction branches generalizing start with
  | nil => simp
  | cons first _ ih => have := @ih (max start first.count.log2); grind

theorem Fits.mem_answers (h : Fits size factors space f) (hx : x < size)
    (many : least ≤ halvings (narrow x factors space (f x))) :
    .of (f x) (narrow x factors space (f x)) ∈ answers x factors space least := by
  fun_induction Fits size factors space f generalizing least with
  | case1 => simp_all [answers, narrow, halvings]
  | case3 => cases h
  | case2 factor factors alive space f ih =>
    obtain ⟨⟨r, hr, rule⟩, rest⟩ := h
    let part := factor.giving x (f x % factor.values) alive
    have branch : ⟨f x % factor.values, part, part.length⟩ ∈ factor.split x alive :=
      Factor.mem_split.2 ⟨rfl, List.ne_nil_of_mem (List.mem_filter.2 ⟨hr, by simp [rule x hx]⟩), rfl⟩
    have most := (le_most (start := 0)).2 branch
    change least ≤ part.length.log2 + halvings (narrow x factors space _) at many
    rw [answers, pairs_eq]
    refine List.mem_flatMap.2 ⟨_, ih rest (by dsimp only at most ⊢; omega),
      List.mem_filterMap.2 ⟨_, branch, (if_pos many).trans ?_⟩⟩
    simp only [Answer.of, Nat.mod_add_div]; rfl

/-! ## Halving -/

private theorem log2_mono {a b : Nat} (h : a ≤ b) : a.log2 ≤ b.log2 := by
  by_cases zero : a = 0
  · simp [zero]
  · exact (Nat.le_log2 (by omega)).2 (Nat.le_trans (Nat.log2_self_le zero) h)

private theorem halvings_narrow : halvings (narrow x factors space y) ≤ halvings space := by
  fun_induction narrow x factors space y with
  | case1 _ _ _ _ _ ih => exact Nat.add_le_add (log2_mono (List.length_filter_le ..)) ih
  | case2 => exact Nat.le_refl _

private theorem halvings_fork {g : Nat → Nat} (hf : Fits size factors space f)
    (hg : Fits size factors space g) (hx : x < size) (differ : f x ≠ g x) :
    halvings (narrow x factors space (f x)) < halvings space ∨
      halvings (narrow x factors space (g x)) < halvings space := by
  fun_induction Fits size factors space f generalizing g with
  | case1 => exact (differ ((hf x hx).trans (hg x hx).symm)).elim
  | case3 => cases hf
  | case2 factor factors alive space f ih =>
    have low (y) : (factor.giving x y alive).length.log2 ≤ alive.length.log2 :=
      log2_mono (List.length_filter_le ..)
    have high (y) := @halvings_narrow x y factors space
    simp only [narrow, halvings, List.map_cons, List.sum_cons] at ih high ⊢
    have := low (f x % factor.values); have := low (g x % factor.values)
    have := high (f x / factor.values); have := high (g x / factor.values)
    by_cases same : f x % factor.values = g x % factor.values
    · have := ih hf.2 hg.2 fun h => differ (Nat.ext_div_mod h same)
      omega
    · have some {f} (h : Fits size (factor :: factors) (alive :: space) f) :
          2 ^ (factor.giving x (f x % factor.values) alive).length.log2 ≤
            (factor.giving x (f x % factor.values) alive).length :=
        let ⟨r, hr, rule⟩ := h.1
        Nat.log2_self_le <| Nat.ne_of_gt <|
          List.length_pos_of_mem (List.mem_filter.2 ⟨hr, by simp [rule x hx]⟩)
      have apart {a b} (h : a ≠ b) (alive) :
          (factor.giving x a alive).length + (factor.giving x b alive).length ≤ alive.length := by
        induction alive <;> grind [Factor.giving]
      have := apart same alive; have := some (f := f) hf; have := some hg
      have := Nat.lt_log2_self (n := alive.length)
      grind

theorem Littlestone.nonempty {d : Nat} (h : Littlestone size V d) : ∃ f, V f := by
  induction d generalizing V with
  | zero => exact h
  | succ d ih => exact let ⟨_, _, _, _, _, h, _⟩ := h; (ih h).imp fun _ => And.left

theorem Littlestone.mono {d d' : Nat} (h : Littlestone size V d) (more : ∀ f, V f → V' f)
    (less : d' ≤ d) : Littlestone size V' d' := by
  induction d' generalizing V V' d with
  | zero => exact h.nonempty.imp more
  | succ d' ih =>
    obtain ⟨d, rfl⟩ : ∃ k, d = k + 1 := ⟨d - 1, by omega⟩
    obtain ⟨x, hx, y, z, differ, hy, hz⟩ := h
    exact ⟨x, hx, y, z, differ, ih hy (fun f => And.imp_left (more f)) (by omega),
      ih hz (fun f => And.imp_left (more f)) (by omega)⟩

/-- Rule 3. -/
theorem Littlestone.le_halvings {d : Nat} (h : Littlestone size (Fits size factors space) d) :
    d ≤ halvings space := by
  induction d generalizing space with
  | zero => omega
  | succ d ih =>
    obtain ⟨x, hx, y, z, differ, hy, hz⟩ := h
    obtain ⟨f, hf, rfl⟩ := hy.nonempty
    obtain ⟨g, hg, rfl⟩ := hz.nonempty
    have := @ih (narrow x factors space (f x)) (by rwa [fits_narrow hx (hf.lt hx)])
    have := @ih (narrow x factors space (g x)) (by rwa [fits_narrow hx (hg.lt hx)])
    have := halvings_fork hf hg hx differ
    omega

/-- C ≤ L. -/
theorem littlestone_of_wins {T d : Nat} (wins : Wins V x T d) (hx : x < size)
    (closed : ∀ f, V f → ∀ x < size, f x < size) : Littlestone size V d := by
  have inside {V : Class Nat} {x y T d} (wins : Wins (V.after x y) y T d) (hx : x < size)
      (closed : ∀ f, V f → ∀ x < size, f x < size) : y < size :=
    wins.nonempty.elim fun f hf => hf.2 ▸ closed f hf.1 x hx
  induction wins with
  | stop hf => exact ⟨_, hf⟩
  | step hy ih =>
    exact (ih (inside hy hx closed) fun f hf => closed f hf.1).mono (fun _ => And.left) (.refl)
  | fork differ hy hz ihy ihz =>
    exact ⟨_, hx, _, _, differ, ihy (inside hy hx closed) fun f hf => closed f hf.1,
      ihz (inside hz hx closed) fun f hf => closed f hf.1⟩

end Checker
