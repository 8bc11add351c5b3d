"""The one choice of method for a problem, and the checker's judgement of the result."""
