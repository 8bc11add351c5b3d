import Shatterproof.IntegerTest

/-! # Lists of all words and of all orders, with their lengths -/

namespace Shatterproof

variable {α β : Type}

theorem length_flatMap_const {l : List α} {f : α → List β} {k : Nat}
    (h : ∀ a ∈ l, (f a).length = k) : (l.flatMap f).length = l.length * k := by
  rw [List.length_flatMap, List.map_congr_left h, List.map_const', List.sum_replicate_nat]

def pairs (l : List α) (l' : List β) : List (α × β) := l.flatMap fun a => l'.map (a, ·)

theorem length_pairs (l : List α) (l' : List β) : (pairs l l').length = l.length * l'.length :=
  length_flatMap_const fun _ _ => List.length_map _

theorem mem_pairs {l : List α} {l' : List β} {a : α} {b : β} (ha : a ∈ l) (hb : b ∈ l') :
    (a, b) ∈ pairs l l' :=
  List.mem_flatMap.2 ⟨a, ha, List.mem_map_of_mem hb⟩

/-- All words of `k` letters. -/
def words (letters : List α) : (k : Nat) → List (List α)
  | 0 => [[]]
  | k + 1 => letters.flatMap fun a => (words letters k).map (a :: ·)

theorem length_words (letters : List α) (k : Nat) :
    (words letters k).length = letters.length ^ k := by
  induction k with
  | zero => rfl
  | succ k ih => rw [words, length_flatMap_const fun _ _ => List.length_map _, ih, Nat.pow_succ']

theorem map_mem_words {letters : List α} {f : β → α} (h : ∀ b, f b ∈ letters) (l : List β) :
    l.map f ∈ words letters l.length := by
  induction l <;> simp [words, *]

/-- All tables of bits with the given numbers of rows and columns. -/
def tables (rows columns : Nat) : List (List (List Bool)) :=
  words (words [false, true] columns) rows

theorem length_tables (rows columns : Nat) :
    (tables rows columns).length = 2 ^ (columns * rows) := by
  simp [tables, length_words, Nat.pow_mul]

theorem mem_tables (entry : α → β → Bool) (rows : List α) (columns : List β) :
    (rows.map fun i => columns.map (entry i)) ∈ tables rows.length columns.length :=
  map_mem_words (fun _ => map_mem_words (fun _ => by simp) _) _

/-- All orders of a list of length `k`. -/
def orders [DecidableEq α] (l : List α) : (k : Nat) → List (List α)
  | 0 => [[]]
  | k + 1 => l.flatMap fun a => (orders (l.erase a) k).map (a :: ·)

theorem length_orders [DecidableEq α] {l : List α} {k : Nat} (h : l.length = k) :
    (orders l k).length = factorial k := by
  induction k generalizing l with
  | zero => rfl
  | succ k ih =>
    rw [orders, length_flatMap_const (k := factorial k), h, factorial]
    exact fun a ha => (List.length_map _).trans (ih (by rw [List.length_erase_of_mem ha]; omega))

theorem mem_orders [DecidableEq α] {l order : List α} (h : order.Perm l) :
    order ∈ orders l order.length := by
  induction order generalizing l with
  | nil => simp [orders]
  | cons a order ih =>
    obtain ⟨ha, rest⟩ := List.cons_perm_iff_perm_erase.1 h
    exact List.mem_flatMap.2 ⟨a, ha, List.mem_map_of_mem (ih rest)⟩

end Shatterproof
