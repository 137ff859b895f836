"""What stands around every screen: the top bar, messages, dialogs and the tour."""
