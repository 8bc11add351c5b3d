"""Classes as circuits, and trajectory trees as CNF and SMT-LIB. Standard library only."""
