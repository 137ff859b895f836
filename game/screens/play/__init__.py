"""Play: a game against an agent that shows its values and learns from you."""
