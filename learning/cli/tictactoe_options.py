"""The tictactoe commands and their options."""

from learning.cli.options import Commands


def add_commands(commands: Commands) -> None:
    pass
