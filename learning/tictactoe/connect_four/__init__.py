"""What only Connect Four needs: looking ahead, a solver for the exact answer, sampled strength."""
