"""What the tic-tac-toe screens draw and say alike."""
