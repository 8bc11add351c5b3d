import Checker.Nodes.Members
import Checker.Require

/-!
# The `template` proof, for any weights

The rules are those of docs/reference/proofs.md. A free entry has a bit, which is named by the round that
shows it. Over all choices of the bits, a node is on (`some true`), off (`some false`) or open.
-/

namespace Checker

open Shatterproof

structure Weighted where
  column : Nat
  weight : Int
  /-- 0 for a fixed entry. -/
  round : Nat

structure WeightedTemplate where
  start : Nat
  /-- Each row's entries, in the order of their columns. -/
  entries : Array (List Weighted)
  /-- For each round, the node that shows its bit. -/
  shown : List (Option Nat)

abbrev Known := Array (Option Bool)

/-- Whether a node is on next, given that the bit of round `t` is `bit`. Its input so far lies
between `least` and `most`. -/
def settled (known : Known) (t : Nat) (bit : Option Bool) (least most : Int) :
    List Weighted → Option Bool
  | [] => if 0 < least then some true else if most ≤ 0 then some false else none
  | e :: rest => match known.getD e.column none with
    | some false => settled known t bit least most rest
    | source =>
      let present := if e.round = 0 then some true else if e.round = t then bit else none
      match present, source with
      | some false, _ => settled known t bit least most rest
      | some true, some true => settled known t bit (least + e.weight) (most + e.weight) rest
      | _, _ => settled known t bit (least + min 0 e.weight) (most + max 0 e.weight) rest

/-- Take the rounds after round `t`. -/
def playWeighted (entries : Array (List Weighted)) (t : Nat) (known : Known) :
    (shown : List (Option Nat)) → Checked Unit
  | [] => pure ()
  | shown :: later => do
    let next := entries.map (settled known (t + 1) none 0 0)
    require (entries.size.all fun i _ => (next.getD i none).isSome ||
        entries[i].all fun e => e.round ≤ t + 1 || known.getD e.column none == some false)
      s!"shown early: in round {t + 1}, a node may depend on an unshown entry"
    let shows i := [false, true].any fun on => [false, true].all fun bit =>
      settled known (t + 1) bit 0 0 (entries.getD i []) == some (bit == on)
    require (shown.all fun i => i < entries.size && shows i)
      s!"masked: in round {t + 1}, the node does not show its entry"
    playWeighted entries (t + 1) next later

def rowOf (entries : List Weighted) : Row := entries.map fun e => (e.column, e.weight)

def WeightedTemplate.check (template : WeightedTemplate) (family : Family) (horizon : Option Nat)
    (bound : Nat) : Checked Unit := do
  let { start, entries, shown } := template
  require (shown.countP Option.isSome = bound) s!"branching factor: {bound} free entries are needed"
  require (horizon.all (shown.length ≤ ·)) "horizon: a bit comes after the last round"
  require (entries.size = family.gates.length ∧
      family.gates.all fun gate => gate.threshold.floor = 0 ∧ (gate.keepsOnTie → gate.threshold ≠ 0))
    "proof kind: a template needs nodes that are on just when their input is above 0"
  require (family.allows fun i => rowOf (entries.getD i []))
    "membership: the entries take a row out of the class"
  playWeighted entries 0 (.ofFn (n := entries.size) (some <| start.testBit ·)) shown

/-! ## Soundness -/

private def Describes (known : Known) (x : Nat) : Prop :=
  ∀ j b, known.getD j none = some b → x.testBit j = b

private def chosen (bits : Nat → Bool) (row : List Weighted) : List Weighted :=
  row.filter fun e => e.round = 0 || bits e.round

private def input (bits : Nat → Bool) (x : Nat) : List Weighted → Int
  | [] => 0
  | e :: rest =>
    (if (e.round = 0 ∨ bits e.round) ∧ x.testBit e.column then e.weight else 0) + input bits x rest

private theorem settled_sound {known t bit least most row b bits x} {sum : Int}
    (h : settled known t bit least most row = some b) (right : Describes known x)
    (given : ∀ value, bit = some value → bits t = value) (between : least ≤ sum ∧ sum ≤ most) :
    decide (0 < sum + input bits x row) = b := by
  induction row generalizing least most sum with
  | nil => grind [settled, input]
  | cons e rest ih =>
    have on := right e.column true
    have off := right e.column false
    have set := given true
    have unset := given false
    simp only [input, ← Int.add_assoc]
    simp only [settled] at h
    split at h
    · exact ih h (by clear ih h right given; grind)
    · split at h <;> exact ih h (by clear ih h right given; grind)

