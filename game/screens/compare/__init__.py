"""The Compare screen: TD beside its rivals, and the experiments of the chapter."""
