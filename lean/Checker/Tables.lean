import Std.Data.HashMap
import Checker.Claim
import Checker.Learner

/-! # Playing on a table, whose version space is the list of the rows that remain -/

namespace Checker

open Shatterproof

variable {size : Nat} [NeZero size]

abbrev Rows (size : Nat) := List (Vector (Fin size) size)

def image (row : Vector (Fin size) size) (x : Nat) : Nat := row[Fin.ofNat size x]

def byImage (rows : Rows size) (x : Nat) : Std.HashMap Nat (Rows size) :=
  rows.foldr (fun row parts => parts.insert (image row x) (row :: parts.getD (image row x) [])) ∅

def tablePlay (rows : Rows size) : Play (Rows size) where
  count := size
  starts start := start.elim (List.range size) ([·])
  initial _ := rows
  settles line := line.space.length.log2 < line.need
  answers space x := (byImage space x).toList
  favourite answers :=
    let votes := answers.map fun (y, part) => (part.length, y)
    (votes.foldl (fun a b => if a.1 < b.1 || a.1 == b.1 && a.2 < b.2 then b else a) (0, 0)).2
  isAlone _ _ := true

theorem mem_byImage {rows : Rows size} {row} (x : Nat) (h : row ∈ rows) :
    ∃ part, (byImage rows x)[image row x]? = some part ∧ row ∈ part := by
  induction rows with
  | nil => cases h
  | cons first rows ih =>
    simp only [byImage, List.foldr_cons, Std.HashMap.getElem?_insert,
      Std.HashMap.getD_eq_getD_getElem?] at ih ⊢
    grind

theorem ofNat_image (row : Vector (Fin size) size) (x : Nat) :
    Fin.ofNat size (image row x) = row[Fin.ofNat size x] := Fin.ofNat_val_eq_self _

theorem byImage_lt {rows : Rows size} {x y : Nat} (h : y ∈ byImage rows x) : y < size := by
  induction rows with
  | nil => simp [byImage] at h
  | cons first rows ih =>
    rcases Std.HashMap.mem_insert.1 h with same | h
    · exact eq_of_beq same ▸ Fin.isLt _
    · exact ih h

theorem tablePlay_sound (rows : Array (Vector (Fin size) size)) :
    (tablePlay rows.toList).Sound (tabulated rows) (Fin.ofNat size) fun space x past =>
      ∀ f, following (tabulated rows) (Fin.ofNat size) (x :: past) f →
        ∃ row ∈ space, f = fun x => row[x] where
  starts {start _ _} lost x given := by
    cases start with
    | none => simpa using lost x (List.mem_range.2 x.isLt)
    | some s => exact given _ rfl ▸ lost s (List.mem_singleton_self s)
  initial _ f hf := by simpa [tablePlay, following, tabulated] using hf
  settles valid _ few := .of_count valid (of_decide_eq_true few)
  answers {space x past} valid := by
    rintro ⟨y, part⟩ listed f ⟨hf, answered⟩
    obtain ⟨row, remains, rfl⟩ := valid f hf
    have found := Std.HashMap.mem_toList_iff_getElem?_eq_some.1 listed
    have small : y < size := byImage_lt (rows := space) (x := x) (by grind)
    have same : image row x = y := (congrArg Fin.val answered).trans (Nat.mod_eq_of_lt small)
    obtain ⟨part', found', inside⟩ := mem_byImage x remains
    exact ⟨row, by grind, rfl⟩
  cover {space x past p _ _} valid _ lost y wrong T inTime wins := by
    obtain ⟨f, hf, rfl⟩ := wins.nonempty
    obtain ⟨row, remains, rfl⟩ := valid f hf
    obtain ⟨part, found, _⟩ := mem_byImage x remains
    refine lost (image row x, part) (Std.HashMap.mem_toList_iff_getElem?_eq_some.2 found)
      (fun same => wrong (same ▸ (ofNat_image row x).symm)) T inTime ?_
    simpa only [following, ofNat_image] using wins

end Checker
