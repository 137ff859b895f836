"""The Train screen: watch an agent learn, from one move a second to flat out."""
