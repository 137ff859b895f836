"""A position with what an agent makes of it, for looking at."""

from collections.abc import Mapping
from dataclasses import dataclass

from learning.figures.bars import Bars
from learning.figures.boards import board_html, columns_html
from learning.figures.panels import Panel
from learning.figures.results import Result
from learning.figures.tables import Table, html_block
from learning.tictactoe.records import Option
from learning.tictactoe.rules.board import Board, to_move


@dataclass(frozen=True)
class Position(Result):
    board: Board
    text: str
    options: Mapping[int, Option]

    @property
    def values(self) -> dict[int, float]:
        """Of each free cell or column, for the player who is to move."""
        return {cell: option.value for cell, option in self.options.items()}

    def board_html(self) -> str:
        """The best moves are outlined, or else the line that won."""
        most = max(self.values.values(), default=0)
        best = [cell for cell, value in self.values.items() if value == most]
        board, line = self.board, self.board.winning_cells(self.text)
        if board.is_enumerable:
            return board_html(self.text, board.columns, self.values, best or line)
        results = {column: option.perfect_play for column, option in self.options.items()}
        heads = columns_html(board.columns, self.values, results, best) if self.options else ""
        return board_html(board.marks(self.text), board.columns, {}, line, heads, size=3.2)

    def panels(self) -> list[Panel]:
        cells = [f"{self.board.move_noun} {cell}" for cell in self.values]
        title = f"{self.text or 'The empty board'}: {self._heading()}"
        return [Bars(title, "value", cells, {"": [*self.values.values()]})]

    def _heading(self) -> str:
        if self.options:
            return f"The value of each move for {to_move(self.text)}"
        return f"{winner} has won" if (winner := self.board.winner(self.text)) else "A draw"

    def _table(self) -> Table:
        names = ("value", *["visits"] * self.board.is_enumerable, "perfect_play")
        columns = {name: [getattr(each, name) for each in self.options.values()] for name in names}
        return Table(self.board.move_noun, list(self.options), columns)

    def _repr_html_(self) -> str:
        return html_block(self._heading(), self.board_html())
