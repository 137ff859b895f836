"""Tic-tac-toe: the rules, a TD agent, its opponents and rivals, and exact analysis."""
