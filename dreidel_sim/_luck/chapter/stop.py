"""When should I stop? The simple rules against best play, and the few that are worth remembering."""

import math
from dataclasses import replace
from typing import NamedTuple

from ..._core.measurement import Measurement, Run
from ..._core.requests import find_metric
from ..._output.charts import Lines, Mark, Point
from ..._output.page import Folded, Line, Table
from ..._output.tables import csv_bytes
from ..._output.words import capital, listing
from ..._report.chapter import Attachment, Parts, checked
from ..._report.facts import fact
from ..._report.plots import Plot
from ..._report.runs import Runs
from ..._report.words import number, percent
from ..advice.stop_card import stop_card
from ..base import LuckRules, TableGameRules
from .stop_rules import Rule, RuleSearch, aside_sizes, typed

TURN_MILLIONS = 10  # in the main run of one turn
_MOST_POTS = 500
_AIM = 1.4  # with nothing aside, the usual players aim at this many times what best play earns
_GOOD_ENOUGH = 0.85  # of what the best simple rule earns
_WORTH_MORE = 1.02  # times what a simpler rule earns


class Tip(NamedTuple):
    """A rule that a person can remember."""

    rule: Rule
    words: str  # an order, as "bank at 20 points"


def usual_players(runs: Runs[LuckRules]) -> str:
    """People waver around an amount, and aim lower as an aside pile grows. Here they aim at what suits the turn."""
    turn = runs.game.turn()
    sizes = aside_sizes(turn)
    if sizes == 1:
        search = RuleSearch(runs, turn)
        return f"wavering:{search.best_with_one_amount()[0]}"
    aim = max(1, round(_AIM * runs.measure(turn, "best-ev").estimate("banked").value))
    return "wavering:" + "/".join(str(math.ceil(aim * (sizes - aside) / sizes)) for aside in range(sizes))


def rule_words(search: RuleSearch, rule: Rule) -> str:
    score, never = search.turn.words.score, search.amounts[-1]
    stop_at = next((aside for aside in range(len(rule)) if not any(rule[aside:])), None)
    before = rule[:stop_at]
    if not before:
        return "bank at the first chance"
    stop = f"as soon as {stop_at} {'is' if stop_at == 1 else 'are'} aside"
    if set(before) == {never}:
        return "never bank by choice" if stop_at is None else f"bank {stop}, and not before"
    if len(set(before)) == 1:
        return f"bank at {before[0]:,} {score}" + ("" if stop_at is None else f", or {stop}")
    clauses = [
        f"at {amount:,} {score} with {aside or 'none'} aside" for aside, amount in enumerate(before) if amount < never
    ]
    return "bank " + listing(clauses if stop_at is None else [*clauses, stop], "or")


def tips(search: RuleSearch) -> list[Tip]:
    """Up to three rules, with the one that we would teach first."""
    search.explore()
    best, single = search.best_of(search.results), search.best_with_one_amount()
    if search.sizes == 1:
        enough = _GOOD_ENOUGH * search.earns(best)
        rules = [best, next(rule for rule in search.frontier() if search.earns(rule) >= enough)]
    else:
        by_aside = search.best_of([search.stopping_at(aside) for aside in range(1, search.sizes)])
        with_amount = search.best_of([search.best_with_one_amount(aside) for aside in range(1, search.sizes)])
        # From the simplest up, a rule is worth its extra words only if it earns clearly more.
        rules = []
        for rule in (by_aside, with_amount, single, best):
            to_beat = _WORTH_MORE * search.earns(rules[-1]) if rules else _GOOD_ENOUGH * search.earns(best)
            if search.earns(rule) >= to_beat and rule not in rules:
                rules.append(rule)
    return [Tip(rule, rule_words(search, rule)) for rule in list(dict.fromkeys(rules))[:3]]


def stop(runs: Runs[LuckRules]) -> Parts:
    turn = runs.game.turn()
    search, score = RuleSearch(runs, turn), turn.words.score
    if not search.has_a_choice:
        yield "A turn of this game never offers the choice of stopping."
        return
    remembered = tips(search)
    best_play, first = runs.measure(turn, "best-ev"), search.results[remembered[0].rule]
    where = f" from a pot of {turn.full_pot:,}" if turn.has_pot else ""
    yield Line(
        "Stop",
        "",
        f"{capital(remembered[0].words)}. That earns {number(fact(first, 'banked'))} {score} a turn{where}, "
        f"and perfect play earns {number(fact(best_play, 'banked'))}.",
    )
    if isinstance(runs.game, TableGameRules):
        yield checked(runs, turn, typed(remembered[0].rule), TURN_MILLIONS)

    kinds = "an amount to bank at" if search.sizes == 1 else "an amount to bank at for each size of the aside pile"
    yield f"We tried {len(search.results):,} simple rules on one turn{where}. Each names {kinds}."
    yield from _what_the_aside_pile_adds(search)
    if best_play.estimate("banked").value > _WORTH_MORE * search.earns(search.best_of(search.results)):
        yield "Best play earns clearly more than any of them, since it minds all of a turn. The stop card shows how."
    single = search.best_with_one_amount()
    shown = remembered
    if all(tip.rule != single for tip in remembered):
        shown = [*remembered, Tip(single, f"for comparison, {rule_words(search, single)} whatever is aside")]
    named = {capital(tip.words): search.results[tip.rule] for tip in shown} | {"Best play": best_play}
    rows = [(words, number(fact(each, "banked")), percent(fact(each, "bust_rate"))) for words, each in named.items()]
    yield Table(("Rule", f"{capital(score)} a turn", "Turns that bust"), rows, "Rules to remember")
    yield _frontier(search, shown, best_play)
    yield from _by_threshold(runs, search)
    as_typed = [(capital(tip.words), typed(tip.rule)) for tip in shown]
    yield Folded("These rules as strategies", [Table(("Rule", "Strategy"), [*as_typed, ("Best play", "best-ev")])])


