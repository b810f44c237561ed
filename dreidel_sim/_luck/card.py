"""The table's rules in sentences that a family could play from. They follow table/rules.py, rule for rule.

Each option is quoted in its own wording, so that a variant's values for other tables can be read in its place.
"""

import inspect
from collections.abc import Iterator

from .._core.declaration import helps, summary
from .._output.words import as_text, listing
from .base import LuckRules, TableGameRules


def table_sentences(game: TableGameRules) -> list[str]:
    before_a_turn = [*_setting_up(game), *_kept_fields(game), *_order(game)]
    return [*before_a_turn, *game.turn_sentences(), *_after_a_turn(game), *_ending(game)]


def lone_turn_sentences(game: LuckRules) -> list[str]:
    sentences = [f"You need {listing(game.equipment)}."] if game.equipment else []
    if game.has_pot:
        sentences.append(f"Begin with {game.rule_wording('pot')} {game.words.score}.")
    sentences += game.turn_sentences()
    if game.rules["limit"] != "none":
        sentences.append(_limit(game))
    return sentences


def _has_supply(game: TableGameRules) -> bool:
    """Whether the pot ever holds anything but the players' antes."""
    table = game.table
    return game.has_pot and (table.stakes == "seeded" or table.refill != "never" or table.pot is not None)


def _setting_up(game: TableGameRules) -> Iterator[str]:
    table, score, words = game.table, game.words.score, game.rule_wording
    counters = [f"counters to use as {score}"] if game.has_pot else []
    equipment = f"You need {listing(game.equipment)}. " if game.equipment else ""
    yield f"{equipment}Get {listing([*counters, 'a pencil to keep the scores'])}."
    if _has_supply(game):
        reuse = f" If it runs out, reuse {score} that players have banked: the written scores are what count."
        yield f"Keep spare {score} in a supply that belongs to nobody.{'' if table.purse else reuse}"
    if game.has_pot:
        yield from _filling_the_pot(game)
    yield "Choose who goes first. That player has seat 1, the player on their left seat 2, and so on."
    if any(table.points):
        yield f"Write down {words('head_start')}. These are the opening scores, and nothing is paid out for them."


def _filling_the_pot(game: TableGameRules) -> Iterator[str]:
    table, score, words = game.table, game.words.score, game.rule_wording
    when = "Before play" if table.rounds == 1 else "Before each round"
    if table.stakes == "seeded":
        amount = words("pot") if table.pot else f"a pot with {words('ante')} for each player"
        yield f"{when}, set out {amount} from the supply. That is a full pot."
    else:
        yield f"{when}, everyone pays {words('ante')} {score} into a pot in the middle. It does not come off the score."
        if table.pot:
            yield f"Then add from the supply, or put back, to make {words('pot')}. That is a full pot."
    if table.purse is not None:
        yield f"Begin with {words('purse')} to pay from, and add to yours whatever you gain."
    if table.purse is not None and table.rounds != 1:
        yield (
            "Whoever cannot pay before a round is out, and cannot win. If that leaves one player, they win at once; "
            "if nobody can pay, the scores decide."
        )


def _kept_fields(game: TableGameRules) -> Iterator[str]:
    turn = game.turn_rules
    position_type = turn.function.position_type
    keepers = {"Each player keeps their own": turn.player_keeps, "The table keeps one shared": turn.table_keeps}
    for keeper, kept in keepers.items():
        for name in kept.names:
            meaning = helps(position_type).get(name, "").rstrip(".")
            what = name.replace("_", " ") + (f" ({meaning})" if meaning else "")
            first = as_text(position_type._field_defaults[name])
            yield f"{keeper} {what} from turn to turn. It begins the game as {first}."


def _order(game: TableGameRules) -> Iterator[str]:
    table, order = game.table, game.rule_wording("order")
    if table.order == "around":
        yield f"Play with {order}, to the left."
    elif table.order == "snake":
        yield f"Play passes to the left at first, with {order}. So the last player has two turns running."
    else:
        yield f"Play passes to the left at first, with {order}. Tied players keep the order in which they began."


def _limit(game: LuckRules) -> str:
    return f"Play with {game.rule_wording('limit')}, at the first chance to bank them."


def _after_a_turn(game: TableGameRules) -> Iterator[str]:
    table = game.table
    ends_at_target = table.target and not (table.equal_turns or table.last_turn)
    if table.limit:
        yield _limit(game)
    elif table.target and not ends_at_target:
        yield "When you may choose, and your winnings are twice the target or more, you must bank."
    elif table.target and game.after_turn:  # only a score below 0 lets this come before the next rule
        yield "When you may choose, and your winnings are as much as the target, you must bank."
    if ends_at_target:
        yield "When you may choose, and banking would take your score to the target, you must bank."
    yield "Add what you bank to your score" + (". It stays out of the pot." if game.has_pot else ".")
    if game.after_turn:
        name = getattr(game.after_turn, "__name__", "after_turn")
        described = summary(game.after_turn) if inspect.isfunction(game.after_turn) else ""
        yield described or f"After each turn, apply the rule {name}."
    if game.has_pot and table.refill != "never":
        full = "until it is full" if table.pot else "until it holds one ante for each player"
        yield f"Play with {game.rule_wording('refill')}: add from the supply {full}."


def _ending(game: TableGameRules) -> Iterator[str]:
    table, words = game.table, game.rule_wording
    ways = []
    if game.has_pot and table.refill == "never":
        ways.append("when a turn leaves the pot empty")
    if table.laps:
        ways.append(f"after {words('laps')}")
    if ways:
        what = "The game" if table.rounds == 1 else "A round"
        sooner = ", whichever comes first" if len(ways) > 1 else ""
        leftover = " What is left in the pot is nobody's." if game.has_pot and table.laps else ""
        yield f"{what} ends {' or '.join(ways)}{sooner}.{leftover}"
    if ways and table.rounds != 1:
        ties = " If it is tied, the earlier seat starts." if table.starter == "loser" else ""
        yield f"Play {words('rounds')}, and keep the scores from round to round."
        yield f"Play with {words('starter')}.{ties}"
    if table.target:
        yield _target(game, has_other_end=bool(ways))
    yield "The highest score wins, and tied players share the win."


def _target(game: TableGameRules, has_other_end: bool) -> str:
    table, words = game.table, game.rule_wording
    sooner = ", unless the pot is empty first" if game.has_pot and table.refill == "never" else ""
    if table.last_turn:
        return f"Play to {words('target')}, with {words('last_turn')}. Take those turns to the left{sooner}."
    if table.equal_turns:
        return f"Play until a score reaches {words('target')}, with {words('equal_turns')}{sooner}."
    return f"The game {'also ' if has_other_end else ''}ends as soon as a score reaches {words('target')}."
