"""Markov chains, reward processes and decision processes, all as one `Model`."""
