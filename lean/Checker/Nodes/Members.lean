import Checker.Nodes.Monotone

/-! # Naming one member of a family, and counting rules. Neither lists the rows of a gate. -/

namespace Checker

open Shatterproof

structure Member (family : Family) where
  apply : Nat → Nat
  isMember : family.members apply

/-! ## By the numbers of its rules -/

def image (x : Nat) : List Factor → (chosen : List Nat) → Nat
  | factor :: factors, r :: chosen => factor.gives r x + factor.values * image x factors chosen
  | _, _ => 0

def isChoice : List Factor → (chosen : List Nat) → Bool
  | factor :: factors, r :: chosen => r < factor.rules.size && isChoice factors chosen
  | factors, chosen => factors.isEmpty && chosen.isEmpty

theorem image_member {size : Nat} {factors chosen} (h : isChoice factors chosen) :
    Members size factors (image · factors chosen) := by
  rw [← fits_everything]
  fun_induction isChoice factors chosen with
  | case1 factor factors r chosen ih =>
    simp only [Bool.and_eq_true, decide_eq_true_eq] at h
    refine ⟨⟨r, List.mem_range.2 h.1, fun x _ => ?_⟩, ?_⟩
    · simp [image, Nat.mod_eq_of_lt (factor.gives_lt r x)]
    · simpa [image, Nat.add_mul_div_left _ _ factor.positive, everything,
        Nat.div_eq_of_lt (factor.gives_lt r _)] using ih h.2
  | case2 => simp_all [Fits, everything, image]

/-- The family's nodes, which remember the states below `few`. -/
def Family.factors (family : Family) (few : Nat) : List Factor := family.nodes.map (.of few)

theorem Family.members_factors (family : Family) (few : Nat) :
    Members family.size (family.factors few) = family.members := members_of ..

