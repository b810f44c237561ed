"""A batch on disk: a line of JSON for each finished cell, so that a crash costs only those under way."""

import hashlib
import json
import zlib
from collections import defaultdict
from contextlib import suppress
from pathlib import Path
from typing import Any

from .._core.game import Match
from .._core.measurement import Measurement
from .._core.statistics import Estimate
from .._output.errors import InputError
from .._version import VERSION
from .cell import Cell, Settings

FORMAT = 1

Record = dict[str, Any]  # a measured cell as plain data, fit to save or to send


def as_record(result: Measurement, match: Match) -> Record:
    return {
        "trials": result.trials,
        "notes": list(result.notes),
        "warnings": [text for text in result.notes if text not in match.notes],  # those about the figures
        "figures": [[*key, *map(float, estimate)] for key, estimate in result.estimates.items()],
    }


def as_result(record: Record, cell: Cell, settings: Settings) -> Measurement:
    """Fresh, saved and remote cells all come through here, so that they agree to the byte."""
    return Measurement(
        game=cell.game,
        strategies=cell.labels,
        trials=record["trials"],
        seed=settings.seed if record["trials"] else None,
        notes=tuple(record["notes"]),
        estimates={(name, seat): Estimate(*numbers) for name, seat, *numbers in record["figures"]},
        outcomes={},
        asked=cell.asked(settings),
    )


def recipe(cell: Cell, settings: Settings) -> str:
    """A digest of all that decides a cell's result, but for its tables: the match's fingerprint has those."""
    precision = sorted((str(key), margin) for key, margin in settings.precision.items())
    run = [VERSION, settings.n, settings.seed, settings.method, precision, settings.pace]
    effort = [cell.stream, cell.budget.trials, cell.budget.steps, cell.effort]
    # A variant file keeps its name when it is edited, so the name alone does not say which game this is.
    game = [cell.game.name, type(cell.game).__name__, cell.game.rules]
    metrics = [metric.name for metric in (*cell.game.metrics(), *cell.asked(settings))]
    return hashlib.sha256(json.dumps([run, effort, game, metrics]).encode()).hexdigest()


def _checksum(entry: dict[str, Any]) -> int:
    return zlib.crc32(json.dumps(entry).encode())


class Journal:
    """Lines are only ever added. One that is torn, damaged or of another format is passed over."""

    def __init__(self, folder: Path, name: str) -> None:
        self.path = folder / ".batches" / f"{name}.jsonl"
        self.seed: int | None = None  # the one that was drawn for this batch
        self.cells: defaultdict[str, dict[str, Record]] = defaultdict(dict)  # by recipe, then fingerprint
        self._torn = False  # whether a crash left the last line unfinished
        try:
            with self.path.open("rb") as lines:
                for line in lines:
                    self._torn = not line.endswith(b"\n")
                    with suppress(ValueError, KeyError, TypeError, AttributeError):
                        self._read(json.loads(line))
        except FileNotFoundError:
            pass
        except OSError as error:
            raise self._unusable(error) from None

    def _read(self, entry: dict[str, Any]) -> None:
        if entry.pop("crc32") != _checksum(entry) or entry["format"] != FORMAT:
            return
        if "seed" in entry:
            self.seed = entry["seed"]
        else:
            self.cells[entry["recipe"]][entry["fingerprint"]] = entry["cell"]

    def keep_seed(self, seed: int) -> None:
        self._append(seed=seed)
        self.seed = seed

    def keep_cell(self, recipe: str, fingerprint: str, record: Record) -> None:
        self._append(recipe=recipe, fingerprint=fingerprint, cell=record)

    def _append(self, **fields: Any) -> None:
        entry = {"format": FORMAT, **fields}
        line = json.dumps(entry | {"crc32": _checksum(entry)}) + "\n"
        if self._torn:
            line = "\n" + line
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with self.path.open("ab") as file:  # closed each time: kill -9 flushes nothing
                file.write(line.encode())
        except OSError as error:
            raise self._unusable(error) from None
        self._torn = False

    def _unusable(self, error: OSError) -> InputError:
        return InputError(f"Cannot keep the batch in {self.path}: {error.strerror}. Choose another folder.")
