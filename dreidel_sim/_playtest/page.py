"""A log's findings as a page: for a browser or a notebook with the flags folded away, or for a terminal."""

from collections.abc import Mapping, Sequence

from .._output.page import Block, Bullets, Line, Page, Picture, Remark, Section, Table, Verdict
from .._output.words import listing
from .findings import Findings, Listing, Part

_KIND = "playtest"
_ROWS_ON_A_PAGE = 200
_ROWS_ON_A_TERMINAL = 40


def web_page(findings: Findings, origin: str, pictures: Mapping[str, Picture], files: Sequence[str]) -> Page:
    """`pictures` holds each question's chart, and `files` the names of the files beside the page."""

    def evidence(part: Part) -> list[Block]:
        chart: list[Block] = [pictures[part.question]] if part.question in pictures else []
        games = [Section(game.question, [game.answer, *evidence(game)]) for game in part.parts]
        return [*chart, *_evidence(part, _ROWS_ON_A_PAGE), *games]

    lines, sections = [], []
    for part in findings.parts:
        blocks = evidence(part)
        if blocks:
            sections.append(Section(part.question, blocks))
        lines.append(Line(part.topic, part.word, part.answer, part.tone, [part.question] if blocks else []))
    assumed = [Remark(note.text) for note in findings.notes]
    verdict = Verdict(findings.title, _rules_in_words(findings), lines, assumed)

    hints = [note.hint for note in findings.notes if note.hint]
    hints += [hint for part in findings.parts for hint in part.hints]
    small_print: list[Block] = [origin]
    if hints:
        small_print.append(Bullets(hints))
    if files:
        small_print.append(f"Beside this page: {listing(files)}.")
    return Page("Playtest", _counts(findings), [verdict], sections, small_print, _KIND)


def terminal_page(findings: Findings, origin: str) -> Page:
    heading = [_counts(findings), origin, *(f"Note: {note}" for note in findings.notes)]

    def section(part: Part) -> Section:
        blocks = [part.answer, *_evidence(part, _ROWS_ON_A_TERMINAL), *part.hints]
        return Section(part.question, [*blocks, *map(section, part.parts)])

    return Page(findings.title, "\n".join(heading), sections=list(map(section, findings.parts)), kind=_KIND)


def _counts(findings: Findings) -> str:
    counts = {"games": findings.games, **findings.totals} if findings.game else findings.totals
    return " · ".join(f"{name.capitalize()}: {count:,}" for name, count in counts.items())


def _rules_in_words(findings: Findings) -> str:
    game = findings.game
    if game is None:
        return ""
    changes = [game.rule_wording(option) for option in game.changed_rules()]
    return f"Checked against the rules with {listing(changes)}." if changes else "Checked against the usual rules."


def _evidence(part: Part, most_rows: int) -> list[Block]:
    tables = [_table(each, most_rows) for each in part.listings if each.shown]
    return [*(table for table in tables if table.rows), *part.details]


def _table(listed: Listing, most_rows: int) -> Table:
    """The first rows, as people read them. A column with nothing in it is left out."""
    shown = list(filter(listed.shows, listed.rows))
    columns = {heading: list(map(cell, shown[:most_rows])) for heading, cell in listed.shown.items()}
    columns = {heading: cells for heading, cells in columns.items() if any(cell is not None for cell in cells)}
    captions = [listed.caption] if listed.caption else []
    if len(shown) > most_rows:
        captions.append(f"The first {most_rows} of {len(shown):,} rows. Saved results and JSON have them all")
    return Table(list(columns), list(zip(*columns.values(), strict=True)), ". ".join(captions))
