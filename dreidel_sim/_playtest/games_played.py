"""How did the games go? Each one's length, result and tension, beside what people thought of it."""

from collections.abc import Mapping, Sequence
from operator import itemgetter
from statistics import mean
from typing import Any, NamedTuple

from .._output.tables import Row
from .._output.words import many
from .findings import Listing, Part, Shown
from .misplays import Replayed
from .pace import minutes


class Tension(NamedTuple):
    """Of one game. It is settled while some player's chance is 95% or more."""

    settled_turns: int  # that began so
    dead_ending: bool  # whether the last did


class Review(NamedTuple):
    """What a kind of game adds, where it can tell each player's chances."""

    tension: Mapping[str, Tension] = {}  # by the game's name
    details: Sequence[str] = ()
    listings: Sequence[Listing] = ()
    parts: Sequence[Part] = ()


def games_part(replays: Sequence[Replayed], review: Review) -> Part:
    rows = [_row(each, review.tension.get(each.name)) for each in replays]
    fun = {each.name: _fun(each) for each in replays}
    length = next(iter(replays[0].counts))  # a game's first count is of its entries
    shown: Shown = {
        "Game": itemgetter("game"),
        "Winner": lambda row: row["winner"] or f"({row['status']})",
        "Scores": itemgetter("scores"),
        length.capitalize(): itemgetter(length),
        "Minutes": lambda row: None if row["minutes"] is None else f"{row['minutes']:.1f}",
        "Tension": _tension,
        "Fun": lambda row: _ratings(fun[row["game"]]),
    }
    fullest = max(rows, key=len)
    results = Listing("results", list(fullest), rows, shown)
    return Part(
        question="How did the games go?",
        topic="Games",
        answer=" ".join(_answer(replays, rows, length)),
        details=review.details,
        listings=[results, _opinions(replays), *review.listings],
        parts=review.parts,
    )


def _fun(replayed: Replayed) -> list[int]:
    """Each person's last word on a game. Ratings with no name all count."""
    rated = [each for each in replayed.logged.opinions if each.fun]
    last = {each.player or index: each.fun for index, each in enumerate(rated)}
    return list(filter(None, last.values()))


def _row(replayed: Replayed, tension: Tension | None) -> Row:
    logged, fun = replayed.logged, _fun(replayed)
    row: dict[str, Any] = {"game": logged.name, "row": logged.entries[0].row}
    if replayed.game.seats > 1:
        row["players"] = replayed.game.seats
    scores = ", ".join(f"{replayed.seat_name(seat)} ({score:,})" for seat, score in enumerate(replayed.scores))
    return row | {
        "status": replayed.status,
        **replayed.counts,
        "winner": replayed.winner if replayed.sound and replayed.winner else None,
        "unchecked_rows": replayed.unchecked,
        "scores": scores or None,
        "minutes": minutes(replayed),
        **(tension._asdict() if tension else dict.fromkeys(Tension._fields)),
        "fun": float(mean(fun)) if fun else None,
        "file": logged.file,
    }


def _ratings(fun: Sequence[int]) -> str | None:
    if len(set(fun)) > 1:
        return f"{mean(fun):.1f} ({min(fun)} to {max(fun)})"
    return str(fun[0]) if fun else None


def _tension(row: Row) -> str | None:
    if row["dead_ending"] is None:
        return None
    return f"settled for {row['settled_turns']} of {row['turns']} turns" if row["dead_ending"] else "open to the end"


def _answer(replays: Sequence[Replayed], rows: Sequence[Row], length: str) -> list[str]:
    finished = [row for row in rows if row["status"] == "finished"]
    sentences = []
    if len(rows) == 1 and rows[0]["winner"]:
        scores = f". The scores were {rows[0]['scores']}" if rows[0]["scores"] else ""
        sentences.append(f"Won by {rows[0]['winner']} in {rows[0][length]:,} {length}{scores}.")
    elif finished:
        timed = [row["minutes"] for row in finished if row["minutes"] is not None]
        time = f" and {mean(timed):,.1f} minutes" if len(timed) == len(finished) else ""
        sentences.append(f"A game took {mean(row[length] for row in finished):,.1f} {length}{time} on average.")
    else:
        sentences.append("None was played to its end with no problem.")
    endings = [row["dead_ending"] for row in rows if row["dead_ending"] is not None]
    if len(endings) == 1:
        sentences.append(f"The result was {'as good as known' if endings[0] else 'still open'} before the last turn.")
    elif endings:
        sentences.append(f"In {sum(endings)} of {len(endings)}, the result was as good as known before the last turn.")
    ratings = [rating for each in replays for rating in _fun(each)]
    if ratings:
        sentences.append(_fun_in_words(ratings))
    return sentences


def _fun_in_words(ratings: Sequence[int]) -> str:
    if len(ratings) == 1:
        return f"The one rating for fun was {ratings[0]} out of 5."
    spread = "all alike" if min(ratings) == max(ratings) else f"from {min(ratings)} to {max(ratings)}"
    return f"Fun averaged {mean(ratings):.1f} out of 5, in {many(len(ratings), 'rating')} {spread}."


def _opinions(replays: Sequence[Replayed]) -> Listing:
    rows = [
        {"game": each.name, "player": player or None, "fun": fun, "notes": note if note.strip() else None}
        for each in replays
        for player, fun, note in each.logged.opinions
    ]
    shown: Shown = {
        "Game": itemgetter("game"),
        "Player": itemgetter("player"),
        "Fun": itemgetter("fun"),
        "Notes": lambda row: " ".join(row["notes"].split()),
    }
    return Listing("opinions", ("game", "player", "fun", "notes"), rows, shown, "What people said", itemgetter("notes"))