def card(runs: Runs[LuckRules]) -> Parts:
    """The stop card has every pot that a turn can begin with. For one turn alone, it has the smaller pots too."""
    game, turn = runs.game, runs.game.turn()
    is_small_turn = not isinstance(game, TableGameRules) and 0 < game.full_pot <= _MOST_POTS
    found = stop_card(game, game.full_pot if is_small_turn else None)
    if not found.lines:
        yield "With no choice of when to stop, this game has no stop card."
        return
    columns = Run(turn, ("best-ev",)).columns()
    yield Attachment("_stop_card.csv", csv_bytes([columns | entry for entry in found.entries()]))
    printable = found.printable("stop_card.html")
    named = {"players", "pot", "target"} | (game.changed_rules().keys() & turn.rules.keys())
    rules = [game.rule_wording(name) for name, value in game.rules.items() if name in named and value != "none"]
    if game.rules.get("pot") == "auto":
        rules[rules.index(game.rule_wording("pot"))] = turn.rule_wording("pot")
    yield replace(printable, blocks=[f"For a game with {listing(rules)}.", *printable.blocks]) if rules else printable


def _what_the_aside_pile_adds(search: RuleSearch) -> Parts:
    single = search.best_with_one_amount()
    safest = next(rule for rule in search.frontier() if search.earns(rule) >= search.earns(single))
    if search.busts(safest) < search.busts(single) - 0.05:
        safe, risky = (percent(fact(search.results[rule], "bust_rate"), 0) for rule in (safest, single))
        yield (
            "The real decision is the aside pile. A rule that minds it can earn as much as the best that does not, "
            f"and bust in {safe} of turns instead of {risky}."
        )


def _frontier(search: RuleSearch, remembered: list[Tip], best_play: Measurement) -> Plot:
    def point(result: Measurement, series: str) -> Point:
        return Point(result.estimate("bust_rate").value, fact(result, "banked"), series)

    score = search.turn.words.score
    panel = Lines(
        f"Expected {score} against busts, for each simple rule",
        capital(find_metric(search.turn, "bust_rate").help),
        f"{capital(score)} banked a turn",
        [point(search.results[rule], "The frontier") for rule in search.frontier()],
        x_percent=True,
        cloud=[point(result, "A simple rule") for result in search.results.values()],
        picks=[
            *(point(search.results[tip.rule], capital(tip.words)) for tip in remembered),
            point(best_play, "Best play"),
        ],
    )
    caption = "Higher and further left is better. No rule that was tried beats one on the frontier on both counts."
    return Plot("stop_rules", panel, caption)


def _by_threshold(runs: Runs[LuckRules], search: RuleSearch) -> Parts:
    """What one amount alone does, and at smaller pots too."""
    pot, score = search.turn.full_pot, search.turn.words.score
    turns: dict[str, LuckRules] = {"one amount": search.turn}
    if pot:
        turns = {f"pot {each:,}": search.turn.with_rules(pot=each) for each in (pot, pot // 2, pot // 4) if each}
    curves, best = {}, {}
    for name, turn in turns.items():
        with runs.attempt(name):
            each = RuleSearch(runs, turn)
            peak = each.best_with_one_amount()[0]
            last = math.inf if pot else 6 * peak  # with no pot to end it, the curve has a long, dull tail
            curves[name] = {amount: result for amount, result in each.single_amounts().items() if amount <= last}
            best[name] = runs.measure(turn, "best-ev")
    charts = (
        (
            "banked",
            f"{score}_by_threshold" if score.isalnum() else "banked_by_threshold",
            f"Expected {score}, banking at one amount",
            f"{capital(score)} banked a turn",
        ),
        ("bust_rate", "busts_by_threshold", "Busts, banking at one amount", "Share of turns that bust"),
    )
    for metric, name, title, ylabel in charts:
        yield Plot(
            name,
            Lines(
                title,
                f"Bank at this many {score}",
                ylabel,
                [Point(x, fact(result, metric), series) for series in best for x, result in curves[series].items()],
                percent=metric == "bust_rate",
                marks=[Mark(f"best play, {series}", result.estimate(metric).value) for series, result in best.items()],
            ),
        )
