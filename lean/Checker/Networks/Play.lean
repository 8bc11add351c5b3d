import Checker.Learner
import Checker.Networks.SweepProof

/-! # Playing on the threshold networks: by rounds while there is advice, and then by the sweep -/

namespace Checker

open Shatterproof

/-- The subsets of `free` from `chosen` down. -/
def subsets (free chosen : Word) : List Word :=
  chosen :: if _ : chosen = 0 then [] else subsets free ((chosen - 1) &&& free)
termination_by chosen.toNat
decreasing_by exact Nat.lt_of_le_of_lt Nat.and_le_left (pred_lt ‹_›)

/-- With no horizon: more rounds than 12 nodes have states. -/
def fuel : Nat := 2 ^ 14

/-- `Past` needs four earlier states. The other limits keep its numbers inside their lanes. -/
def sweeps (n : Nat) (line : Line Position) : Bool :=
  let rounds := line.rounds.getD fuel
  4 ≤ line.past.length && line.need < 1000 && rounds < 2 ^ 64 &&
    let past := Past.of line.past
    Sweep.from ⟨cellsOf n.toUInt64, line.rounds.isSome, (rounds - 16).toUInt64⟩ line.space
      { past with far := past.near } line.x.toUInt64 line.need.toUInt64 rounds.toUInt64

def networkPlay (n : Nat) : Play Position where
  count := 2 ^ n
  starts
    | some x => [sortStart n (n * n) x]
    | none => (List.range (2 ^ n)).filter (isSorted (Position.initial n).twins ·.toUInt64)
  initial x := (Position.initial n).reach x.toUInt64
  -- If the sweep fails, the line is played on, which finds the stream to report.
  settles line := n * n < line.need || line.node.isNone && sweeps n line
  answers p x :=
    let (sure, free) := (p.sure x.toUInt64, p.free x.toUInt64)
    (subsets free free).filterMap fun chosen =>
      let y := sure ||| chosen
      if isSorted p.twins y then some (y.toNat, p.after x.toUInt64 y) else none
  favourite answers := answers.foldl (max · ·.1) 0
  isAlone p y := y < 2 ^ n && partsNoTwins p.twins y.toUInt64

theorem mem_subsets {free chosen subset : Word} (hc : chosen &&& free = chosen) :
    subset ∈ subsets free chosen ↔ subset &&& free = subset ∧ subset.toNat ≤ chosen.toNat := by
  rw [subsets, List.mem_cons]
  by_cases first : subset = chosen
  · simp [first, hc]
  split
  next zero =>
    simpa [first] using fun hs => Nat.not_le.1 fun le => (next_subset hc hs le first).1 zero
  next positive =>
    have less : ((chosen - 1) &&& free).toNat < chosen.toNat :=
      Nat.lt_of_le_of_lt Nat.and_le_left (pred_lt positive)
    rw [mem_subsets (by rw [UInt64.and_assoc, UInt64.and_self]), or_iff_right first]
    exact and_congr_right fun hs => ⟨by omega, fun le => (next_subset hc hs le first).2⟩
termination_by chosen.toNat
decreasing_by exact less

private theorem mem_answers {n : Nat} {p : Position} {x : Word} {a} :
    a ∈ (networkPlay n).answers p x.toNat ↔ ∃ chosen, chosen &&& p.free x = chosen ∧
      isSorted p.twins (p.sure x ||| chosen) ∧
      ((p.sure x ||| chosen).toNat, p.after x (p.sure x ||| chosen)) = a := by
  simp only [networkPlay, Nat.toUInt64_eq, UInt64.ofNat_toNat, List.mem_filterMap,
    mem_subsets UInt64.and_self, and_iff_left_of_imp subset_le, Option.ite_none_right_eq_some,
    Option.some.injEq]

private theorem sweeps_sound {n : Nat} {line : Line Position}
    (valid : line.space.Valid n (line.x :: line.past)) (positive : 0 < line.need)
    (h : sweeps n line) : LostAfter n line.x line.past line.rounds line.need := by
  obtain ⟨p, x, past, rounds, need, _⟩ := line
  simp only [sweeps, Bool.and_eq_true, decide_eq_true_eq] at h valid positive ⊢
  obtain ⟨⟨⟨long, few⟩, short⟩, h⟩ := h
  have fits := valid.fits
  obtain ⟨x, rfl⟩ := exists_word fits (valid.small x (by simp))
  obtain ⟨nodes, rfl⟩ := exists_word (n := 4) (a := n) (by decide) (by omega)
  obtain ⟨need, rfl⟩ := exists_word (n := 10) (a := need) (by decide) (by omega)
  simp only [Nat.toUInt64_eq, UInt64.ofNat_toNat] at h
  have recent := Past.of_recent fun a ha => lt_lane fits (valid.small a (.tail _ ha))
  have lost := Sweep.sound (past := { Past.of past with far := (Past.of past).near }) rfl valid
    ⟨⟨recent.near, recent.weights⟩, long, fun k hk => List.mem_of_getElem? (recent.found long hk)⟩
    positive few h
  cases rounds with
  | none => exact lost
  | some H => simpa [Sweep.limit, Nat.mod_eq_of_lt (show H < 2 ^ 64 from short)] using lost

theorem networkPlay_sound {n : Nat} (fits : n ≤ maxNodes) :
    (networkPlay n).Sound (threshold n) (numbered n) fun p x past => p.Valid n (x :: past) where
  starts {start _ _} lost x given := by
    have twins := (Position.initial_valid fits).twins
    cases start with
    | some s => exact given _ rfl ▸ lost_of_sortStart (lost _ (List.mem_singleton_self _))
    | none =>
      refine lost_of_sorted_starts twins (fun x small sorted => lost x ?_) x
      obtain ⟨x, rfl⟩ := exists_word fits small
      exact List.mem_filter.2
        ⟨List.mem_range.2 small, by simpa using isSorted_of_sorted twins sorted⟩
  initial small := by
    obtain ⟨x, rfl⟩ := exists_word fits small
    simpa [networkPlay] using (Position.initial_valid fits).reach small
  settles valid positive h := by
    simp only [networkPlay, Bool.or_eq_true, Bool.and_eq_true, decide_eq_true_eq] at h
    exact h.elim (.of_entries fun _ => following_member) fun h => sweeps_sound valid positive h.2
  answers {p x past} valid a listed := by
    obtain ⟨x, rfl⟩ := exists_word fits (valid.small x (by simp))
    obtain ⟨chosen, subset, _, rfl⟩ := mem_answers.1 listed
    exact valid.after (valid.small_answer subset)
  cover {p x past prediction _ _} valid alone lost := by
    obtain ⟨x, rfl⟩ := exists_word fits (valid.small x (by simp))
    simp only [networkPlay, Bool.and_eq_true, decide_eq_true_eq] at alone
    obtain ⟨prediction, rfl⟩ := exists_word fits alone.1
    exact valid.cover valid.twins (by simpa using alone.2) fun chosen subset sorted wrong =>
      lost _ (mem_answers.2 ⟨chosen, subset, sorted, rfl⟩) (mt UInt64.toNat_inj.1 wrong)

end Checker
