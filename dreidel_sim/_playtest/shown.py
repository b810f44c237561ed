"""A table as people read it."""

from .findings import Listing

_HEADINGS = {"value": "observed"}


def shown(listing: Listing, limit: int) -> tuple[list[str], list[list[str]], str]:
    """The header, the first rows as text, and the caption. A column with nothing in it is left out."""
    rows = listing.rows[:limit]
    columns = [name for name in listing.columns if any(row.get(name) is not None for row in rows)]
    if "games" in columns and len({row["players"] for row in listing.rows}) == 1:  # the same on every row
        columns = [name for name in columns if name not in ("players", "games")]
    captions = [listing.caption]
    if len(listing.rows) > limit:
        captions.append(f"The first {limit} of {len(listing.rows):,} rows: --out and --format json give them all")
    header = [_HEADINGS.get(name, name).replace("_", " ") for name in columns]
    return (
        header,
        [[_text(row.get(name)) for name in columns] for row in rows],
        ". ".join(filter(None, captions)),
    )


def _text(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return f"{value:.2g}" if 0 < value < 0.0005 else f"{value:.3f}"
    return "" if value is None else str(value)
