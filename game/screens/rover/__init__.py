"""The Rover screen: one Markov model, seen through several views."""
