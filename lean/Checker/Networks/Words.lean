/-!
# A position of the threshold networks, in machine words

For up to 12 nodes. Node i is bit i of a state, and a word has four *lanes* of 16 bits, from 0 up.
The functions are inlined, so that the compiler keeps the structures in registers.
`PositionProof.lean` and `PastProof.lean` say what each one means.
-/

namespace Checker

abbrev Word := UInt64

def maxNodes : Nat := 12

/-- `x` in every lane. -/
@[inline] def spread (x : Word) : Word := x * 0x0001000100010001

/-- Lane k is full if bit k of `x` is set, and otherwise empty. -/
@[inline] def fullLanes (x : Word) : Word :=
  ((x &&& 15) * 0x0000200040008001 &&& 0x0001000100010001) * 0xFFFF

/-- The top bit of each lane. -/
@[inline] def tops : Word := 0x8000800080008000

/-- The top bit of a lane says whether `a` is at least `b` there. -/
@[inline] def atLeast (a b : Word) : Word := a + tops - b

/-! ## Sets of entries of a matrix -/

/-- Twelve lanes. Lane j holds the rows i such that the set has the entry (i, j). -/
structure Entries where
  (low middle high : Word)

namespace Entries

@[inline] def inColumns (x : Word) : Entries :=
  ⟨fullLanes x, fullLanes (x >>> 4), fullLanes (x >>> 8)⟩

@[inline] def inRows (y : Word) : Entries := ⟨spread y, spread y, spread y⟩

@[inline] def inter (a b : Entries) : Entries :=
  ⟨a.low &&& b.low, a.middle &&& b.middle, a.high &&& b.high⟩

@[inline] def without (a b : Entries) : Entries :=
  ⟨a.low &&& ~~~b.low, a.middle &&& ~~~b.middle, a.high &&& ~~~b.high⟩

/-- The rows that have an entry. -/
@[inline] def rows (a : Entries) : Word :=
  let quarters := a.low ||| a.middle ||| a.high
  let halves := quarters ||| quarters >>> 32
  (halves ||| halves >>> 16) &&& 0xFFFF

/-- The entries that may still be 1 after a round from the columns `x` to the state `y`. -/
@[inline] def after (allowed x : Entries) (y : Word) : Entries :=
  allowed.without (x.without (inRows y))

end Entries

/-- Earlier rounds, latest first. A node that came on has a 1 in a column that was on before. Each
cell has a round's columns and the answer to the round *before*, so that all answers share it. -/
inductive Demands
  | nil
  | cons (low middle high answerBefore : Word) (rest : Demands)

/-- Add to `sure` the nodes that cannot meet some demand with the `spare` entries alone. -/
def Demands.unmet (demands : @& Demands) (answer spareLow spareMiddle spareHigh sure : Word) :
    Word :=
  match demands with
  | nil => sure
  | cons low middle high answerBefore rest =>
    let met := (Entries.inter ⟨spareLow, spareMiddle, spareHigh⟩ ⟨low, middle, high⟩).rows
    rest.unmet answerBefore spareLow spareMiddle spareHigh (sure ||| answer &&& ~~~met)

/-! ## Twins

Bit i of `twins` says that nodes i and i - 1 have been equal in every state. -/

@[inline] def twinsAfter (twins y : Word) : Word := twins &&& ~~~(y ^^^ y <<< 1)

/-- Along each run of twins, the ones come first. -/
@[inline] def isSorted (twins y : Word) : Bool := twins &&& y &&& ~~~(y <<< 1) == 0

@[inline] def partsNoTwins (twins y : Word) : Bool := twins &&& (y ^^^ y <<< 1) == 0

/-! ## Positions -/

/-- The version space. Row i holds a 1 only in `allowed` entries, and meets each demand. -/
structure Position where
  allowed : Entries
  demands : Demands
  /-- The answer that goes with the first of the demands. -/
  answer : Word
  twins : Word

namespace Position

@[inline] def initial (n : Nat) : Position :=
  let nodes := (2 ^ n - 1).toUInt64
  ⟨.inRows nodes, .nil, 0, nodes &&& ~~~1⟩

/-- Every node that can be on next. -/
@[inline] def favourite (p : Position) (x : Word) : Word := (p.allowed.inter (.inColumns x)).rows

/-- The nodes that are on next whichever member acts. -/
@[inline] def sure (p : Position) (x : Word) : Word :=
  let spare := p.allowed.without (.inColumns x)
  p.favourite x &&& p.demands.unmet p.answer spare.low spare.middle spare.high 0

/-- The nodes that may be on or off next. -/
@[inline] def free (p : Position) (x : Word) : Word := p.favourite x &&& ~~~p.sure x

@[inline] def demandsAfter (p : Position) (x : Word) : Demands :=
  let columns := Entries.inColumns x
  .cons columns.low columns.middle columns.high p.answer p.demands

/-- After a round that leads from `x` to `y`. -/
@[inline] def after (p : Position) (x y : Word) : Position :=
  ⟨p.allowed.after (.inColumns x) y, p.demandsAfter x, y, twinsAfter p.twins y⟩

/-- At `y`, with nothing learnt: a start, or the only answer. -/
@[inline] def reach (p : Position) (y : Word) : Position := { p with twins := twinsAfter p.twins y }

end Position

/-! ## Repeats and containment -/

def countOnes (x : Nat) : Nat := (List.range maxNodes).countP x.testBit

def onesTable : ByteArray := ⟨Array.ofFn (n := 4096) fun x => (countOnes x).toUInt8⟩

@[inline] def ones (x : Word) : Word :=
  if h : x.toUSize.toNat < onesTable.size then (onesTable.uget x.toUSize h).toUInt64 else 0

/-- What is remembered of the states before the current one. -/
structure Past where
  /-- Lane k: the state k + 1 rounds ago. -/
  near : Word
  /-- Any four earlier states. -/
  far : Word
  /-- Lane k: the ones in the last k states before the current one. -/
  weights : Word

/-- The past once `x` has joined it. -/
@[inline] def Past.push (past : Past) (x : Word) (keepOldest : Bool) : Past where
  near := past.near <<< 16 + x
  far := if keepOldest then past.far <<< 16 + past.near >>> 48 else past.far
  weights := (past.weights + spread (ones x)) <<< 16

def Past.of : List Nat → Past
  | [] => ⟨0, 0, 0⟩
  | x :: earlier => (Past.of earlier).push x.toUInt64 false

/-- Lane k: the nodes in k + 1 states. -/
@[inline] def cellsOf (n : Word) : Word := n * 0x0004000300020001

/-- Whether `x` repeats a state, or contains or lies in one with no room for `need` forks. -/
@[inline] def Past.settles (past : Past) (cells x need : Word) : Bool :=
  let here := spread x
  let union := past.near ||| here
  let weights := past.weights + spread (ones x)
  let mayGrow := atLeast (union ^^^ here) (spread 1) ||| atLeast cells (weights + spread need)
  let mayShrink := atLeast (union ^^^ past.near) (spread 1) ||| atLeast weights (spread need)
  let isNew := atLeast (past.near ^^^ here) (spread 1) &&& atLeast (past.far ^^^ here) (spread 1)
  mayGrow &&& mayShrink &&& isNew &&& tops != tops

end Checker
