"""The figures beside their targets for whoever is measuring, and as the manual's tables and chart."""

import platform
import re
from collections.abc import Sequence
from html import escape
from importlib.metadata import version
from pathlib import Path

import psutil
from msgspec import Struct, json

from benchmarks.bench import ROOT
from benchmarks.figures import Figure
from seekread.extract.pool import cores

PAGE, RESULTS = ROOT / "docs" / "performance.md", ROOT / "benchmarks" / "results.json"
_HEADER = "| What | seekread | Beside | Ratio |\n|---|---:|---|---:|\n"
_TABLE = re.compile(r"(<!-- figures: ([\w ]+) -->\n).*?(?=<!-- end -->)", re.S)
_CONDITIONS = re.compile(r"(<!-- conditions -->\n).*?(?=<!-- end -->)", re.S)

PEERS = ("ddgr", "pandoc", "sentence-transformers", "trafilatura", "w3m")
WIDTH, LABELS, STEP, TOP = 900, 410, 21, 56
UNIT = 150
"""The length of a bar that takes as long as its peer."""
LONGEST = 2


class Measured(Struct):
    conditions: str
    runs: int
    figures: Sequence[Figure]


def judged(figures: Sequence[Figure]) -> str:
    def verdict(figure: Figure) -> str:
        target = f"{figure.target:g}{'×' if figure.peer else ' ' + figure.unit}" if figure.target else ""
        return target and f" {'SHORT of' if figure.short else 'within'} {target}"

    return "".join(f"{_row(figure)}{verdict(figure)}\n" for figure in figures)


def save(group: str, figures: Sequence[Figure], runs: int) -> None:
    """Replace one group's figures, and write the manual's page again from all that are kept."""
    kept = json.decode(RESULTS.read_bytes(), type=dict[str, Measured]) if RESULTS.exists() else {}
    kept[group] = Measured(_conditions(), runs, figures)
    RESULTS.write_bytes(json.format(json.encode(kept), indent=1) + b"\n")
    shown: list[Figure] = []

    def table(marker: re.Match[str]) -> str:
        rows = [figure for name in marker[2].split() if name in kept for figure in kept[name].figures]
        shown.extend(rows)
        return marker[1] + _HEADER * bool(rows) + "".join(f"{_row(figure)}\n" for figure in rows)

    conditions = _stated(list(kept.values()))
    page = _CONDITIONS.sub(lambda marker: marker[1] + conditions, _TABLE.sub(table, PAGE.read_text("utf-8")))
    PAGE.write_text(page, "utf-8")
    PAGE.with_suffix(".svg").write_text(_chart([each for each in shown if each.peer in PEERS]), "utf-8")


def _row(figure: Figure) -> str:
    beside = "" if figure.theirs is None else f"{figure.peer}: {_rounded(figure.theirs)} {figure.unit}"
    ratio = beside and f"{figure.score:.{1 if figure.score >= 2 else 2}f}×"
    return f"| {figure.name} | {_rounded(figure.ours)} {figure.unit} | {beside} | {ratio} |"


def _chart(figures: Sequence[Figure]) -> str:
    """Its own background suits light and dark pages."""
    bottom, level = TOP + STEP * len(figures), LABELS + UNIT
    title = "seekread's time as a share of another program's. Shorter is better."
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {bottom + 14}" role="img"'
            ' font-family="Helvetica, Arial, sans-serif" font-size="12.5" fill="#d7dae0">',
            f"<title>{title}</title>",
            f'<rect width="{WIDTH}" height="{bottom + 14}" rx="10" fill="#1c1f26"/>',
            f'<text x="18" y="26" font-size="15" font-weight="bold">{title}</text>',
            f'<text x="{level}" y="{TOP - 7}" text-anchor="middle">the same time</text>',
            *(_bar(figure, TOP + STEP * index) for index, figure in enumerate(figures)),
            f'<path d="M{level} {TOP - 3}V{bottom}" stroke="#d7dae0" stroke-dasharray="3 3"/>',
            "</svg>\n",
        ]
    )


def _bar(figure: Figure, y: int) -> str:
    length, colour = UNIT * min(figure.score, LONGEST), "#f0a050" if figure.score > 1 else "#58b0e0"
    label = escape(figure.name.replace("`", ""))
    return (
        f'<text x="{LABELS - 10}" y="{y + 13}" text-anchor="end">{label}</text>'
        f'<rect x="{LABELS}" y="{y + 3}" width="{length:.0f}" height="12" rx="2" fill="{colour}"/>'
        f'<text x="{LABELS + max(length, UNIT) + 8:.0f}" y="{y + 13}" fill="{colour}">'
        f"{figure.score:.0%} of {figure.peer}</text>"
    )


def _rounded(value: float) -> str:
    return f"{value:,.{0 if value >= 20 else 1 if value >= 1 else 2}f}"


def _stated(groups: Sequence[Measured]) -> str:
    """A sentence for each machine that was used."""
    runs: dict[str, set[int]] = {}
    for group in groups:
        runs.setdefault(group.conditions, set()).add(group.runs)
    return "".join(
        f"Measured on {conditions} and `--runs` of {' or '.join(map(str, sorted(counts)))}.\n"
        for conditions, counts in runs.items()
    )


def _conditions() -> str:
    described = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.*)", described.read_text()) if described.exists() else None
    processor = model[1] if model else platform.machine()
    return (
        f"{platform.system()}, with {cores()} cores of {processor}, "
        f"{psutil.virtual_memory().total / 2**30:.0f} GB, Python {platform.python_version()}, "
        f"Textual {version('textual')}"
    )
