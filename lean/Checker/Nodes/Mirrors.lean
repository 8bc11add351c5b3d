import Std.Data.HashSet
import Checker.Nodes.Spaces

/-!
# Symmetries: rules 5 and 6 of docs/proofs/search.md, for any class

A renaming of the states is only a suggestion. It becomes a `Mirror` by a test on every rule.
-/

namespace Checker

open Shatterproof

/-- A permutation of the states. -/
structure Mirror (size : Nat) where
  (to back : Nat → Nat)
  back_to : ∀ x, back (to x) = x
  to_back : ∀ x, to (back x) = x
  inside : ∀ x, to x < size ↔ x < size

variable {size x y : Nat} {V : Class Nat} {m : Mirror size} {mirrors : List (Mirror size)}

def Mirror.Keeps (m : Mirror size) (V : Class Nat) : Prop := ∀ f, V f → V (m.to ∘ f ∘ m.back)

def fixing (mirrors : List (Mirror size)) (x : Nat) := mirrors.filter (·.to x == x)

/-- No mirror lowers `x`. -/
def isLeast (mirrors : List (Mirror size)) (x : Nat) : Bool := mirrors.all (x ≤ ·.to x)

/-- No mirror moves `x`. -/
def isAlone (mirrors : List (Mirror size)) (x : Nat) : Bool := mirrors.all (·.to x == x)

theorem Mirror.injective (m : Mirror size) (h : m.to x = m.to y) : x = y := by
  simpa [m.back_to] using congrArg m.back h

theorem Mirror.after {V' : Class Nat} (h : ∀ f, V f → V' (m.to ∘ f ∘ m.back)) (x y f)
    (hf : V.after x y f) : V'.after (m.to x) (m.to y) (m.to ∘ f ∘ m.back) :=
  ⟨h f hf.1, by simp [m.back_to, hf.2]⟩

