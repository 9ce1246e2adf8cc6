"""The pieces that a report is made of. The page and the Markdown both render these."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from gd_sql.store.table import Table


class Link(NamedTuple):
    """An address in the page. `size` is how many conversations the list shows there, and `opens`
    names the conversation that it opens.
    """

    address: str
    size: int | None = None
    text: str = ""
    opens: str | None = None


class Finding(NamedTuple):
    text: str
    evidence: Sequence[Link] = ()


class Linked(NamedTuple):
    """A table, with the links of each row by column."""

    table: Table
    links: Sequence[dict[str, Link]]


class Segment(NamedTuple):
    """A part of a bar. `kind` picks its colour, and `length` is a share of the full width."""

    kind: str
    length: float
    link: Link
    symbol: str = ""


class Bar(NamedTuple):
    label: str
    value: Link
    segments: Sequence[Segment]
    note: str = ""


class Bars(NamedTuple):
    title: str
    rows: Sequence[Bar]
    keys: Sequence[tuple[str, str]] = ()
    note: str = ""
    is_compact: bool = False
    macro: str = "bars"


class Estimate(NamedTuple):
    """A value and its interval, placed on an axis from 0 to 1."""

    text: str
    description: str
    point: float | None = None
    low: float | None = None
    high: float | None = None


class EstimateRow(NamedTuple):
    """A row with a GD also says what share of its conversations or tasks have one."""

    link: Link
    note: str
    estimates: Sequence[Estimate]
    kind: str = ""
    coverage: str = ""


class Estimates(NamedTuple):
    """`is_centred` puts 0 in the middle of each axis."""

    headings: Sequence[str]
    rows: Sequence[EstimateRow]
    note: str = ""
    is_centred: bool = False
    macro: str = "estimates"


class Line(NamedTuple):
    """Points from 0 to 1 on both axes."""

    kind: str
    label: str
    points: Sequence[tuple[float, float]]


class Plot(NamedTuple):
    title: str
    x_labels: Sequence[str]
    y_labels: Sequence[str]
    lines: Sequence[Line]
    macro: str = "plot"


Chart = Bars | Estimates | Plot


@dataclass
class Panel:
    """What a section says about one domain or one comparison."""

    title: str
    findings: Sequence[Finding] = ()
    charts: Sequence[Chart] = ()
    notes: Sequence[str] = ()
    verdict: str = ""
    caveat: str = ""


@dataclass
class Section:
    """Every chart's numbers are in `tables` too. `figures` stand for the charts in Markdown."""

    anchor: str
    title: str
    introduction: str
    findings: Sequence[Finding] = ()
    panels: list[Panel] = field(default_factory=list)
    charts: Sequence[Chart] = ()
    tables: Sequence[Linked] = ()
    figures: dict[str, str] = field(default_factory=dict)
    in_short: list[Finding] = field(default_factory=list)
    chart_in_short: Bars | None = None


class Report(NamedTuple):
    """`measures` are each one's name, which way is good, and what it means."""

    title: str
    warnings: Sequence[str]
    lede: str
    details: Sequence[Section]
    measures: Sequence[tuple[str, str, str]] = ()
    summary: Sequence[Section] = ()
    comparison: Section | None = None
    details_note: str = ""
