"""The entry point: the headless commands, and the two that need pygame."""

import os
from collections.abc import Sequence
from pathlib import Path

from learning.cli import build_parser, run
from learning.cli.options import add_command, add_seed

SCREENS = ("play", "train", "compare", "rover")


def main(argv: Sequence[str] | None = None) -> int:
    # pygame reads these as it is imported.
    os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
    os.environ.setdefault("SDL_VIDEO_X11_WMCLASS", "valuelab")
    parser, commands = build_parser()
    parser.epilog = "With no command, valuelab opens the window."
    parser.set_defaults(handler="game.window:open_window", screen="play", agent=None, model=None)
    parser.set_defaults(board=None, patterns=False)

    window = add_command(commands, "open", "open the window on a screen", "game.window:open_window")
    record = add_command(
        commands, "record", "write a GIF of a screen, without a display", "game.recording:record"
    )
    for command in (window, record):
        command.add_argument("screen", choices=SCREENS)
        command.add_argument("--agent", help="a file, or the name of an agent in the list")
        command.add_argument("--board", help="the game: connect-four, or a size such as 4x4")
        command.add_argument(
            "--patterns", action="store_true", help="an agent with patterns in place of a table"
        )
        command.add_argument("--model", help="a built-in name, a file or gym:ID")
    record.add_argument("--out", type=Path, required=True, metavar="FILE.gif")
    record.add_argument("--theme", choices=("dark", "light"), default="dark")
    add_seed(record)
    return run(parser, argv)
