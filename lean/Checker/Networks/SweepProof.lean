import Checker.Networks.PastProof
import Checker.Networks.Sweep

/-! # If the sweep succeeds, the adversary loses -/

namespace Checker

open Shatterproof

variable {s : Sweep}

theorem toNat_pred {a : Word} (h : a ≠ 0) : (a - 1).toNat = a.toNat - 1 := by
  have := pred_lt h
  have := a.toNat_lt
  simp only [UInt64.toNat_sub, UInt64.toNat_one] at *
  omega

/-- The step of a count down through the subsets of `free`. -/
theorem next_subset {free chosen subset : Word} (hc : chosen &&& free = chosen)
    (hs : subset &&& free = subset) (le : subset.toNat ≤ chosen.toNat) (other : subset ≠ chosen) :
    chosen ≠ 0 ∧ subset.toNat ≤ ((chosen - 1) &&& free).toNat := by
  have less : subset.toNat < chosen.toNat := Nat.lt_of_le_of_ne le (mt UInt64.toNat_inj.1 other)
  have positive : chosen ≠ 0 := by rintro rfl; simp at less
  rw [UInt64.toNat_and, toNat_pred positive]
  exact ⟨positive, le_next_subset (congrArg UInt64.toNat hc) (congrArg UInt64.toNat hs) less⟩

theorem subset_le {free subset : Word} (h : subset &&& free = subset) : subset.toNat ≤ free.toNat :=
  h ▸ Nat.and_le_right

abbrev Sweep.from (s : Sweep) (p : Position) (past : Past) (x need rounds : Word) : Bool :=
  s.state p.demands p.answer p.allowed.low p.allowed.middle p.allowed.high past.near past.far
    past.weights p.twins x need rounds

theorem Sweep.answers_all {p : Position} {past : Past}
    {x sure free chosen subset need laterNeed rounds : Word}
    (h : s.answers (p.demandsAfter x) p.allowed.low p.allowed.middle p.allowed.high past.near
      past.far past.weights p.twins x sure free chosen need laterNeed rounds)
    (hc : chosen &&& free = chosen) (hs : subset &&& free = subset)
    (le : subset.toNat ≤ chosen.toNat) (sorted : isSorted p.twins (sure ||| subset)) :
    let y := sure ||| subset
    let need := if subset = chosen then need else laterNeed
    past.settles s.cells y need || s.from (p.after x y) past y need rounds := by
  rw [Sweep.answers, Bool.and_eq_true] at h
  by_cases first : subset = chosen
  · subst first
    have := h.1
    simp only [sorted, Bool.not_true, Bool.false_or] at this
    simp only [if_true]
    exact this
  · have ⟨positive, le⟩ := next_subset hc hs le first
    rw [dif_neg positive] at h
    simpa only [first, if_false, ite_self] using
      answers_all h.2 (by rw [UInt64.and_assoc, UInt64.and_self]) hs le sorted
termination_by chosen.toNat
decreasing_by exact Nat.lt_of_le_of_lt Nat.and_le_left (pred_lt positive)

def Sweep.limit (s : Sweep) (rounds : Word) : Option Nat :=
  if s.timed then some rounds.toNat else none

theorem Sweep.sound {p : Position} {past : Past} {nodes x need rounds : Word} {earlier : List Nat}
    (cells : s.cells = cellsOf nodes) (valid : p.Valid nodes.toNat (x.toNat :: earlier))
    (remembered : past.Valid earlier) (positive : 0 < need.toNat) (few : need.toNat < 1000)
    (h : s.from p past x need rounds) :
    LostAfter nodes.toNat x.toNat earlier (s.limit rounds) need.toNat := by
  have over (timed : s.timed) (short : rounds.toNat < need.toNat) :
      LostAfter nodes.toNat x.toNat earlier (s.limit rounds) need.toNat := by
    rw [limit, if_pos timed]; exact .of_horizon short
  rw [Sweep.from, Sweep.state] at h
  by_cases last : rounds = 0
  · rw [dif_pos last] at h; exact over h (last ▸ positive)
  rw [dif_neg last] at h
  by_cases short : rounds < need
  · rw [if_pos short] at h; exact over h short
  rw [if_neg short] at h
  generalize (s.late < rounds || rounds &&& 15 == 0) = keep at h
  have fewer : (s.limit rounds).map (· - 1) = s.limit (rounds - 1) := by
    simp only [limit, toNat_pred last]; split <;> rfl
  have pushed := remembered.push (keep := keep) (lt_lane valid.fits (valid.small x.toNat (by simp)))
  have child {q : Position} {y k : Word}
      (validQ : q.Valid nodes.toNat (y.toNat :: x.toNat :: earlier))
      (positive : 0 < k.toNat) (few : k.toNat < 1000)
      (h : (past.push x keep).settles s.cells y k || s.from q (past.push x keep) y k (rounds - 1)) :
      LostAfter nodes.toNat y.toNat (x.toNat :: earlier)
        ((s.limit rounds).map (· - 1)) k.toNat := by
    rcases Bool.or_eq_true .. ▸ h with settled | swept
    · exact pushed.settles valid.fits validQ.small positive few (cells ▸ settled)
    · exact fewer ▸ Sweep.sound cells validQ pushed positive few swept
  have small := valid.small_of_subset (x := x) fun _ => id
  obtain ⟨spare, hspare⟩ : ∃ k, need.toNat = k + 1 := ⟨need.toNat - 1, by omega⟩
  rw [hspare]
  dsimp only at h
  split at h
  next forced =>
    replace forced : p.free x = 0 := forced
    refine .of_prediction (hspare ▸ child (valid.reach small) positive few h)
      (valid.cover (twins := 0) (by simp [Twins]) (by simp [partsNoTwins])
        fun chosen subset _ wrong => ?_)
    rw [forced, UInt64.and_zero, ← forced] at subset
    exact absurd (subset ▸ Position.sure_or_free) wrong
  next =>
    simp only [Bool.and_eq_true, decide_eq_true_eq] at h
    obtain ⟨⟨several, alone⟩, h⟩ := h
    replace several : 1 < need.toNat := several
    have less : (need - 1).toNat = spare := by
      rw [toNat_pred (by rintro rfl; simp at positive)]; omega
    have all {subset} (hs : subset &&& p.free x = subset) :=
      Sweep.answers_all (p := p) (past := past.push x keep) (sure := p.sure x) (free := p.free x)
        (chosen := p.free x) h UInt64.and_self hs (subset_le hs)
    refine .of_prediction (p := numbered _ (p.favourite x).toNat) ?_
      (valid.cover valid.twins alone fun chosen subset sorted wrong => ?_)
    · have := all UInt64.and_self
      simp only [Position.sure_or_free, if_true] at this
      exact hspare ▸ child (valid.after small) positive few (this (isSorted_of_alone alone))
    · have := all subset sorted
      simp only [if_neg fun same : chosen = p.free x => wrong (same ▸ Position.sure_or_free)]
        at this
      exact less ▸ child (valid.after (valid.small_answer subset)) (by omega) (by omega) this
termination_by rounds.toNat
decreasing_by exact pred_lt last

end Checker
