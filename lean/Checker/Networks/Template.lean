import Checker.Require
import Checker.Networks.Basic

/-!
# The `template` proof, for 0/1 threshold networks

The rules are those of docs/reference/proofs.md. With weights of 1 alone, a node is on next if a fixed entry
reads a node that is on, and it is off if no entry reads a node that is on or open.
-/

namespace Checker

open Shatterproof

structure Entry where
  (row column : Nat)

structure Template where
  start : Nat
  fixed : BitRows
  /-- The fixed entries and the free ones. -/
  full : BitRows
  free : BitRows
  /-- For each round, the free entry that it shows. -/
  shown : List (Option Entry)

def BitRows.flip (rows : BitRows) (entry : Entry) : BitRows :=
  rows.modify entry.row (· ^^^ 1 <<< entry.column)

variable (n : Nat) (fixed full : BitRows)

/-- No node that is open next reads, through an unshown entry, a node that is on or open. -/
def keepsSecrets (unshown : BitRows) (notOff onNext : Nat) : Bool :=
  (List.range n).all fun i => unshown.row i &&& notOff == 0 || onNext.testBit i

/-- Take the rounds from round `t` on. -/
def playTemplate (t : Nat) (unshown : BitRows) (on notOff : Nat) :
    List (Option Entry) → Checked Unit
  | [] => pure ()
  | none :: later => do
    let onNext := fixed.apply n on
    require (keepsSecrets n unshown notOff onNext)
      s!"shown early: in round {t}, a node may depend on an unshown entry"
    playTemplate (t + 1) unshown onNext (full.apply n notOff) later
  | some ⟨i, j⟩ :: later => do
    require (i < n ∧ j < n ∧ (unshown.row i).testBit j ∧ ¬ (fixed.row i).testBit j)
      s!"shown twice: the entry ({i}, {j}) is not free in round {t}"
    require (on.testBit j ∧ full.row i &&& notOff = 1 <<< j)
      s!"masked: in round {t}, node {i} does not show entry ({i}, {j})"
    let onNext := fixed.apply n on
    let unshown := unshown.flip ⟨i, j⟩
    require (keepsSecrets n unshown notOff onNext)
      s!"shown early: in round {t}, a node may depend on an unshown entry"
    playTemplate (t + 1) unshown onNext (full.apply n notOff) later

def Template.check (template : Template) (horizon start : Option Nat) (bound : Nat) :
    Checked Unit := do
  let { fixed, full, free, shown, .. } := template
  require (shown.countP Option.isSome = bound) s!"branching factor: {bound} free entries are needed"
  require (start.all (· = template.start)) "start: it is not the claim's start"
  require (horizon.all (shown.length ≤ ·)) "horizon: an entry is shown after the last round"
  require (template.start < 2 ^ n ∧ ∀ i < n, fixed.row i &&& full.row i = fixed.row i)
    "membership: the template is not a network of the class"
  playTemplate n fixed full 1 free template.start template.start shown

/-! ## Soundness -/

variable {n fixed full}

theorem BitRows.testBit_flip {rows : BitRows} {i j : Nat} (set : (rows.row i).testBit j)
    (a b : Nat) :
    ((rows.flip ⟨i, j⟩).row a).testBit b ↔ (rows.row a).testBit b ∧ ¬ (a = i ∧ b = j) := by
  simp only [row, flip, Array.getElem?_modify] at set ⊢
  split
  next same =>
    subst same
    cases h : rows[i]? <;> simp_all [Nat.one_shiftLeft, Nat.testBit_two_pow]
    grind
  next => grind

/-- One path of the tree. It has reached `x`, and `K` has the entries that it chose so far. -/
private structure Path (fixed full unshown : BitRows) (on notOff : Nat) (V : Class (State n))
    (K : Matrix n) (x : State n) : Prop where
  hasFixed : ∀ i j, fixed.matrix n i j → K i j
  inFull : ∀ i j, K i j → full.matrix n i j
  small : on < 2 ^ n
  isOn : ∀ i, numbered n on i → x i
  isOff : ∀ i, x i → numbered n notOff i
  /-- The unshown entries can still be chosen at will. -/
  remains : ∀ W : Matrix n, (∀ i j, fixed.matrix n i j → W i j) →
    (∀ i j, ¬ unshown.matrix n i j → W i j = K i j) → V (network W)

