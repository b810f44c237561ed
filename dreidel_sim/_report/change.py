"""What should change? The change that holds for every kind of player, or else the best trade-offs."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from .._core.metrics import SEAT_GAP
from .._core.requests import MINUTES
from .._core.variant_saving import variant_text
from .._output.errors import InputError
from .._output.page import Block, Bullets, Code, Folded, Remark, Table
from .._output.tables import csv_bytes
from .._output.words import listing
from .._studies.grid import as_typed
from .bounds import FAIR_GAP
from .change_search import Findings, find_change
from .chapter import Attachment, Parts, Question, Recommendation, question
from .drafts import OTHERS_GAP, WORSE, Criterion, Draft, Players, Shift
from .facts import Fact, highest, lowest
from .words import in_points, number, percent

CHANGE_TITLE = "What should change?"
_CHANGED = Path("changed.toml")


class _Words(NamedTuple):
    row: str
    gain: str  # what a change does that lowers the figure
    state: str  # with {} for the figure


_WORDS = {
    SEAT_GAP.name: _Words("Gap between the seats, in points", "evens the seats", "the seats differ by {} points"),
    MINUTES: _Words("Minutes", "", "a game takes {} minutes"),
    "dead_ending_rate": _Words(
        "Games decided before the last turn",
        "keeps more games open until the last turn",
        "{} of games are decided before the last turn",
    ),
    "hopeless_rate": _Words(
        "Turns with next to no chance",
        "leaves fewer players without a chance",
        "{} of turns fall to a player with next to no chance",
    ),
    "mindless_ratio": _Words(
        "A mindless player's wins, against an even share",
        "makes thinking count for more",
        "a mindless player wins {} of an even share",
    ),
}


def change(other_players: Callable[[Any], Sequence[Players]] = lambda _runs: ()) -> Question:
    """Given the `Runs`, `other_players` names the kinds of player that a change must suit, besides the table's own."""
    return question(lambda runs: find_change(runs, other_players(runs)), _tell)


def _tell(found: Findings) -> Parts:
    names = "ABC" if len(found.best) > 1 else ["With the change"]
    drafts = dict(zip(names, found.best, strict=False))
    recommendation = _recommend(found, drafts) if found.needs_a_change else _no_need(found)
    yield recommendation
    yield recommendation.text
    yield from recommendation.blocks
    columns = {"As played": found.now, **drafts}
    figures = _table(found, columns)
    if drafts:
        yield figures
        yield Folded("What a change must meet", [_method(found)])
    else:
        yield Folded("The figures", [figures, _method(found)])
    yield Attachment("_fixes.csv", _csv(columns))
    if found.untried:
        yield Remark(f"No change was tried with {_untried(found)}: it would take too long here, or never end.")
    if len(found.now.games) == 1:
        yield Remark(f"This game is slow to simulate, so changes were tried only with {_tables(found)}.")
    if drafts:
        yield Folded("To try a change", [block for each in drafts.items() for block in _to_try(found, *each)])


def _no_need(found: Findings) -> Recommendation:
    doubts = [loss for loss in found.now.losses if loss.criterion != found.length]
    if doubts:
        text = f"Nothing is clearly wrong, but {_state(found, doubts[0])}. More games would tell."
        return Recommendation("None yet", text)
    others = f", also among {listing(_tried(found))} players" if _tried(found) else ""
    return Recommendation("None needed", f"The seats are fair for {_tables(found)}{others}.")


def _recommend(found: Findings, drafts: dict[str, Draft]) -> Recommendation:
    if not drafts:
        faults = [_state(found, fault) for fault in _to_mend(found)]
        return Recommendation("None found", f"No change that we tried clearly helps. As played, {listing(faults)}.")
    offers = [(f"{name}: " if len(drafts) > 1 else "") + _offer(found, draft) for name, draft in drafts.items()]
    if found.best[0].losses:
        text = f"{_unseen(found)}Each change that helps also gives something up. The best that we tried:"
        return Recommendation("A trade-off", text, [Bullets(offers)])
    word, text = "Recommended", _unseen(found) + offers.pop(0)
    if found.untried:
        word, text = "Helps", f"{text} We could not try it with {_untried(found)}."
    return Recommendation(word, f"{text} Or, at a price:" if offers else text, [Bullets(offers)] if offers else [])


def _to_mend(found: Findings) -> list[Shift]:
    return [fault for fault in _remaining(found.now) if fault.criterion != found.length]


def _unseen(found: Findings) -> str:
    """The faults that the rest of the verdict does not show, since they are at other tables or among other players."""
    worst = {fault.criterion.metric: fault for fault in sorted(_to_mend(found), key=lambda fault: fault.after.value)}
    for criterion, figures in found.now.figures.items():
        if not criterion.players and criterion.bound.excess(figures[found.own_table].estimate).low > 0:
            worst.pop(criterion.metric, None)
    return f"As played, {'; and '.join(_state(found, fault) for fault in worst.values())}. " if worst else ""


def _offer(found: Findings, draft: Draft) -> str:
    """The change, what it mends, what it gives up, and what it leaves."""
    gains = dict.fromkeys(_gain(draft, gain) for gain in draft.gains)
    sentences = [f"Play with {_in_words(draft, found.now)}.", f"That {listing(gains)}."]
    lost = [loss.criterion for loss in draft.losses]
    left = [fault for fault in _remaining(draft) if fault.criterion not in lost]
    for opening, shifts in (("But", draft.losses), ("Even so,", left)):
        if shifts:
            sentences.append(f"{opening} {'; and '.join(_state(found, shift) for shift in shifts)}.")
    return " ".join(sentences)


