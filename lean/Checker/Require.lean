/-! # Checks that name the rule that was broken -/

namespace Checker

abbrev Checked := Except String

@[macro_inline] def require (condition : Prop) [Decidable condition] (rule : String) :
    Checked Unit :=
  if condition then .ok () else .error rule

@[simp] theorem require_ok {condition : Prop} [Decidable condition] {rule : String} {u : Unit} :
    require condition rule = .ok u ↔ condition := by
  unfold require; split <;> simp [*]

@[simp] theorem bind_ok {α β : Type} {first : Checked α} {next : α → Checked β} {b : β} :
    first >>= next = .ok b ↔ ∃ a, first = .ok a ∧ next a = .ok b := by
  cases first <;> simp [bind, Except.bind]

@[simp] theorem pure_ok {α : Type} {a b : α} : (pure a : Checked α) = .ok b ↔ a = b := by
  simp [pure, Except.pure]

@[simp] theorem exists_unit {p : Unit → Prop} : (∃ u, p u) ↔ p () :=
  ⟨fun ⟨_, h⟩ => h, fun h => ⟨_, h⟩⟩

theorem forM_ok {α : Type} {items : List α} {check : α → Checked Unit} :
    items.forM check = .ok () ↔ ∀ a ∈ items, check a = .ok () := by
  induction items with
  | nil => simp
  | cons a items ih => simp_all

end Checker
