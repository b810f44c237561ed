"""playtest: the logs of real games, checked against the rules and the model."""

from glob import glob
from pathlib import Path

from .._api.playtest import check_logs, find_log_check
from .._core.settings import read_pairs
from .._output.errors import InputError
from .._output.files import check_folder
from .._output.progress import note
from .._playtest.check import write_template
from .arguments import Arguments


def playtest(arguments: Arguments) -> str:
    rules = read_pairs("--rule", arguments.rule)
    if arguments.template:
        return _template(arguments, rules)
    if not arguments.logs:
        find_log_check(arguments.game, rules)  # a mistake in the game is named first
        raise InputError(f"Name the log, as in: playtest {arguments.game} evening.csv. --template writes an empty one.")
    folder = None if arguments.out is None else check_folder(arguments.out)

    # Windows leaves it to the program to find the files of *.csv.
    logs = [path for log in arguments.logs for path in (sorted(glob(log)) if "*" in log else []) or [log]]
    found = check_logs(
        arguments.game, rules, logs, arguments.strategy, arguments.seed, arguments.sheet, arguments.encoding
    )
    if folder:
        page, *others = found.save(folder)
        note(f"wrote {page}, with {len(others)} files beside it")
    if arguments.format == "csv":
        for text in (*found.notes, *found.findings):
            note(text)
        return found.to_csv()
    return found.to_json() if arguments.format == "json" else str(found)


def _template(arguments: Arguments, rules: dict[str, str]) -> str:
    check = find_log_check(arguments.game, rules)
    if len(arguments.logs) > 1:
        raise InputError("--template writes one file. Name only one.")
    path = next(iter(arguments.logs), None)
    if arguments.out is not None:
        path = Path(arguments.out, path or f"{check.name}.csv")
    text = write_template(check, path)
    if path is None:
        return text
    note(f"wrote {path}")
    return ""