def _gain(draft: Draft, criterion: Criterion) -> str:
    still_uneven = any(loss.criterion.metric == SEAT_GAP.name for loss in draft.losses)
    if criterion.metric == SEAT_GAP.name and still_uneven:
        return "narrows the gap between the seats"
    return _WORDS[criterion.metric].gain


def _remaining(draft: Draft) -> list[Shift]:
    return [Shift(criterion, draft.worst(criterion)) for criterion in draft.faults]


def _in_words(draft: Draft, now: Draft) -> str:
    """The rules that change at any table. One that differs between the tables is given for each."""
    shared, by_table = [], []
    for name in draft.changed(now):
        sizes: dict[str, list[str]] = {}
        for size, game in draft.games.items():
            sizes.setdefault(game.rule_wording(name), []).append(str(size))
        if len(sizes) == 1:
            shared += list(sizes)
        elif name == "head_start":  # in full, five of these would fill a paragraph
            starts = [f"{game.rules[name]} for {size} players" for size, game in draft.games.items()]
            by_table.append(f"head starts from seat 1 on ({', '.join(starts)})")
        else:
            by_table += [f"{wording} for {listing(some, 'or')} players" for wording, some in sizes.items()]
    return listing([*shared, *by_table])


def _state(found: Findings, shift: Shift) -> str:
    """As "with 6 sharp players the seats differ by 7.0 points"."""
    criterion, figure, before = shift
    text = _WORDS[criterion.metric].state.format(_figure(criterion, figure))
    size = figure.run.game.seats
    if criterion.players or size != found.own_table:
        text = f"with {size} {criterion.players.words + ' ' if criterion.players else ''}players {text}"
    if before:
        return f"{text}, up from {_figure(criterion, before)}"
    as_played = found.now.figures[criterion].get(size)
    if criterion.metric == SEAT_GAP.name and as_played and as_played.exceeds(figure):
        text += f", down from {_figure(criterion, as_played)}"
    return text if criterion.bound.excess(figure.estimate).low else f"{text}, which is too near our bound to call"


def _figure(criterion: Criterion, figure: Fact) -> str:
    if criterion.metric == MINUTES:
        return number(figure, 1)
    return percent(figure, 0) if criterion.is_relative else in_points(figure)


def _tables(found: Findings) -> str:
    fewest, most = min(found.now.games), max(found.now.games)
    return f"{fewest} to {most} players" if fewest < most else f"{most} players"


def _tried(found: Findings) -> list[str]:
    return [criterion.players.words for criterion in found.criteria if criterion.players]


def _untried(found: Findings) -> str:
    return f"{listing((players.words for players in found.untried), 'or')} players"


def _table(found: Findings, columns: dict[str, Draft]) -> Table:
    """A row is for the tables at which every column was measured."""
    rows = []
    for criterion in sorted(found.criteria, key=lambda each: each.metric != SEAT_GAP.name):
        measured = [draft.figures[criterion] for draft in columns.values()]
        sizes = [size for size in found.now.games if all(size in each for each in measured)]
        if len(sizes) < len(found.now.games):
            sizes = [found.own_table]
        cells = [_cell(criterion, [figures[size] for size in sizes]) for figures in measured]
        players = criterion.players
        name = f"The same, among {players.words} players" if players else _WORDS[criterion.metric].row
        rows.append((name, f"{sizes[0]} to {sizes[-1]}" if len(sizes) > 1 else sizes[0], *cells))
    return Table(("Figure", "Players", *columns), rows, "A gap is that of the worst size of table")


def _cell(criterion: Criterion, figures: Sequence[Fact]) -> str:
    most = _figure(criterion, highest(figures))
    is_a_range = criterion.metric == MINUTES and len(figures) > 1
    return f"{_figure(criterion, lowest(figures))} to {most}" if is_a_range else most


def _method(found: Findings) -> str:
    demands = [f"the seats are within {100 * FAIR_GAP:g} percentage points for {_tables(found)}"]
    if _tried(found):
        demands.append(f"within {100 * OTHERS_GAP:g} among {listing(_tried(found))} players")
    demands.append(f"a game takes {found.length.bound} minutes")
    demands.append(f"no other figure above clearly rises by more than {100 * WORSE:g} points")
    text = f"We recommend a change to the game's own options only if {'; '.join(demands[:-1])}; and {demands[-1]}."
    if "chasing" in _tried(found):
        text += " A chasing player banks only to take the lead."
    return text


def _csv(columns: dict[str, Draft]) -> bytes:
    rows = []
    for name, draft in columns.items():
        rows += [each.row() | {"change_draft": name} for some in draft.figures.values() for each in some.values()]
    return csv_bytes(rows)


def _to_try(found: Findings, name: str, draft: Draft) -> list[Block]:
    """A command cannot give each size of table its own rules, but a variant file can."""
    run, game = draft.figures[found.fair][found.own_table].run, found.now.games[found.own_table]
    if draft.varied(found.now):
        played = [({"players": size}, each.rules) for size, each in draft.games.items()]
        with suppress(InputError):  # a game that is in no file of its own can have no variant file
            text, _ = variant_text(_CHANGED, f"{game.title}, changed", game, played)
            return [f"{name}: save this as {_CHANGED}, in the folder that you work in, and report on that.", Code(text)]
    return [f"{name}:", Code(run.game.command("report", as_typed(run.strategies)))]