theorem Mirror.wins {V' : Class Nat} {T d : Nat} (wins : Wins V x T d)
    (h : ∀ f, V f → V' (m.to ∘ f ∘ m.back)) : Wins V' (m.to x) T d := by
  induction wins generalizing V' with
  | stop hf => exact .stop (h _ hf)
  | step _ ih => exact .step (ih (m.after h _ _))
  | fork differ _ _ ihy ihz =>
    exact .fork (mt m.injective differ) (ihy (m.after h _ _)) (ihz (m.after h _ _))

theorem Mirror.littlestone {V' : Class Nat} {d : Nat} (tree : Littlestone size V d)
    (h : ∀ f, V f → V' (m.to ∘ f ∘ m.back)) : Littlestone size V' d := by
  induction d generalizing V V' with
  | zero => exact tree.elim fun f hf => ⟨_, h f hf⟩
  | succ d ih =>
    obtain ⟨x, hx, y, z, differ, hy, hz⟩ := tree
    exact ⟨m.to x, (m.inside x).2 hx, m.to y, m.to z, mt m.injective differ,
      ih hy (m.after h _ _), ih hz (m.after h _ _)⟩

theorem mem_fixing : m ∈ fixing mirrors x ↔ m ∈ mirrors ∧ m.to x = x := by simp [fixing]

theorem keeps_after (h : ∀ m ∈ mirrors, m.Keeps V ∧ m.to x = x) :
    ∀ m ∈ fixing mirrors y, m.Keeps (V.after x y) ∧ m.to y = y := fun m hm =>
  have ⟨listed, fixed⟩ := mem_fixing.1 hm
  ⟨by simpa only [Mirror.Keeps, fixed, (h m listed).2] using m.after (h m listed).1 x y, fixed⟩

/-- If the mirrors keep a set of states, and each least one of them is alone, all are least. -/
theorem least_of_alone {W : Nat → Prop} (kept : ∀ m ∈ mirrors, ∀ y, W y → W (m.to y))
    (alone : ∀ y, W y → isLeast mirrors y → isAlone mirrors y) (y : Nat) (h : W y) :
    isLeast mirrors y := by
  induction y using Nat.strongRecOn with | _ y ih
  refine List.all_eq_true.2 fun m hm => decide_eq_true (Nat.not_lt.1 fun lower => ?_)
  have image := kept m hm y h
  have := m.injective (eq_of_beq (List.all_eq_true.1 (alone _ image (ih _ lower image)) m hm))
  omega

/-- If the mirrors keep a set of states that has no least one, it is empty. -/
theorem none_of_least {W : Nat → Prop} (kept : ∀ m ∈ mirrors, ∀ y, W y → W (m.to y))
    (h : ∀ y, isLeast mirrors y → ¬ W y) (y : Nat) : ¬ W y := fun hy =>
  h y (least_of_alone kept (fun y hy least => (h y least hy).elim) y hy) hy

/-- A state of the same orbit that no mirror lowers, if the fuel lasts. -/
def lowered (mirrors : List (Mirror size)) : (fuel x : Nat) → Nat
  | 0, x => x
  | fuel + 1, x => match mirrors.find? (·.to x < x) with
    | some m => lowered mirrors fuel (m.to x)
    | none => x

theorem of_lowered {W : Nat → Prop} (kept : ∀ m ∈ mirrors, ∀ y, W y → W (m.to y)) {fuel : Nat}
    (h : W x) : W (lowered mirrors fuel x) := by
  fun_induction lowered mirrors fuel x with
  | case1 | case3 => exact h
  | case2 _ x m found ih => exact ih (kept m (List.mem_of_find?_eq_some found) x h)

/-! ## The test -/

/-- Node i takes `value i` of the value of node `source i`, so the state x goes to `to[x]`. -/
structure Renaming where
  (to back : Array Nat)
  source : Nat → Nat
  value : (node : Nat) → Nat → Nat

def Renaming.mirror? (r : Renaming) (size : Nat) : Option (Mirror size) :=
  let to x := r.to.getD x x
  let back x := r.back.getD x x
  if h : r.to.size = size ∧ r.back.size = size ∧
      (List.range size).all fun x => to x < size ∧ back (to x) = x ∧ to (back x) = x then
    have within {x} (hx : x < size) := of_decide_eq_true (List.all_eq_true.1 h.2.2 x (by simpa))
    have beyond {x} (hx : ¬ x < size) : to x = x ∧ back x = x := by
      simp only [to, back, Array.getD, h.1, h.2.1, hx, dite_false, and_self]
    some {
      to, back
      back_to x := if hx : x < size then (within hx).2.1 else by rw [(beyond hx).1, (beyond hx).2]
      to_back x := if hx : x < size then (within hx).2.2 else by rw [(beyond hx).2, (beyond hx).1]
      inside x := if hx : x < size then iff_of_true (within hx).1 hx else by rw [(beyond hx).1] }
  else none

/-- Whether `m` renames as `r` says, and takes each rule of each node to a rule. -/
def Renaming.passes (r : Renaming) (m : Mirror size) (factors : List Factor) : Bool :=
  let radices := radices factors
  radices.prod = size && factors.zipIdx.all fun (factor, i) =>
    factors[r.source i]?.any fun source =>
      (List.range size).all (fun y =>
        digit radices (m.to y) i = r.value i (digit radices y (r.source i))) &&
      let tables := Std.HashSet.ofList <| (List.range factor.rules.size).map fun rule =>
        Array.ofFn (n := size) fun x => factor.reading x (· rule)
      (List.range source.rules.size).all fun rule => tables.contains <|
        Array.ofFn (n := size) fun x => r.value i (source.reading (m.back x) (· rule))

def testedMirrors (size : Nat) (factors : List Factor) (suggested : List Renaming) :
    List (Mirror size) :=
  suggested.filterMap fun r => (r.mirror? size).filter (r.passes · factors)

theorem testedMirrors_keep {factors : List Factor} {suggested : List Renaming}
    (h : m ∈ testedMirrors size factors suggested) : m.Keeps (Members size factors) := by
  obtain ⟨r, -, found⟩ := List.mem_filterMap.1 h
  have passes := (Option.filter_eq_some_iff.1 found).2
  simp only [Renaming.passes, Bool.and_eq_true, decide_eq_true_eq, List.all_eq_true,
    Factor.reading_eq, Option.any_eq_true, List.mem_range, Std.HashSet.contains_ofList,
    List.contains_iff_mem, List.mem_map, Prod.forall, List.mk_mem_zipIdx_iff_getElem?] at passes
  obtain ⟨count, passes⟩ := passes
  rintro f ⟨small, rules⟩
  have back {x} (hx : x < size) : m.back x < size := (m.inside _).1 (by rwa [m.to_back])
  rw [count] at small
  refine ⟨fun x hx => by rw [count]; exact (m.inside _).2 (small _ (back hx)), fun i hi => ?_⟩
  obtain ⟨source, found, renames, images⟩ := passes _ i (List.getElem?_eq_getElem hi)
  obtain ⟨hs, rfl⟩ := List.getElem?_eq_some_iff.1 found
  obtain ⟨rule, listed, gives⟩ := rules _ hs
  obtain ⟨image, listed, same⟩ := images rule listed
  refine ⟨image, listed, fun x hx => ?_⟩
  have := congrArg (·[x]?) same
  simp only [Array.getElem?_ofFn, hx, dite_true, Option.some.injEq] at this
  rw [this, ← gives _ (back hx)]
  exact renames _ (small _ (back hx))

end Checker
