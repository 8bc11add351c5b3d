"""All the classes of a size: counting, listing and searching them. See docs/reference/claims.md.

A size counts as listed when the number of its classes equals the one that Burnside's lemma gives.
Compiled code finds each class's vector of values, and a claim is judged once for each vector.
"""
