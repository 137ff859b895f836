"""A value that is a sum of learned patterns (an n-tuple network), and TD(λ) to learn it."""
