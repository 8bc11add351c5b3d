"""The interface of a class, and the general kinds of class that families are built from."""
