import Shatterproof.Signed.Balanced
import Shatterproof.Signed.Copies

/-!
# A network that runs the tests

The entries among the workers are free. Four walkers go down the tree of tests together, again and
again, and each counts the walks modulo its own period. The first two counts name a row and the
other two a block of `k` columns. A test takes three rounds: `ask`, `read` and `load`.
-/

namespace Shatterproof.Signed

inductive Phase
  /-- The workers of the test's places are on. -/
  | ask
  /-- The row's worker is on if the answer is yes. -/
  | read
  /-- No worker is on, and the walkers hold the answer. -/
  | load (answer : Bool)

inductive Node
  | worker (j : Nat)
  | walker (which : Fin 4) (count : Nat) (answers : List Bool) (phase : Phase)

structure Machine where
  k : Nat
  depth : Nat
  tests : Tree (Test k)
  period : Fin 4 → Nat
  k_pos : 0 < k
  period_pos : ∀ l, 0 < period l

namespace Machine

variable (M : Machine)

def row (u : Nat) : Nat := u % M.period 0 * M.period 1 + u % M.period 1

def block (u : Nat) : Nat := u % M.period 2 * M.period 3 + u % M.period 3

/-- The number of walks and the answers in the current one, after one more answer. -/
def advance (u : Nat) (answers : List Bool) (a : Bool) : Nat × List Bool :=
  if answers.length + 1 = M.depth then (u + 1, []) else (u, answers ++ [a])

/-- The weight that a walker's node gives the worker `i`. -/
def drive (i : Nat) (which : Fin 4) (count : Nat) (answers : List Bool) : Phase → Int
  | .ask =>
    if which = 0 then (if i / M.period 1 = count then -(M.tests answers).threshold else -M.k)
    else if which = 1 ∧ i % M.period 1 ≠ count then -2 * M.k else 0
  | .read => -1
  | .load a =>
    let next := M.advance count answers a
    if which = 2 ∧ i / M.k / M.period 3 = next.1 % M.period 2 ∧ i % M.k ∈ (M.tests next.2).places
    then 1 else if which = 3 ∧ i / M.k % M.period 3 ≠ next.1 % M.period 3 then -1 else 0

/-- The weight that a walker's node at `here` gives its node at `there`. -/
def link (which : Fin 4) (there here : Nat × List Bool) : (new old : Phase) → Int
  | .ask, .load a =>
    let next := M.advance here.1 here.2 a
    if there = (next.1 % M.period which, next.2) then 1 else 0
  | .read, .ask | .load false, .read => if there = here then 1 else 0
  | .load true, .read => if there = here then 0 else -1
  | .load true, .ask => -M.k
  | _, _ => 0

/-- The weight that every worker gives a walker's node. -/
def sense : Phase → Int
  | .load a => if a then 1 else -1
  | _ => 0

def weight (free : Nat → Nat → Int) : (reader source : Node) → Int
  | .worker i, .worker j => free i j
  | .worker i, .walker which count answers phase => M.drive i which count answers phase
  | .walker _ _ _ phase, .worker _ => sense phase
  | .walker which count answers new, .walker which' count' answers' old =>
    if which = which' then M.link which (count, answers) (count', answers') new old else 0

def copies : Node → Nat
  | .worker _ => 1
  | .walker .. => 2 * M.k

theorem weight_bounded {free : Nat → Nat → Int} (h : ∀ i j, (free i j).natAbs ≤ 1) (i j : Node) :
    (M.weight free i j).natAbs ≤ M.copies j := by
  have := M.k_pos
  cases i <;> cases j <;> simp only [weight, copies]
  · exact h ..
  next answers _ => have := (M.tests answers).small; unfold drive; grind
  · unfold sense; grind
  · unfold link; grind

/-- The given workers, and the walkers in the walk `u`. -/
def active (u : Nat) (answers : List Bool) (phase : Phase) (workers : List Nat) : List Node :=
  workers.map .worker ++ [0, 1, 2, 3].map fun l => .walker l (u % M.period l) answers phase

def asked (u : Nat) (answers : List Bool) : List Nat :=
  (M.tests answers).places.map (M.block u * M.k + ·)

def asking (u : Nat) (answers : List Bool) : List Node :=
  M.active u answers .ask (M.asked u answers)

