"""Advice in a push-your-luck game: the whole stop card, whether to bank in one position, or what to pick."""

from collections.abc import Mapping
from typing import Any

from ..._core.advice import Advice, Question
from ..._core.game import describe_rules
from ..._core.options import Whole
from ..._core.settings import one_or_many
from ..._core.strategies import assign
from ..._output.errors import InputError
from ..._output.interface import flag
from ..._output.page import Table
from ..._output.words import as_text, listing, rule_text
from ..._version import VERSION
from ..base import LuckRules, TableGameRules
from ..players.strategies import BestWin
from ..table.options import POT
from ..turn.function import MAX_AMOUNT
from .decisions import Decisions, Place, decisions_of
from .fields import column_of, read_field, shown
from .for_the_win import TABLE_FIELDS, AskedTable, Prospects, read_scores
from .roll import describe, how_to_ask, weigh_picks
from .stop_card import stop_card
from .worth import best_place, to_end, to_go_on

_RUN = {"method": "exact", "version": VERSION}


def advise(game: LuckRules, question: Question) -> Advice:
    rules, typed = game.turn_rules, question.position
    lasting = [name for name in game.turn_fields if name in ("pot", *rules.sees, *rules.kept_names)]
    table_names = [*TABLE_FIELDS, *(f"rivals_{name}" for name in rules.player_keeps.names)]
    question.allow(game, [*game.turn_fields, *(f"start_{name}" for name in lasting), *table_names, "draws"])
    fields = {name: value for name, value in typed.items() if name in game.turn_fields}
    others = {name: value for name, value in typed.items() if name not in fields}
    table = {name: value for name, value in others.items() if name in table_names}
    if "scores" not in table and (table or one_or_many(question.strategies)):
        raise InputError(f"{flag(next(iter(table), 'strategy'))} is about rivals, so it needs {flag('scores')} too.")
    game = _under_rules(game, question, table)
    start = _read_start(game, {name: others[f"start_{name}"] for name in lasting if f"start_{name}" in others})
    pots = [POT.check(flag("start_pot"), others["start_pot"])] if "start_pot" in others else None

    if not table and not pots and "draws" not in others and fields.keys() <= set(lasting):
        return _card_advice(game, fields.get("pot"), _read_start(game, fields) | start)
    fields = _read_position(game, fields, is_before_a_roll="draws" in others)
    win = None
    if table:
        strategies = assign(game.name, game.roles(), one_or_many(question.strategies) or [BestWin()])
        found = decisions_of(game.for_players(strategies))
        assert isinstance(found.game, TableGameRules)
        asked = AskedTable(found.game, {name: fields[name] for name in ("round", "lap") if name in fields} | table)
        found.start = asked.seen() | start
        places = found.locate(fields, pots)
        win = Prospects(asked, places, strategies)
    else:
        found = decisions_of(game, start)
        places = found.locate(fields, pots)
    if "draws" in others:
        return _roll_advice(game, found, places[0], win, others["draws"])
    return _position_advice(game, found, places[0], win)


def _read_start(game: LuckRules, typed: Mapping[str, Any]) -> dict[str, Any]:
    """The fields but the pot that a turn began with."""
    first = game.turn_rules.opening()._asdict()
    return {name: read_field(name, value, first[name]) for name, value in typed.items() if name != "pot"}


def _read_position(game: LuckRules, fields: dict[str, Any], is_before_a_roll: bool) -> dict[str, Any]:
    if is_before_a_roll and "winnings" not in fields:  # the turn has yet to begin
        opening = game.turn_rules.opening(game.full_pot)._asdict()
        fields = {name: opening[name] for name in ("winnings", "pot") if name in opening} | fields
    if "winnings" not in fields or (game.has_pot and "pot" not in fields):
        flags = flag("winnings") + (f" and {flag('pot')} (what is left in it now)" if game.has_pot else "")
        raise InputError(f"A position needs {flags}. Any other field of the turn is as the turn begins, unless given.")
    read = {"winnings": Whole(-MAX_AMOUNT, MAX_AMOUNT), "pot": Whole(0, MAX_AMOUNT)}
    return {name: read[name].check(name, value) if name in read else value for name, value in fields.items()}


def _under_rules(game: LuckRules, question: Question, table: dict[str, Any]) -> LuckRules:
    """The scores tell how many are playing, unless the rules have said so too."""
    if "scores" not in table:
        return game.with_rules(**question.rules)
    if not isinstance(game, TableGameRules):
        raise InputError(f"Scores need rivals, and {game.name} has none. Use the whole game.")
    players = len(read_scores(table["scores"]))
    stated = {**game.changed_rules(), **question.rules}.get("players", players)
    if game.options()["players"].kind.check("players", stated) != players:
        raise InputError(
            f"{flag('scores')} needs one score for each of the {stated} players, joined by /, as in 3/0/5."
        )
    return game.with_rules(**{**question.rules, "players": players})


def _small_print(game: LuckRules) -> str:
    return f"Exact, dreidel-sim {VERSION}. Rules: {describe_rules(game)}"


def _card_advice(game: LuckRules, largest_pot: object, start: Mapping[str, Any]) -> Advice:
    card = stop_card(game, None if largest_pot is None else POT.check(flag("pot"), largest_pot), start)
    if not card.lines:
        asking = f" {how_to_ask(game, card.graph)}" if card.graph.has_picks else ""
        raise InputError(f"A turn of {game.name} never lets the player bank or go on, so it has no stop card.{asking}")
    entries, notes = card.entries(), card.notes()
    if card.opening:
        notes.append(f"For another opening, give {listing(map(flag, card.opening), 'or')}.")
    heading = f"Stop card: for the most {game.words.score} (best-ev), bank when your winnings are"
    paragraphs: list[str | Table] = [heading, card.table(), *filter(None, ["\n".join(notes)]), _small_print(game)]
    opening = {f"start_{name}": value for name, value in card.opening.items()}
    details = _RUN | opening | {"stop_card": entries, "notes": notes}
    return Advice(game, details, [_RUN | opening | entry for entry in entries], paragraphs)


