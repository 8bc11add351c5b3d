import Checker.Nodes.Mirrors
import Checker.Nodes.Monotone
import Checker.Require

/-!
# An upper bound on C, by a search of the checker's own

The adversary forces `need` mistakes if two answers force one fewer, or one forces as many. The
search takes no advice, so it serves for an upper bound whatever its proof.
-/

namespace Checker

open Shatterproof

structure Search (size : Nat) where
  factors : List Factor
  /-- The zeros and the ones of each state, if the class is monotone. -/
  room : Option (Array Nat × Array Nat)
  /-- For some states, a bound on the game that starts there. -/
  ceilings : Std.HashMap Nat Nat

/-- Whether each answer is `easy`, but for one that the learner predicts. It tries the last. -/
@[specialize] def allButOne (easy predicted : Answer → Bool) : List Answer → Bool
  | [] => true
  | [a] => predicted a
  | a :: rest => if easy a then allButOne easy predicted rest else rest.all easy && predicted a

variable {size : Nat}

def onlyLeast (mirrors : List (Mirror size)) (answers : List Answer) : List Answer :=
  if mirrors.isEmpty then answers else answers.filter (isLeast mirrors ·.state)

/-- Whether the adversary cannot force `need` mistakes once it has given `answer`. -/
def Search.isLost (search : Search size) : (fuel : Nat) → (mirrors : List (Mirror size)) →
    (past : List Nat) → (rounds : Option Nat) → (need : Nat) → (answer : Answer) → Bool
  | 0, _, _, _, _, _ | _, _, _, _, 0, _ => false
  | fuel + 1, mirrors, past, rounds, spare + 1, ⟨x, halvings, space⟩ =>
    halvings ≤ spare || rounds.any (· ≤ spare) || past.contains x ||
    search.ceilings[x]?.any (· ≤ spare) ||
    search.room.any (fun room => isContained room.1 room.2 x past (spare + 1)) ||
    let mirrors := fixing mirrors x
    let past := x :: past
    let rounds := rounds.map (· - 1)
    allButOne (fun a => search.isLost fuel mirrors past rounds spare a)
      -- An answer that a mirror moves stands for two, so it cannot be the prediction.
      (fun a => search.isLost fuel mirrors past rounds
        (if isAlone mirrors a.state then spare + 1 else spare) a)
      (onlyLeast mirrors (answers x search.factors space spare))

/-- What a certificate suggests to shorten the search. None of it is taken on trust. -/
structure Hints where
  renamings : List Renaming := []
  monotone : Bool := false
  ceilings : List (Nat × Nat) := []

variable (search : Search size) (mirrors : List (Mirror size)) (horizon : Option Nat) (root : Answer)

/-- `root` has the whole class. A stream repeats a state within `size` rounds. -/
def Search.keepsTo (bound x : Nat) : Bool :=
  x < size && search.isLost (size + 1) mirrors [] horizon (bound + 1) { root with state := x }

def Search.withCeiling (ceiling : Nat × Nat) : Search size :=
  if search.keepsTo mirrors horizon root ceiling.2 ceiling.1 then
    { search with ceilings := search.ceilings.insert ceiling.1 ceiling.2 }
  else search

def tasks : Nat := 256

def searchEvolution (size : Nat) (factors : List Factor) (hints : Hints)
    (horizon start : Option Nat) (bound : Nat) : Checked Unit := do
  require ((radices factors).prod ≤ size) "claim: the class has labels that are not states"
  let mirrors := testedMirrors size factors hints.renamings
  let room := if hints.monotone && isMonotone size factors then
    some (bitCounts factors.length false, bitCounts factors.length true) else none
  let root := Answer.of 0 (everything factors)
  let search := hints.ceilings.foldl (Search.withCeiling · mirrors horizon root) ⟨factors, room, ∅⟩
  let check x := require (search.keepsTo mirrors horizon root bound x)
    s!"mistake bound: from the state numbered {x}, every learner errs more than {bound} times"
  match start with
  | some x => check (lowered mirrors size x)
  | none =>
    let share k := (List.range (size / tasks + 1)).forM fun i =>
      let x := tasks * i + k
      if x < size && isLeast mirrors x then check x else pure ()
    ((List.range tasks).map fun k => Task.spawn fun _ => share k).forM Task.get

/-! ## Soundness -/

variable {search mirrors horizon root}

private theorem allButOne_sound {easy predicted answers} (h : allButOne easy predicted answers) :
    ∀ a ∈ answers, ¬ easy a → predicted a ∧ ∀ b ∈ answers, ¬ easy b → b = a := by
  fun_induction allButOne easy predicted answers <;> grind

