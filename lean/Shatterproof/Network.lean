import Shatterproof.Definitions

/-! # A threshold network as a graph -/

namespace Shatterproof

/-- A node is on when it reads a node that was on one round before. -/
theorem network_on {n : Nat} {W : Matrix n} {x : State n} {i : Fin n} :
    network W x i ↔ ∃ j, W i j ∧ x j := by
  have term (a b : Bool) : 0 < a.toNat * b.toNat ↔ a ∧ b := by cases a <;> cases b <;> decide
  simp only [network, decide_eq_true_eq, List.sum_pos_iff_exists_pos_nat, List.mem_map, ← term]
  exact ⟨fun ⟨_, ⟨j, _, e⟩, h⟩ => ⟨j, e ▸ h⟩, fun ⟨j, h⟩ => ⟨_, ⟨j, List.mem_finRange j, rfl⟩, h⟩⟩

end Shatterproof
