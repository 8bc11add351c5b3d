"""Classes, games and claims in words, for results, figures and explanations."""