private theorem input_same {known t bits bits' x} {row : List Weighted} (right : Describes known x)
    (agree : ∀ k ≤ t, bits' k = bits k)
    (h : ∀ e ∈ row, e.round ≤ t ∨ known.getD e.column none = some false) :
    input bits' x row = input bits x row := by
  induction row with
  | nil => rfl
  | cons e rest ih =>
    have ⟨first, others⟩ := List.forall_mem_cons.1 h
    rw [input, input, ih others]
    obtain shown | off := first
    · rw [agree _ shown]
    · simp [right _ _ off]

/-- `F bits` is the network of those bits, and `x bits` its state in round `t`. -/
private theorem playWeighted_sound {entries t known shown} {F : (Nat → Bool) → Nat → Nat}
    (h : playWeighted entries t known shown = .ok ())
    (acts : ∀ bits x i,
      (F bits x).testBit i = decide (0 < input bits x (entries.getD i [])))
    (x : (Nat → Bool) → Nat) (right : ∀ bits, Describes known (x bits))
    (secret : ∀ bits bits', (∀ k ≤ t, bits' k = bits k) → x bits' = x bits) (bits : Nat → Bool) :
    Wins (fun f => ∃ bits', (∀ k ≤ t, bits' k = bits k) ∧ f = F bits') (x bits) shown.length
      (shown.countP Option.isSome) := by
  induction shown generalizing t known x bits with
  | nil => exact .stop ⟨bits, fun _ _ => rfl, rfl⟩
  | cons shown later ih =>
    simp only [playWeighted, bind_ok, require_ok, exists_unit] at h
    obtain ⟨keeps, shows, h⟩ := h
    have decided {bit i b} (bits) (given : ∀ value, bit = some value → bits (t + 1) = value)
        (h : settled known (t + 1) bit 0 0 (entries.getD i []) = some b) :
        (F bits (x bits)).testBit i = b := by
      simpa only [acts, Int.zero_add] using settled_sound (sum := 0) h (right bits) given (by omega)
    have right' (bits) : Describes (entries.map (settled known (t + 1) none 0 0)) (F bits (x bits)) :=
      fun i b found => decided (bit := none) bits nofun <| by
        by_cases hi : i < entries.size <;> simp [Array.getD, hi] at found ⊢
        exact found
    have secret' (bits bits') (agree : ∀ k ≤ t + 1, bits' k = bits k) :
        F bits' (x bits') = F bits (x bits) := Nat.eq_of_testBit_eq fun i => by
      by_cases hi : i < entries.size
      · rw [Nat.all_eq_finRange_all, List.all_eq_true] at keeps
        obtain known | unread := Bool.or_eq_true_iff.1 (keeps ⟨i, hi⟩ (List.mem_finRange _))
        · obtain ⟨b, found⟩ := Option.isSome_iff_exists.1 known
          rw [right' bits i b found, right' bits' i b found]
        · rw [secret bits bits' fun k _ => agree k (by omega), acts, acts,
            input_same (right bits) agree (by simpa [hi] using unread)]
      · simp [acts, Array.getD, hi, input]
    have child (next) (same : ∀ k ≤ t, next k = bits k) :=
      (ih h (fun bits => F bits (x bits)) right' secret' next).mono (hT := .refl) (hd := .refl)
        (V' := Class.after (fun f => ∃ bits', (∀ k ≤ t, bits' k = bits k) ∧ f = F bits') (x bits)
          (F next (x next)))
        fun f ⟨bits', agree, hf⟩ =>
          have early k (hk : k ≤ t) := (agree k (by omega)).trans (same k hk)
          ⟨⟨bits', early, hf⟩, by rw [hf, ← secret bits bits' early, secret' next bits' agree]⟩
    cases shown with
    | none => exact .step (child bits fun _ _ => rfl)
    | some i =>
      simp only [Option.all_some, Bool.and_eq_true, List.any_eq_true, List.all_eq_true,
        beq_iff_eq] at shows
      obtain ⟨-, on, -, shows⟩ := shows
      let set (bit : Bool) (k) := if k = t + 1 then bit else bits k
      have value (bit) := decided (set bit) (by simp [set]) (shows bit (by cases bit <;> simp))
      rw [List.countP_cons_of_pos rfl]
      refine .fork (fun same => ?_) (child (set false) (by grind)) (child (set true) (by grind))
      have := (value false).symm.trans (same ▸ value true)
      cases on <;> cases this

theorem WeightedTemplate.check_sound {template : WeightedTemplate} {family horizon bound}
    (h : template.check family horizon bound = .ok ()) :
    ∃ T, (∀ H, horizon = some H → T ≤ H) ∧ Wins family.members template.start T bound := by
  obtain ⟨start, entries, shown⟩ := template
  simp only [check, bind_ok, require_ok, exists_unit] at h
  obtain ⟨rfl, inTime, ⟨count, plain⟩, allowed, h⟩ := h
  have sum (bits) (x : Nat) (row) : ((rowOf (chosen bits row)).map
      fun (j, weight) => if x.testBit j then weight else 0).sum = input bits x row := by
    induction row <;> grind [rowOf, chosen, input]
  refine ⟨_, by rintro H rfl; simpa using inTime, (playWeighted_sound h
    (F := fun bits => gated family.gates.toArray fun i => rowOf (chosen bits (entries.getD i [])))
    (fun bits x i => ?_) (fun _ => start) (fun _ j b => ?_) (fun _ _ _ => rfl) (fun _ => false)).mono
    (fun f ⟨_, _, hf⟩ => hf ▸ Family.member_of_allows allowed fun _ => List.filter_sublist.map _)
    .refl .refl⟩
  · by_cases hi : i < family.gates.length
    · have gate := List.all_eq_true.1 plain _ (List.getElem_mem hi)
      have ⟨floor, noTie⟩ := of_decide_eq_true gate
      have tie (input : Int) (keeps : family.gates[i].keepsOnTie) :
          family.gates[i].threshold ≠ input := fun same => noTie keeps <| by
        rw [same, Rat.floor_intCast] at floor
        rw [same, floor]; rfl
      simp only [gated, testBit_ofBits, Gate.rule, sum, ← Rat.floor_lt_iff]
      simp [hi, floor]
      grind
    · simp [gated, hi, Array.getD, count, input]
  · simp +contextual [Array.getD]

end Checker
