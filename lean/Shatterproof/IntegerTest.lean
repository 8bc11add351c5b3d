/-!
# The integer test

The quantity in the explicit upper bound. Subtraction of natural numbers stops at 0, so `n - c - 1`
is max(n - c - 1, 0).
-/

namespace Shatterproof

def factorial : Nat → Nat
  | 0 => 1
  | n + 1 => (n + 1) * factorial n

def binomial : Nat → Nat → Nat
  | _, 0 => 1
  | 0, _ + 1 => 0
  | d + 1, j + 1 => binomial d j + binomial d (j + 1)

/-- `f 0 + ... + f (k - 1)`. -/
def sumBelow : (k : Nat) → (f : Nat → Nat) → Nat
  | 0, _ => 0
  | k + 1, f => sumBelow k f + f k

/-- An upper bound on the leaves of a tree with `d` branchings on each path that the threshold
networks on `n` nodes shatter. -/
def descriptions (n d : Nat) : Nat :=
  3 * factorial n * sumBelow (n + 1) fun c =>
    (n - c + 1) ^ c * 2 ^ ((c + 1) * (n - c - 1)) * sumBelow (c + 1) (binomial d)

end Shatterproof
