import Checker.Networks.Words

/-!
# The sweep

The learner that turns on every node that can be on, played against every answer. Nearly all of a
large check is spent here. Lean boxes a structure that is passed to a function, so these two
functions take a position word by word. `SweepProof.lean` proves them sound.
-/

namespace Checker

structure Sweep where
  cells : Word
  /-- Whether the game ends when the rounds do. If not, running out of them is failure. -/
  timed : Bool
  /-- With fewer rounds left, `far` takes every 16th state, to span the longest cycle, of 60. -/
  late : Word

theorem pred_lt {a : Word} (h : a ≠ 0) : (a - 1).toNat < a.toNat := by
  have : a.toNat ≠ 0 := fun zero => h (UInt64.toNat_inj.mp zero)
  have := a.toNat_lt
  simp only [UInt64.toNat_sub, UInt64.toNat_one]
  omega

mutual

/-- Whether the learner errs fewer than `need` times from the state `x`. -/
def Sweep.state (s : @& Sweep) (demands : @& Demands)
    (answer low middle high near far weights twins x need rounds : Word) : Bool :=
  if h : rounds = 0 then s.timed else
  if rounds < need then s.timed else
  let p : Position := ⟨⟨low, middle, high⟩, demands, answer, twins⟩
  let favourite := p.favourite x
  let sure := p.sure x
  let past := Past.push ⟨near, far, weights⟩ x (s.late < rounds || rounds &&& 15 == 0)
  let free := favourite &&& ~~~sure
  if free = 0 then
    past.settles s.cells favourite need ||
      s.state demands answer low middle high past.near past.far past.weights
        (twinsAfter twins favourite) favourite need (rounds - 1)
  else
    1 < need && partsNoTwins twins favourite &&
      s.answers (p.demandsAfter x) low middle high past.near past.far past.weights twins x
        sure free free need (need - 1) (rounds - 1)
termination_by (rounds.toNat, 0)
decreasing_by all_goals exact .left _ _ (pred_lt h)

/-- Play the answer `sure ||| chosen` to the state `x` for `need` mistakes, and then those with
smaller subsets of `free` for `laterNeed`. -/
def Sweep.answers (s : @& Sweep) (demands : @& Demands)
    (low middle high near far weights twins x sure free chosen need laterNeed rounds : Word) :
    Bool :=
  let y := sure ||| chosen
  let allowed := Entries.after ⟨low, middle, high⟩ (.inColumns x) y
  (!isSorted twins y || Past.settles ⟨near, far, weights⟩ s.cells y need ||
    s.state demands y allowed.low allowed.middle allowed.high near far weights
      (twinsAfter twins y) y need rounds) &&
  if h : chosen = 0 then true else
    s.answers demands low middle high near far weights twins x sure free ((chosen - 1) &&& free)
      laterNeed laterNeed rounds
termination_by (rounds.toNat, chosen.toNat + 1)
decreasing_by
  · exact .right _ (by omega)
  · exact .right _ (Nat.succ_lt_succ (Nat.lt_of_le_of_lt Nat.and_le_left (pred_lt h)))

end

end Checker
