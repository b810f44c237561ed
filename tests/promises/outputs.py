"""What is promised of a command's output, as plain data. Wording, the version and a seed's draws are left out."""

import csv
import io
import json
import re
import runpy
from pathlib import Path
from types import SimpleNamespace

RELEASES = Path(__file__).parent / "releases"
VERSIONS = ("0.1.0", "0.2.0")
NOT_PROMISED = {"version", "notes", "findings", "message", "story"}
OUTCOMES_KEPT = 4


def cases(release):
    """The lists in a release's cases.py."""
    return SimpleNamespace(**runpy.run_path(str(RELEASES / release / "cases.py")))


def stored(release, name):
    return json.loads((RELEASES / release / name).read_text("utf-8"))


def figures(printed):
    """Every metric of a result's JSON, and the first few chances of each distribution."""
    result = json.loads(printed)
    found = {}
    for row in result["metrics"]:
        name = row["metric"] if row["seat"] is None else f"{row['metric']}:{row['seat']}"
        found[name] = row["value"]
    for metric in dict.fromkeys(row["metric"] for row in result["distributions"]):
        likely = [row for row in result["distributions"] if row["metric"] == metric and row["probability"] > 1e-9]
        for row in likely[:OUTCOMES_KEPT]:
            found[f"{metric}={row['outcome']}"] = row["probability"]
    return found


def leaves(value, path=()):
    """Each plain value in some JSON, with the keys and indexes that lead to it."""
    if isinstance(value, dict):
        for key, item in value.items():
            yield from leaves(item, (*path, key))
    elif isinstance(value, list) and value:
        for index, item in enumerate(value):
            yield from leaves(item, (*path, index))
    else:
        yield path, value


def answer(printed):
    """Every value in some JSON, by its path."""
    found = leaves(json.loads(printed))
    return {".".join(map(str, path)): value for path, value in found if NOT_PROMISED.isdisjoint(path)}


def story(printed):
    """The moves of a replay, by their numbers."""
    return dict(re.findall(r"^ *(\d+)\. (.*)$", printed, flags=re.MULTILINE))


def exact_part(command, printed):
    if command.startswith("solve"):
        return figures(printed)
    if "--format json" in command:
        return answer(printed)
    return story(printed)


def columns(text):
    return next(csv.reader(io.StringIO(text)))


def layout(command, printed, folder):
    """The keys or columns that a command prints, and the files and columns that it writes to `folder`."""
    names = []
    if "--format json" in command:
        for path, _ in leaves(json.loads(printed)):
            names.append(".".join(key for key in path if isinstance(key, str)))
    elif "--format csv" in command:
        names = columns(printed)
    found = {"printed": list(dict.fromkeys(names))}
    for file in sorted(folder.glob("*.*")):
        if file.is_file():
            found[file.name] = columns(file.read_text("utf-8-sig")) if file.suffix == ".csv" else []
    return found
