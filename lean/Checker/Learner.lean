import Checker.Require
import Checker.Rules

/-!
# The `learner` proof

The learner is simulated against every answer. A class supplies its answers and its own rules as a
`Play`. Nothing here trusts the advice: it only chooses among the possible answers.
-/

namespace Checker

open Shatterproof

/-- A trie whose nodes are numbered. The root is 0. -/
structure Advice where
  after : (node state : Nat) → Option Nat
  prediction : (node : Nat) → Option Nat

structure LearnerProof where
  ceilings : List (Nat × Nat)
  advice : Advice

/-- A line of play, on which the learner must err fewer than `need` more times. -/
structure Line (Space : Type) where
  space : Space
  x : Nat
  past : List Nat
  rounds : Option Nat
  need : Nat
  node : Option Nat

/-- `Space` is what the class keeps of a version space. -/
structure Play (Space : Type) where
  count : Nat
  /-- The starts that stand for a given one, or for all. -/
  starts : Option Nat → List Nat
  initial : (x : Nat) → Space
  /-- Whether a rule of the class shows that the line is safe. -/
  settles : Line Space → Bool
  answers : Space → (x : Nat) → List (Nat × Space)
  favourite : List (Nat × Space) → Nat
  /-- Whether an answer stands for no other. -/
  isAlone : Space → (y : Nat) → Bool

variable {Space : Type} (play : Play Space) (advice : Advice) (ceilings : List (Nat × Nat))

/-- The lines that remain of `line` after one round. -/
def Play.step (line : Line Space) : Checked (List (Line Space)) := do
  let { space, x, past, rounds, need, node } := line
  require (0 < need)
    s!"mistake bound: the learner errs too often on the states numbered {(x :: past).reverse}"
  if rounds.any (· < need) || past.contains x ||
      ceilings.any (fun ceiling => ceiling.1 == x && ceiling.2 < need) || play.settles line then
    pure []
  else
    let answers := play.answers space x
    let isFork := 1 < answers.length
    let advised := if isFork then node.bind advice.prediction else none
    let prediction := advised.getD (play.favourite answers)
    require (answers.any (·.1 == prediction) ∧ play.isAlone space prediction)
      s!"prediction: {prediction} is not one to make after {(x :: past).reverse}"
    pure <| answers.map fun answer => {
      space := answer.2, x := answer.1, past := x :: past, rounds := rounds.map (· - 1)
      need := if answer.1 = prediction then need else need - 1
      node := if isFork then node.bind (advice.after · answer.1) else node }

/-- Play the lines to their ends, depth first. -/
def Play.finish : (fuel : Nat) → List (Line Space) → Checked Unit
  | _, [] => pure ()
  | 0, _ => throw "the simulation does not end"
  | fuel + 1, line :: lines => do finish fuel ((← play.step advice ceilings line) ++ lines)

def Play.stepAll (done : List (Line Space)) : List (Line Space) → Checked (List (Line Space))
  | [] => pure done
  | line :: lines => do stepAll ((← play.step advice ceilings line) ++ done) lines

/-- Play up to `depth` rounds, until there are lines enough for every core. Then each is a task. -/
def Play.share : (depth : Nat) → List (Line Space) → Checked Unit
  | 0, lines =>
    (lines.map fun line => Task.spawn fun _ => play.finish advice ceilings (2 ^ 62) [line]).forM
      Task.get
  | depth + 1, lines =>
    if 1000 < lines.length then share depth lines
    else do share depth (← play.stepAll advice ceilings [] lines)

def Play.simulate (horizon : Option Nat) (starts : List Nat) (bound : Nat) : Checked Unit := do
  require (∀ x ∈ starts, x < play.count) "membership: a start is not a state of the class"
  play.share advice ceilings 3 <|
    starts.map fun x => ⟨play.initial x, x, [], horizon, bound + 1, advice.after 0 x⟩

/-- Simulate from each ceiling's state in turn, and then from the starts. -/
def Play.check (horizon start : Option Nat) (bound : Nat) (proved : List (Nat × Nat)) :
    List (Nat × Nat) → Checked Unit
  | [] => play.simulate advice proved horizon (play.starts start) bound
  | ceiling :: later => do
    play.simulate advice proved horizon [ceiling.1] ceiling.2
    check horizon start bound (ceiling :: proved) later

/-! ## Soundness -/

variable {X : Type}

/-- `Valid space x past` says that `space` describes the version space of that stream. -/
structure Play.Sound (F : Class X) (state : Nat → X) (Valid : Space → Nat → List Nat → Prop) :
    Prop where
  starts {start rounds need} : (∀ x ∈ play.starts start, Lost F (state x) rounds need) →
    ∀ x, (∀ s, start.map state = some s → x = s) → Lost F x rounds need
  initial {x} : x < play.count → Valid (play.initial x) x []
  settles {line : Line Space} : Valid line.space line.x line.past → 0 < line.need →
    play.settles line →
    Lost (following F state (line.x :: line.past)) (state line.x) line.rounds line.need
  answers {space x past} :
    Valid space x past → ∀ a ∈ play.answers space x, Valid a.2 a.1 (x :: past)
  /-- The listed answers other than `p` stand for all the answers other than `p`. -/
  cover {space x past p rounds need} : Valid space x past → play.isAlone space p →
    (∀ a ∈ play.answers space x, a.1 ≠ p →
      Lost (following F state (a.1 :: x :: past)) (state a.1) rounds need) →
    ∀ y, y ≠ state p → Lost ((following F state (x :: past)).after (state x) y) y rounds need