def _fields_of(place: Place) -> dict[str, Any]:
    return {name: shown(value) for name, value in place.position._asdict().items()}


def _position_advice(game: LuckRules, found: Decisions, place: Place, win: Prospects | None) -> Advice:
    ways = [to_end(game.turn_rules.function.banking(place.position), win)] if place.may_bank else []
    if place.node is not None and not (win and place.may_bank and place.position.winnings >= win.ceiling):
        ways.append(to_go_on(place.graph, place.node, game.words.draw, win))
    choices = [{"choice": way.name} | way.figures(game.words.score, win is not None) for way in ways]
    verdict = {"advice": ways[best_place(ways)].name, "forced": len(ways) == 1}
    cells = [[way.name, *_figure_cells(game, choice)] for way, choice in zip(ways, choices, strict=True)]
    headline = f"{str(verdict['advice']).capitalize()}. {_reason(game, len(ways) == 1, win is not None)}"
    shown_first: list[str | Table] = [headline, Table(["choice", *_figure_headings(game, win)], cells)]
    return _advice(game, found, place, win, verdict, choices, shown_first)


def _roll_advice(game: LuckRules, found: Decisions, place: Place, win: Prospects | None, draws: object) -> Advice:
    if place.node is None or (win and place.may_bank and place.position.winnings >= win.ceiling):
        raise InputError(f"The player must bank {place.position.winnings:,}, and has no {game.words.draw} to make.")
    picks, choices, cells = weigh_picks(found.game, place, draws, win), [], []
    for picked in picks:
        name, figures = describe(picked, _fields_of(place), picks), picked.best.figures(game.words.score, bool(win))
        after = {f"{column_of(field)}_after": picked.fields.get(field) for field in game.turn_fields}
        choices.append({"choice": name, "pick": picked.number, **after, "then": picked.best.name, **figures})
        instead = picked.other and f"{picked.other.name}: {picked.other.goals[0]:.4f}"
        cells.append([name, picked.best.name, *_figure_cells(game, figures), instead])
    best, is_forced = picks[0], len(picks) == 1 and picks[0].other is None
    order = f"Take {choices[0]['choice']}, then {best.best.name}" if best.fields else choices[0]["choice"].capitalize()
    headline = f"{order}. {_reason(game, is_forced, win is not None)}"
    verdict = {"advice": best.best.name, "forced": is_forced, "pick": best.number, "draws": shown(draws)}
    table = Table(["pick", "then", *_figure_headings(game, win), "or else"], cells)
    return _advice(game, found, place, win, verdict, choices, [headline, table])


def _figure_headings(game: LuckRules, win: Prospects | None) -> list[str]:
    return [f"expected {game.words.score} this turn", *(["win share"] if win else [])]


def _figure_cells(game: LuckRules, choice: Mapping[str, Any]) -> list[str]:
    return [f"{choice[name]:.4f}" for name in (f"expected_{game.words.score}", "win_share") if name in choice]


def _advice(
    game: LuckRules,
    found: Decisions,
    place: Place,
    win: Prospects | None,
    verdict: Mapping[str, Any],
    choices: list[dict[str, Any]],
    paragraphs: list[str | Table],
) -> Advice:
    """The verdict and its table, with all that they assume."""
    fields, notes = _fields_of(place), [*_assumptions(found, place, win), *(win.notes if win else [])]
    details = {**_RUN, **verdict, **fields, "goal": "win_share" if win else game.words.score, "notes": notes}
    row = _RUN | {column_of(name): value for name, value in fields.items()} | {"advice": verdict["advice"]}
    stands = f"Before the {game.words.draw}, the turn stood" if "pick" in verdict else "The turn stands"
    lines = [
        f"{stands} at {rule_text(fields)}.",
        "Each figure supposes that you go on to play as well as can be for that figure.",
    ]
    if win:
        details |= win.table.fields | {"strategies": win.strategies, "deviation_gain": win.deviation_gain}
        row |= {name: shown(value) for name, value in win.table.fields.items()}
        row["strategies"] = " | ".join(win.strategies)
        lines.append(_where_you_sit(win))
    paragraphs = [*paragraphs, "\n".join([*lines, *notes]), _small_print(game)]
    return Advice(game, details | {"choices": choices}, [row | choice for choice in choices], paragraphs)


def _assumptions(found: Decisions, place: Place, win: Prospects | None) -> list[str]:
    rules, notes = found.game.turn_rules, []
    guessed = {name: shown(getattr(place.graph.opening, name)) for name in rules.kept_names if name not in found.start}
    if guessed and rules.function.takes_start:
        flags = listing(flag(f"start_{name}") for name in guessed)
        notes.append(f"The turn is taken to have begun with {rule_text(guessed)}. If not, say so with {flags}.")
    if rules.kept_names and not win:
        notes.append(f"This minds one turn alone, so it puts no value on how that leaves {listing(rules.kept_names)}.")
    return notes


def _reason(game: LuckRules, forced: bool, for_the_win: bool) -> str:
    if forced:
        return "The rules leave no choice here."
    return "That gives the best chance to win." if for_the_win else f"That gives the most {game.words.score}."


def _where_you_sit(win: Prospects) -> str:
    when = [f"{name} {as_text(win.table.fields[name])}" for name in ("round", "lap") if name in win.table.fields]
    place = ", ".join([f"seat {win.table.seat + 1}", *when])
    return f"You are {place}, and the seats play: {' | '.join(win.strategies)}."
