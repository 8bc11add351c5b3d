"""Constructions and searches that look for a lower bound alone."""