variable (F : Class X) (state : Nat → X) (Valid : Space → Nat → List Nat → Prop)
  (horizon : Option Nat)

private def Safe (line : Line Space) : Prop :=
  Valid line.space line.x line.past →
    (∀ H', horizon = some H' → ∃ H, line.rounds = some H ∧ H ≤ H') →
    Lost (following F state (line.x :: line.past)) (state line.x) line.rounds line.need

variable {play advice ceilings F state Valid horizon} (sound : play.Sound F state Valid)
  (proved : ∀ c ∈ ceilings, Lost F (state c.1) horizon (c.2 + 1))
include sound proved

private theorem step_sound {line rest} (h : play.step advice ceilings line = .ok rest)
    (safe : ∀ l ∈ rest, Safe F state Valid horizon l) : Safe F state Valid horizon line := by
  intro valid inTime
  simp only [Play.step, bind_ok, require_ok, exists_unit] at h
  obtain ⟨positive, h⟩ := h
  split at h
  next rule =>
    simp only [Bool.or_eq_true, Option.any_eq_true, List.any_eq_true, Bool.and_eq_true,
      decide_eq_true_eq, beq_iff_eq, List.contains_iff_mem] at rule
    rcases rule with ((⟨H, hH, few⟩ | repeats) | ⟨c, hc, same, low⟩) | settled
    · exact hH ▸ .of_horizon few
    · exact .of_repeat repeats positive
    · exact (same ▸ proved c hc).of_ceiling (fun _ => following_member) inTime low
    · exact sound.settles valid positive settled
  next =>
    generalize Option.getD _ _ = p at h
    simp only [bind_ok, require_ok, exists_unit, pure_ok, List.any_eq_true, beq_iff_eq] at h
    obtain ⟨⟨⟨predicted, possible, rfl⟩, alone⟩, rfl⟩ := h
    have after (a) (ha : a ∈ play.answers line.space line.x) :=
      safe _ (List.mem_map_of_mem ha) (sound.answers valid a ha) fun H' hH' =>
        let ⟨H, hH, le⟩ := inTime H' hH'
        ⟨H - 1, by simp [hH], by omega⟩
    obtain ⟨need, hneed⟩ : ∃ k, line.need = k + 1 := ⟨line.need - 1, by omega⟩
    simp only [hneed] at after ⊢
    exact .of_prediction (p := state predicted.1) (by simpa [following] using after _ possible)
      (sound.cover valid alone fun a ha wrong => by simpa [wrong] using after a ha)

private theorem finish_sound {fuel lines} (h : play.finish advice ceilings fuel lines = .ok ()) :
    ∀ l ∈ lines, Safe F state Valid horizon l := by
  induction fuel generalizing lines with
  | zero => cases lines; simp; cases h
  | succ fuel ih =>
    cases lines with
    | nil => simp
    | cons line lines =>
      obtain ⟨rest, stepped, h⟩ := bind_ok.1 h
      have ⟨first, others⟩ := List.forall_mem_append.1 (ih h)
      exact List.forall_mem_cons.2 ⟨step_sound sound proved stepped first, others⟩

private theorem stepAll_sound {done lines rest}
    (h : play.stepAll advice ceilings done lines = .ok rest)
    (safe : ∀ l ∈ rest, Safe F state Valid horizon l) :
    (∀ l ∈ done, Safe F state Valid horizon l) ∧ ∀ l ∈ lines, Safe F state Valid horizon l := by
  induction lines generalizing done with
  | nil => cases h; exact ⟨safe, by simp⟩
  | cons line lines ih =>
    obtain ⟨next, stepped, h⟩ := bind_ok.1 h
    have ⟨first, before⟩ := List.forall_mem_append.1 (ih h).1
    exact ⟨before, List.forall_mem_cons.2 ⟨step_sound sound proved stepped first, (ih h).2⟩⟩

private theorem share_sound {depth lines} (h : play.share advice ceilings depth lines = .ok ()) :
    ∀ l ∈ lines, Safe F state Valid horizon l := by
  induction depth generalizing lines with
  | zero =>
    exact fun l hl => finish_sound sound proved (forM_ok.1 h _ (List.mem_map_of_mem hl)) l (by simp)
  | succ depth ih =>
    unfold Play.share at h
    split at h
    · exact ih h
    · obtain ⟨rest, stepped, h⟩ := bind_ok.1 h
      exact (stepAll_sound sound proved stepped (ih h)).2

private theorem simulate_sound {starts bound}
    (h : play.simulate advice ceilings horizon starts bound = .ok ()) :
    ∀ x ∈ starts, Lost F (state x) horizon (bound + 1) := by
  simp only [Play.simulate, bind_ok, require_ok, exists_unit] at h
  exact fun x hx => share_sound sound proved h.2 _ (List.mem_map_of_mem hx)
    (sound.initial (h.1 x hx)) fun H hH => ⟨H, hH, Nat.le_refl _⟩

theorem Play.check_sound {start bound later}
    (h : play.check advice horizon start bound ceilings later = .ok ()) :
    Game.AtMost { members := F, horizon, start := start.map state } bound := by
  induction later generalizing ceilings with
  | nil => exact atMost_of_lost (sound.starts (simulate_sound sound proved h))
  | cons ceiling later ih =>
    obtain ⟨_, simulated, h⟩ := bind_ok.1 h
    exact ih (List.forall_mem_cons.2 ⟨simulate_sound sound proved simulated _ (by simp), proved⟩) h

end Checker
