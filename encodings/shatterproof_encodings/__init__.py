"""Trajectory trees as CNF and SMT-LIB. Standard library only."""