theorem mem_onlyLeast {a : Answer} {answers : List Answer} :
    a ∈ onlyLeast mirrors answers ↔ a ∈ answers ∧ isLeast mirrors a.state := by
  cases mirrors <;> simp [onlyLeast, isLeast]

private structure Search.Valid (search : Search size) (horizon : Option Nat) : Prop where
  closed : ∀ f, Members size search.factors f → ∀ x < size, f x < size
  room : ∀ room ∈ search.room, isMonotone size search.factors ∧
    room = (bitCounts search.factors.length false, bitCounts search.factors.length true)
  ceilings : ∀ x c, search.ceilings[x]? = some c →
    Lost (Members size search.factors) x horizon (c + 1)

private theorem Search.isLost_sound (valid : search.Valid horizon) {fuel past rounds need x space}
    (h : search.isLost fuel mirrors past rounds need (.of x space))
    (small : ∀ a ∈ x :: past, a < size)
    (fits : following (Members size search.factors) id (x :: past) = Fits size search.factors space)
    (kept : ∀ m ∈ fixing mirrors x, m.Keeps (Fits size search.factors space) ∧ m.to x = x)
    (inTime : ∀ H', horizon = some H' → ∃ H, rounds = some H ∧ H ≤ H') :
    Lost (Fits size search.factors space) x rounds need := by
  induction fuel generalizing mirrors past rounds need x space with
  | zero => cases h
  | succ fuel ih =>
  obtain _ | spare := need
  · cases h
  have hx := small x (by simp)
  have member (f) (hf : Fits size search.factors space f) := following_member (fits ▸ hf)
  have halving {space x T d} (wins : Wins (Fits size search.factors space) x T d) (hx : x < size)
      (member : ∀ f, Fits size search.factors space f → Members size search.factors f) :=
    (littlestone_of_wins wins hx fun f hf => valid.closed f (member f hf)).le_halvings
  simp only [isLost, Answer.of, Bool.or_eq_true, Option.any_eq_true, decide_eq_true_eq,
    List.contains_iff_mem] at h
  rcases h with ((((few | ⟨H, rfl, few⟩) | repeats) | ⟨c, found, low⟩) | ⟨room, has, h⟩) | h
  · exact fun _ _ wins => Nat.not_lt.2 (of_decide_eq_true few) (halving wins hx member)
  · exact .of_horizon (by omega)
  · exact fits ▸ .of_repeat (state := id) repeats (by omega)
  · exact (valid.ceilings x c found).of_ceiling member inTime (by omega)
  · obtain ⟨monotone, rfl⟩ := valid.room room has
    exact fits ▸ .of_contained monotone valid.closed small h
  let W d y := ¬ Lost ((Fits size search.factors space).after x y) y (rounds.map (· - 1)) d
  let answer y := Answer.of y (narrow x search.factors space y)
  -- An answer that forces `spare` or more is listed, and the search does not call it lost.
  have contends {y d} (w : W d y) (many : spare ≤ d) :
      answer y ∈ answers x search.factors space spare ∧
      ¬ search.isLost fuel (fixing mirrors x) (x :: past) (rounds.map (· - 1)) d (answer y) := by
    obtain ⟨T, -, wins⟩ : ∃ T, _ ∧ Wins _ y T d := by simpa [W, Lost] using w
    obtain ⟨f, hf, rfl⟩ := wins.nonempty
    have same := fits_narrow (space := space) hx (hf.lt hx)
    have hy := valid.closed f (member f hf) x hx
    have := halving (same ▸ wins) hy (same ▸ fun f hf => member f hf.1)
    refine ⟨hf.mem_answers hx (by omega), fun lost => w (same ▸ ih lost
      (List.forall_mem_cons.2 ⟨hy, small⟩) (by rw [same, ← fits]; rfl) (same ▸ keeps_after kept)
      fun H' hH' => ?_)⟩
    obtain ⟨H, hH, le⟩ := inTime H' hH'
    exact ⟨H - 1, by simp [hH], by omega⟩
  have one {y} (w : W spare y) (least : isLeast (fixing mirrors x) y) :=
    allButOne_sound h _ (mem_onlyLeast.2 ⟨(contends w .refl).1, least⟩) (contends w .refl).2
  have alone (y) (w : W spare y) (least : isLeast (fixing mirrors x) y) :
      isAlone (fixing mirrors x) y := Classical.byContradiction fun moved =>
    (contends w .refl).2 (by simpa [answer, Answer.of, moved] using (one w least).1)
  have least := least_of_alone (W := W spare) (fun m hm y w lost => w fun T inTime wins =>
    lost T inTime (m.wins wins ((kept m hm).2 ▸ m.after (kept m hm).1 x y :))) alone
  by_cases hard : ∃ p, W spare p
  · obtain ⟨p, w⟩ := hard
    have ⟨lost, unique⟩ := one w (least p w)
    refine .of_prediction (p := p) (Classical.byContradiction fun w' => ?_) fun y wrong =>
      Classical.byContradiction fun w' => wrong <| congrArg Answer.state <|
        unique _ (mem_onlyLeast.2 ⟨(contends w' .refl).1, least y w'⟩) (contends w' .refl).2
    exact (contends w' (by omega)).2 (by simpa [answer, Answer.of, alone p w (least p w)] using lost)
  · have lost (y) := Classical.not_not.1 (not_exists.1 hard y)
    exact .of_prediction (p := 0) ((lost 0).of_ceiling (fun _ => id) (by grind) (by omega))
      fun y _ => lost y

private theorem Search.keepsTo_sound (valid : search.Valid horizon) {bound x}
    (kept : ∀ m ∈ mirrors, m.Keeps (Members size search.factors))
    (h : search.keepsTo mirrors horizon (.of 0 (everything search.factors)) bound x) :
    Lost (Members size search.factors) x horizon (bound + 1) := by
  simp only [keepsTo, Bool.and_eq_true, decide_eq_true_eq] at h
  refine fits_everything ▸ isLost_sound valid h.2 (by simp [h.1]) fits_everything.symm ?_ (by grind)
  exact fun m hm => (mem_fixing.1 hm).imp_left (fits_everything ▸ kept m)

private theorem withCeilings_valid {factors} (ceilings : List (Nat × Nat))
    (kept : ∀ m ∈ mirrors, m.Keeps (Members size factors))
    (h : search.factors = factors ∧ search.Valid horizon) :
    let later := ceilings.foldl
      (Search.withCeiling · mirrors horizon (.of 0 (everything factors))) search
    later.factors = factors ∧ later.Valid horizon := by
  induction ceilings generalizing search with
  | nil => exact h
  | cons ceiling _ ih =>
    obtain ⟨rfl, valid⟩ := h
    refine ih ?_
    dsimp only [Search.withCeiling]
    split
    next passed =>
      refine ⟨rfl, valid.closed, valid.room, fun x c found => ?_⟩
      have := Search.keepsTo_sound valid kept passed
      have := valid.ceilings x c
      grind
    next => exact ⟨rfl, valid⟩

theorem searchEvolution_sound {factors hints start bound}
    (h : searchEvolution size factors hints horizon start bound = .ok ()) {x} (hx : x < size)
    (given : start.all (· = x)) : Lost (Members size factors) x horizon (bound + 1) := by
  simp only [searchEvolution, bind_ok, require_ok, exists_unit] at h
  obtain ⟨dynamical, h⟩ := h
  have kept (m) := @testedMirrors_keep size m factors hints.renamings
  generalize testedMirrors size factors hints.renamings = mirrors at h kept
  generalize later : List.foldl _ (Search.mk (size := size) ..) _ = search at h
  obtain ⟨rfl, valid⟩ : search.factors = factors ∧ search.Valid horizon :=
    later ▸ withCeilings_valid _ kept ⟨rfl, fun f hf x hx => Nat.lt_of_lt_of_le (hf.1 x hx) dynamical,
      by simp +contextual, by simp⟩
  intro T inTime wins
  let W x := x < size ∧ Wins (Members size search.factors) x T (bound + 1)
  have moves (m) (hm : m ∈ mirrors) (x) (w : W x) : W (m.to x) :=
    ⟨(m.inside x).2 w.1, m.wins w.2 (kept m hm)⟩
  cases start with
  | some s =>
    obtain rfl : s = x := by simpa using given
    exact Search.keepsTo_sound valid kept (require_ok.1 h) T inTime (of_lowered moves ⟨hx, wins⟩).2
  | none =>
    refine none_of_least moves (fun x least w => ?_) x ⟨hx, wins⟩
    have share := forM_ok.1 h _
      (List.mem_map_of_mem (List.mem_range.2 (Nat.mod_lt x (by decide : 0 < tasks))))
    have checked := forM_ok.1 share (x / tasks)
      (List.mem_range.2 (Nat.lt_succ_of_le (Nat.div_le_div_right (Nat.le_of_lt w.1))))
    simp only [Nat.div_add_mod, w.1, least, decide_true, Bool.and_self, if_true,
      require_ok] at checked
    exact Search.keepsTo_sound valid kept checked T inTime w.2

end Checker