private theorem Path.next {unshown on notOff V} {K : Matrix n} {x}
    (path : Path fixed full unshown on notOff V K x)
    (secret : keepsSecrets n unshown notOff (fixed.apply n on)) :
    Path fixed full unshown (fixed.apply n on) (full.apply n notOff) (V.after x (network K x)) K
      (network K x) := by
  have isOn (W : Matrix n) (hasFixed : ∀ i j, fixed.matrix n i j → W i j) (i : Fin n)
      (h : (fixed.apply n on).testBit i) : network W x i := by
    obtain ⟨_, j, entry, source⟩ := BitRows.testBit_apply.1 h
    exact network_on.2
      ⟨⟨j, lt_of_testBit path.small source⟩, hasFixed _ _ entry, path.isOn _ source⟩
  refine { path with
    small := ofBits_lt _, isOn := isOn K path.hasFixed, isOff := ?_, remains := ?_ }
  · intro i h
    obtain ⟨j, entry, source⟩ := network_on.1 h
    exact BitRows.testBit_apply.2 ⟨i.isLt, j, path.inFull i j entry, path.isOff j source⟩
  · refine fun W hasFixed agrees => ⟨path.remains W hasFixed agrees, funext fun i => ?_⟩
    simp only [keepsSecrets, List.all_eq_true, List.mem_range, Bool.or_eq_true, beq_iff_eq,
      and_eq_zero_iff] at secret
    rcases secret i i.isLt with unread | h
    · have same (j) (source : x j) : W i j = K i j := agrees i j (unread j · (path.isOff j source))
      rw [Bool.eq_iff_iff, network_on, network_on]
      grind
    · rw [isOn W hasFixed i h, isOn K path.hasFixed i h]

private theorem play_sound {shown t unshown on notOff V} {K : Matrix n} {x}
    (h : playTemplate n fixed full t unshown on notOff shown = .ok ())
    (path : Path fixed full unshown on notOff V K x) :
    Wins V x shown.length (shown.countP Option.isSome) := by
  induction shown generalizing t unshown on notOff V K x with
  | nil => exact .stop (path.remains K path.hasFixed fun _ _ _ => rfl)
  | cons entry later ih =>
    rcases entry with _ | ⟨i, j⟩ <;> simp only [playTemplate, bind_ok, require_ok, exists_unit] at h
    · exact .step (ih h.2 (path.next h.1))
    · obtain ⟨⟨hi, hj, free, notFixed⟩, ⟨source, alone⟩, secret, h⟩ := h
      have reads (b) : (full.row i).testBit b ∧ notOff.testBit b ↔ j = b := by
        rw [← Bool.and_eq_true, ← Nat.testBit_and, alone, Nat.one_shiftLeft, Nat.testBit_two_pow,
          decide_eq_true_eq]
      let chosen (bit : Bool) : Matrix n := fun a b => if a = i ∧ b = j then bit else K a b
      have choice (bit) : Path fixed full (unshown.flip ⟨i, j⟩) on notOff V (chosen bit) x := by
        refine { path with hasFixed := ?_, inFull := ?_, remains := ?_ }
        · have := path.hasFixed; grind [BitRows.matrix]
        · have := path.inFull; have := reads j; grind [BitRows.matrix]
        · refine fun W hasFixed agrees => path.remains W hasFixed fun a b shown => ?_
          have := agrees a b fun h => shown ((BitRows.testBit_flip free a b).1 h).1
          grind [BitRows.matrix]
      rw [List.countP_cons_of_pos rfl]
      refine .fork (fun same => ?_) (ih h ((choice false).next secret))
        (ih h ((choice true).next secret))
      have isOn : network (chosen true) x ⟨i, hi⟩ :=
        network_on.2 ⟨⟨j, hj⟩, by simp [chosen], path.isOn _ source⟩
      obtain ⟨b, entry, source⟩ := network_on.1 (same ▸ isOn)
      have := (reads b).1 ⟨(choice false).inFull _ _ entry, path.isOff b source⟩
      simp [chosen, this] at entry

theorem Template.check_sound {template : Template} {horizon start bound}
    (h : template.check n horizon start bound = .ok ()) :
    Game.AtLeast { members := threshold n, horizon, start := start.map (numbered n) } bound := by
  simp only [check, bind_ok, require_ok, exists_unit] at h
  obtain ⟨rfl, given, inTime, ⟨small, inFull⟩, h⟩ := h
  refine Game.atLeast_iff_wins.2 ⟨numbered n template.start, _, ⟨?_, ?_⟩,
    play_sound (K := template.fixed.matrix n) h
      ⟨fun _ _ => id, fun i j entry => ?_, small, fun _ => id, fun _ => id, fun W _ _ => ⟨W, rfl⟩⟩⟩
  · cases start <;> simp_all
  · cases horizon <;> simp_all
  · rw [BitRows.matrix, ← inFull i i.isLt, Nat.testBit_and, Bool.and_eq_true] at entry
    exact entry.2

end Checker
