"""`python main.py ARGS` is `valuelab ARGS`."""

from game.cli import main

if __name__ == "__main__":
    raise SystemExit(main())