def Member.ofChoice {family : Family} (factors : { factors // factors = family.factors 0 })
    (chosen : List Nat) : Option (Member family) :=
  if h : isChoice factors.1 chosen then
    some ⟨(image · factors.1 chosen), by
      obtain ⟨_, rfl⟩ := factors
      exact family.members_factors 0 ▸ image_member h⟩
  else none

/-! ## By the edges that it keeps -/

abbrev Row := List (Nat × Int)

/-- Whether the row keeps some of these edges, in their order. -/
def isRow : (edges : List (Nat × List Int)) → (degree : Nat) → Row → Bool
  | _, _, [] => true
  | [], _, _ | _, 0, _ => false
  | (j, weights) :: rest, degree + 1, (k, weight) :: row =>
    if j = k then weights.contains weight && isRow rest degree row
    else isRow rest (degree + 1) ((k, weight) :: row)

private theorem nil_mem_rows (edges degree) : [] ∈ rows edges degree := by
  fun_induction rows edges degree <;> simp_all

theorem mem_rows {edges degree more full row} (h : isRow edges degree full)
    (fewer : List.Sublist row full) (le : degree ≤ more) : row ∈ rows edges more := by
  fun_induction isRow edges degree full generalizing row more with
  | case1 => exact List.sublist_nil.1 fewer ▸ nil_mem_rows ..
  | case2 | case3 => cases h
  | case4 weights rest degree j weight full ih =>
    obtain ⟨more, rfl⟩ : ∃ k, more = k + 1 := ⟨more - 1, by omega⟩
    simp only [Bool.and_eq_true, List.contains_iff_mem] at h
    simp only [rows, List.mem_append, List.mem_flatMap, List.mem_map]
    obtain dropped | ⟨row, rfl, kept⟩ := List.sublist_cons_iff.1 fewer
    · exact .inl (ih h.2 dropped (by omega))
    · exact .inr ⟨_, h.1, _, ih h.2 kept (by omega), rfl⟩
  | case5 _ _ _ _ _ _ _ _ ih =>
    obtain ⟨more, rfl⟩ : ∃ k, more = k + 1 := ⟨more - 1, by omega⟩
    exact List.mem_append_left _ (ih h fewer le)

def Family.isGated : Family → Bool
  | threshold .. | wiring _ => true
  | _ => false

def gated (gates : Array Gate) (matrix : Nat → Row) (x : Nat) : Nat :=
  ofBits (fun i => gates[i]?.any (·.rule i (matrix i) x = 1)) gates.size

theorem Family.size_gated {family : Family} (h : family.isGated) :
    family.size = 2 ^ family.gates.length := by cases family <;> first | rfl | cases h

theorem gated_member {family : Family} {matrix : Nat → Row} (h : family.isGated)
    (listed : ∀ i gate, family.gates[i]? = some gate → matrix i ∈ rows gate.edges gate.degree) :
    family.members (gated family.gates.toArray matrix) := by
  have nodes : family.nodes = family.gates.mapIdx fun i gate =>
    ⟨2, (rows gate.edges gate.degree).map (gate.rule i)⟩ := by cases family <;> first | rfl | cases h
  have bits : family.nodes.map (·.values) = .replicate family.gates.length 2 := by
    apply List.ext_getElem <;> simp [nodes]
  simp only [Family.members, independent, bits, List.prod_replicate_nat]
  refine ⟨fun _ _ => ofBits_lt _, fun i node isNode => ?_⟩
  rw [nodes, List.getElem?_mapIdx] at isNode
  obtain ⟨gate, found, rfl⟩ := Option.map_eq_some_iff.1 isNode
  have hi := (List.getElem?_eq_some_iff.1 found).1
  refine ⟨_, List.mem_map_of_mem (listed i gate found), fun x _ => ?_⟩
  rw [digit_bit (by simp) (by simpa using hi)]
  simp only [gated, testBit_ofBits, List.size_toArray, hi, List.getElem?_toArray, found]
  have bit : ∀ b : Fin 2, (decide (b = 1)).toNat = b.val := by decide
  simpa using bit (gate.rule i (matrix i) x)

def Family.allows (family : Family) (matrix : Nat → Row) : Bool :=
  family.isGated && family.gates.zipIdx.all fun (gate, i) => isRow gate.edges gate.degree (matrix i)

theorem Family.member_of_allows {family : Family} {full matrix : Nat → Row}
    (h : family.allows full) (fewer : ∀ i, (matrix i).Sublist (full i)) :
    family.members (gated family.gates.toArray matrix) := by
  simp only [allows, Bool.and_eq_true, List.all_eq_true, Prod.forall,
    List.mk_mem_zipIdx_iff_getElem?] at h
  exact gated_member h.1 fun i gate found => mem_rows (h.2 gate i found) (fewer i) .refl

def Member.ofMatrix {family : Family} (matrix : Array Row) : Option (Member family) :=
  if h : family.allows (matrix.getD · []) then
    some ⟨gated family.gates.toArray (matrix.getD · []), Family.member_of_allows h fun _ => .refl _⟩
  else none

/-! ## Counting -/

/-- The number of rows for each degree up to `most`. -/
def rowCounts (most : Nat) : List (Nat × List Int) → Vector Nat (most + 1)
  | [] => .replicate _ 1
  | (_, weights) :: rest =>
    let counts := rowCounts most rest
    .ofFn fun | ⟨0, _⟩ => 1 | ⟨d + 1, _⟩ => counts[d + 1] + weights.length * counts[d]

private theorem rowCounts_eq {most degree : Nat} (h : degree < most + 1) (edges) :
    (rowCounts most edges)[degree] = (rows edges degree).length := by
  induction edges generalizing degree with
  | nil => simp [rowCounts, rows]
  | cons edge rest ih =>
    cases degree <;> simp [rowCounts, rows, ih, List.map_const', List.sum_replicate_nat]

def Gate.ruleCount (gate : Gate) : Nat := (rowCounts gate.degree gate.edges)[gate.degree]

def Family.ruleCounts : Family → List Nat
  | family@(threshold n ..) => .replicate n (family.gates.head?.elim 0 Gate.ruleCount)
  | wiring gates => gates.map Gate.ruleCount
  | family => family.nodes.map (·.rules.length)

theorem Family.ruleCounts_eq (family : Family) :
    family.ruleCounts = family.nodes.map (·.rules.length) := by
  have counted (gates : List Gate) : gates.map Gate.ruleCount = (gates.mapIdx fun i gate =>
      Node.mk 2 ((rows gate.edges gate.degree).map (gate.rule i))).map (·.rules.length) := by
    refine List.ext_getElem (by simp) fun i _ _ => ?_
    rw [List.getElem_map, List.getElem_map, List.getElem_mapIdx]
    simp [Gate.ruleCount, rowCounts_eq]
  cases family with
  | threshold n => exact .trans (by cases n <;> simp [ruleCounts, gates, List.head?_replicate]) (counted _)
  | wiring => exact counted _
  | _ => rfl

/-- The counting lemma, node by node. -/
def Family.halvings (family : Family) : Nat := (family.ruleCounts.map Nat.log2).sum

theorem Littlestone.le_counts {family : Family} {d : Nat}
    (h : Littlestone family.size family.members d) : d ≤ family.halvings := by
  rw [← family.members_factors 0, ← fits_everything] at h
  simpa [Family.halvings, Family.ruleCounts_eq, halvings, everything, Family.factors, Factor.of,
    Function.comp_def] using h.le_halvings

end Checker
