"""A push-your-luck game on the play page. Its turns and bots go as data, and table.js has the table's rules."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, cast

from ..._core.settings import one_or_many
from ..._core.strategies import Strategies, Strategy, read_strategy
from ..._core.variant_file import flattened
from ..._output.errors import InputError
from ..._output.interface import flag
from ..._output.progress import note, progress
from ..._output.words import listing
from ..._play.box import Bot, Box, Seating, Unshippable, other_tables
from ..base import TableGameRules
from ..players.picking import picks_for_itself
from ..turn.graph import Graph
from ..turn.positions import Keeps
from ..turn.size import TurnTooLarge
from .bots import BotShelves, BotWriter
from .reach import Reach, TooLarge
from .sheet import score_sheet
from .turns import TurnShelves, in_words, own_fields

MAX_MOVES = 2_000_000  # in the turns of one size of table
_SPARE_MOVES = 300_000  # that the sizes which nobody asked for may add between them
_FOR_ONE_TABLE = ("best-win", "sharp")  # these take too long to work out for every size

# For a game, the fields to draw as a row of dots: each one's label, and the number of dots.
Gauges = Callable[[Any], Mapping[str, tuple[str, int]]]


def luck_box(game: TableGameRules, strategies: Strategies, gauges: Gauges = lambda _game: {}) -> Box:
    role = game.roles()[0]
    named = [read_strategy(role, each) for each in one_or_many(strategies)]
    usual = ("wavering:6", "chaser:4", "best-ev") if game.has_pot else ("best-ev",)
    bots = list(dict.fromkeys(named)) or [read_strategy(role, each) for each in usual]
    if len({bot.label for bot in bots}) < len(bots):
        raise InputError("Two of these strategies have one name, so a log could not tell them apart. Rename one.")
    if game.after_turn:
        raise Unshippable("its after_turn is Python, which a page cannot run.", score_sheet(game))

    packer = _Packer(gauges, named)
    try:
        seatings = [packer.seating(game, bots, MAX_MOVES)]
    except (TooLarge, TurnTooLarge) as reason:
        raise Unshippable(str(reason), score_sheet(game)) from None
    seatings += _other_seatings(packer, game, [bot for bot in bots if bot.name not in _FOR_ONE_TABLE])

    words = game.words
    first_bots = [named[min(seat, len(named) - 1)].label if named else "" for seat in range(game.seats - 1)]
    return Box(
        script=Path(__file__).with_name("view.js"),
        columns=(words.draws, "picks", "banked", "players", "seat", "thrown"),
        seatings=sorted(seatings, key=lambda seating: seating.players),
        first_seats=["", *first_bots],
        shared={"words": {"draw": words.draw, "draws": words.draws}, **packer.shelved()},
        text_columns=(words.draws,),
    )


def _other_seatings(packer: "_Packer", game: TableGameRules, bots: Sequence[Strategy]) -> list[Seating]:
    """Nobody knows how many will turn up, so the page has each size that costs little or that a variant names."""
    in_the_file = {case.when.get("players") for case in flattened(game)[2]}
    seatings, left_out, spare = [], [], _SPARE_MOVES
    for table in cast(list[TableGameRules], other_tables(game)):
        is_wanted, before = table.seats in in_the_file, packer.moves
        try:
            seatings.append(packer.seating(table, bots, MAX_MOVES if is_wanted else spare))
        except InputError:  # making the page for that size tells why
            left_out.append(table.seats)
            spare = 0
        if not is_wanted:
            spare = max(0, spare - (packer.moves - before))
    if left_out:
        sizes, example = listing(map(str, left_out), "or"), flag("rule", f"players={left_out[0]}")
        note(f"the page has no room for {sizes} players. For such a table, make another, as with {example}.")
    return seatings


class _Packer:
    """It holds what all the sizes of table share."""

    def __init__(self, gauges: Gauges, named: Sequence[Strategy]) -> None:
        self.gauges, self.named = gauges, named
        self.turns, self.bots = TurnShelves(lists_apart=any(map(picks_for_itself, named))), BotShelves()
        self.graphs: set[Graph] = set()
        self.moves = 0

    def seating(self, game: TableGameRules, strategies: Sequence[Strategy], most_moves: int) -> Seating:
        """Its rules are the `LuckRules` of game.js."""
        turn, options, gauges = game.turn_rules, game.table, self.gauges(game)
        game.check_strategies(strategies)
        reach = Reach(game.referee, most_moves, self.graphs)
        new = set(reach.graphs.values()) - self.graphs
        self.graphs |= new
        self.moves += reach.moves
        positions = sum(graph.size - len(graph.winnings) - len(graph.endings) for graph in new)
        with progress("Writing out the turns", positions, "positions") as advance:
            turns = {key: self.turns.write(turn, graph.opening, advance).number for key, graph in reach.graphs.items()}
        in_names = {name: getattr(options, name) for name in ("refill", "starter", "order")}
        rules = {
            "table": game.referee.rules._asdict() | in_names | {"head_start": options.points},
            "turns": {"reads": reach.opening_names, "values": turns},
            "fields": [gauges.get(name, (_label(name), 0)) for name in own_fields(turn)],
            "playerKept": _kept_in_words(turn.player_keeps, reach.player_kept),
            "tableKept": _kept_in_words(turn.table_keeps, reach.table_kept),
        }
        bots = []
        for strategy in strategies:
            try:
                brain = BotWriter(game, strategy, reach, self.turns, self.bots).brain()
                bots.append(Bot(strategy.label, strategy.wording, brain))
            except InputError:
                if strategy in self.named:  # one that nobody asked for is just left out
                    raise
        return Seating(game, game.seats, rules, bots)

    def shelved(self) -> dict[str, Any]:
        turns = {name: getattr(self.turns, name).items for name in ("dice", "draws", "turns")}
        return turns | {"plans": self.bots.plans, "mixes": self.bots.mixes.items}


def _label(field: str) -> str:
    return field.replace("_", " ")


def _kept_in_words(keeps: Keeps, numbers: set[int]) -> dict[int, str]:
    return {
        number: ", ".join(f"{_label(name)}: {in_words(value)}" for name, value in keeps.fields(number).items())
        for number in sorted(numbers)
    }