def reading (u : Nat) (answers : List Bool) (a : Bool) : List Node :=
  M.active u answers .read (if a then [M.row u] else [])

def loading (u : Nat) (answers : List Bool) (a : Bool) : List Node :=
  M.active u answers (.load a) []

variable {free : Nat → Nat → Int} {u : Nat} {answers : List Bool}

private theorem fires_active {u' : Nat} {answers' : List Bool} {old new : Phase}
    {on next : List Nat}
    (workers : ∀ i, i ∈ next ↔ 0 < (on.map (free i)).sum +
      (([0, 1, 2, 3] : List (Fin 4)).map fun l => M.drive i l (u % M.period l) answers old).sum)
    (walkers : ∀ l there phase, there = (u' % M.period l, answers') ∧ phase = new ↔
      0 < on.length * sense phase + M.link l there (u % M.period l, answers) phase old) :
    Fires (M.weight free) (M.active u answers old on) (M.active u' answers' new next) := by
  intro node
  cases node with
  | worker i => simpa [active, weight, Function.comp_def] using workers i
  | walker l count path phase =>
    have := walkers l (count, path) phase
    obtain rfl | rfl | rfl | rfl : l = 0 ∨ l = 1 ∨ l = 2 ∨ l = 3 := by omega
    all_goals simpa [active, weight, Function.comp_def, List.map_const', and_assoc] using this

theorem digits {i high low base : Nat} (h : low < base) :
    i = high * base + low ↔ i / base = high ∧ i % base = low := by
  rw [Nat.div_mod_unique (by omega), Nat.mul_comm]
  omega

theorem place_lt {j : Nat} (h : j ∈ (M.tests answers).places) : j < M.k :=
  List.mem_range.1 ((M.tests answers).sublist.subset h)

theorem fires_asking (small : ∀ i j, (free i j).natAbs ≤ 1) :
    Fires (M.weight free) (M.asking u answers) (M.reading u answers
      ((M.tests answers).answer fun j => free (M.row u) (M.block u * M.k + j))) := by
  refine M.fires_active (fun i => ?_) fun l there phase => ?_
  · have := total_small (fun j => small i (M.block u * M.k + j)) (M.tests answers).sublist
    have := (M.tests answers).small
    have : i = M.row u ↔ _ := digits (Nat.mod_lt u (M.period_pos 1))
    simp [asked, drive, Test.answer, total, Function.comp_def] at *
    grind
  · have : (M.asked u answers).length ≤ M.k := by
      simpa [asked] using (M.tests answers).sublist.length_le
    rcases phase with _ | _ | _ | _ <;> simp [sense, link] <;> grind

theorem fires_reading (small : ∀ i j, (free i j).natAbs ≤ 1) (a : Bool) :
    Fires (M.weight free) (M.reading u answers a) (M.loading u answers a) := by
  refine M.fires_active (fun i => ?_) fun l there phase => ?_
  · have := small i (M.row u)
    cases a <;> simp [drive] <;> omega
  · cases a <;> rcases phase with _ | _ | _ | _ <;> simp [sense, link] <;> grind

theorem fires_loading (a : Bool) : Fires (M.weight free) (M.loading u answers a)
    (M.asking (M.advance u answers a).1 (M.advance u answers a).2) := by
  have count (p) : (M.advance (u % p) answers a).1 % p = (M.advance u answers a).1 % p := by
    unfold advance; split <;> simp
  have path (p) : (M.advance (u % p) answers a).2 = (M.advance u answers a).2 := by
    unfold advance; split <;> rfl
  refine M.fires_active (fun i => ?_) fun l there phase => ?_
  · have member (u answers) : i ∈ M.asked u answers ↔
        i / M.k = M.block u ∧ i % M.k ∈ (M.tests answers).places := by
      rw [asked, List.mem_map]
      constructor
      · rintro ⟨j, hj, same⟩
        obtain ⟨high, rfl⟩ := (digits (M.place_lt hj)).1 same.symm
        exact ⟨high, hj⟩
      · exact fun ⟨high, hj⟩ => ⟨_, hj, high ▸ Nat.div_add_mod' ..⟩
    rw [member, block, digits (Nat.mod_lt _ (M.period_pos 3))]
    simp [drive, count, path]
    grind
  · rcases phase with _ | _ | _ | _ <;> simp [link, count, path]
    grind

end Machine

end Shatterproof.Signed
