"""A score sheet to print, for a game that no page can hold. Typed in as it stands, it is a log."""

from ..._output.page import Card, Table
from ..._output.words import shell_command
from ..base import TableGameRules

_ROWS = 28
_GAP = "\N{NO-BREAK SPACE}"  # keeps an empty row as high as one with writing


def score_sheet(game: TableGameRules) -> Card:
    draws = game.words.draws
    header = ["game", "player", "banked", "tally", draws, "fun", "notes"]
    how = (
        "Write a row for each turn, in the order of play. Under “banked” goes what the turn itself banked, or “bust”. "
        f"“Tally” is for your own running score, and the {draws} may be left out. After each game, everyone writes "
        "how much fun it was, from 1 to 5, on their last row."
    )
    check = shell_command(["dreidel-sim", "playtest", game.name, "FILE.xlsx"])
    afterwards = f"For the designer: type the sheet into a spreadsheet as it stands, and run {check}"
    return Card(f"Score sheet: {game.title}", how, [Table(header, [[_GAP] * len(header)] * _ROWS), afterwards])
