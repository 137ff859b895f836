"""The four screens. Each keeps its state apart from its drawing."""
