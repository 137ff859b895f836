"""What a model has when its file does not say."""

CHAIN_ACTIONS = ("next",)
DEFAULT_GAMMA = 0.9
DEFAULT_GAMMA_NOTE = f"the file gives no γ, so it is {DEFAULT_GAMMA}"
