"""The Values view, and the sweeps that it shares with value iteration."""
