"""simulate, solve and replay: one game under one set of strategies."""

from pathlib import Path

import numpy as np

from .._api import single
from .._core.game import describe_rules
from .._core.replay import provenance
from .._core.result import Result
from .._core.settings import read_seed, read_threads, read_trials
from .._output.files import check_folder
from .._output.progress import note
from .._output.tables import csv_text, json_text
from .._version import VERSION
from .arguments import Arguments, chosen_game


def simulate(arguments: Arguments) -> str:
    folder = _out_folder(arguments)
    settings = {name: getattr(arguments, name) for name in ("n", "seed", "threads", "precision", "metrics", "pace")}
    result = single.simulate(chosen_game(arguments), arguments.strategy, **settings)
    return _present(result, arguments.format, folder)


def solve(arguments: Arguments) -> str:
    # It has no use for these, and checks them only so that a slip is refused here as it is by `simulate`.
    if arguments.n is not None:
        read_trials(arguments.n)
    read_seed(arguments.seed)
    read_threads(arguments.threads)

    folder = _out_folder(arguments)
    result = single.solve(chosen_game(arguments), arguments.strategy, metrics=arguments.metrics, pace=arguments.pace)
    return _present(result, arguments.format, folder)


def _out_folder(arguments: Arguments) -> Path | None:
    return None if arguments.out is None else check_folder(arguments.out)


def _present(result: Result, format: str, folder: Path | None) -> str:
    if folder is not None:
        written = result.save(folder)
        note(f"wrote {', '.join(map(str, written))}")
    if format == "csv":
        for text in result.notes:
            note(text)
        return result.to_csv()
    return result.to_json() if format == "json" else str(result)


def replay(arguments: Arguments) -> str:
    seed = read_seed(arguments.seed)
    match = chosen_game(arguments).bind(arguments.strategy)
    events = list(match.play(np.random.default_rng(seed), arguments.draws))  # the first game of a trace with this seed
    run = provenance(match, 1, seed)
    strategies = " | ".join(match.strategies)
    finished = bool(events) and events[-1].over
    moves = [event._asdict() | {"story": event.tell()} for event in events]
    if arguments.format == "json":
        return json_text(run | {"finished": finished, "moves": moves})
    if arguments.format == "csv":
        rules = {f"rule_{name}": value for name, value in run.pop("rules").items()}
        return csv_text([move | run | {"strategies": strategies} | rules for move in moves])

    source = f"seed {seed}" if arguments.draws is None else f"the draws given, seed {seed} for any other chance"
    lines = [f"{match.game.title}: {source}, dreidel-sim {VERSION}", f"Rules: {describe_rules(match.game)}"]
    if strategies:
        lines.append(f"Strategies: {strategies}")
    lines.append("")
    lines.extend(f"{number:>3}. {move['story']}" for number, move in enumerate(moves, 1))
    if not finished:
        lines.append("The draws run out here: the game is unfinished.")
    return "\n".join(lines)
