"""The data that the page's script reads."""

from typing import NamedTuple

from gd_sql.present.names import shortened
from gd_sql.present.report import listing, transcripts, vocabulary
from gd_sql.present.report.evidence import Evidence
from gd_sql.store.session import Session
from gd_sql.store.table import Record

_NAME_WIDTHS = {"task": 72, "run": 56}


class Embedded(NamedTuple):
    """The notes say what had to be left out."""

    data: Record
    list_note: str
    transcript_note: str


class Explorer:
    """Gathers the conversations while the sections are being made, and embeds them after, since
    the sections name the sets of tasks that they link to.
    """

    def __init__(self, evidence: Evidence) -> None:
        self._evidence = evidence

    def gather(self, session: Session) -> None:
        self._index = listing.list_conversations(session, self._evidence)
        self._chunks = transcripts.embed_transcripts(session, self._index)

    def add_audit(self, session: Session) -> None:
        listing.add_findings(session, self._index)

    def embedded(self) -> Embedded:
        rows = self._index.rows.values()
        sets = {
            name: sorted(tasks) for name, (_, tasks) in sorted(self._evidence.task_sets.items())
        }
        short = {
            column: shortened({row[column] for row in rows if len(row[column]) > width}, width)
            for column, width in _NAME_WIDTHS.items()
        }
        packed_rows = transcripts.pack(list(rows))
        chunks = list(transcripts.that_fit(self._chunks, beside=len(packed_rows)))
        data = {
            "listing": packed_rows,
            "task_sets": transcripts.pack(sets),
            "chunks": [chunk._asdict() for chunk in chunks],
            "filters": vocabulary.filters(self._evidence, short),
            "is_whole": len(rows) == self._index.total,
            "marks": vocabulary.marks(),
        }
        return Embedded(data, *self._notes(sum(len(chunk.ids) for chunk in chunks)))

    def _notes(self, held: int) -> tuple[str, str]:
        total, listed = self._index.total, len(self._index.rows)
        list_note = (
            f"To stay small, this page lists {listed:,} of the {total:,} conversations, with a "
            "share for every run and cause. That is no random sample, so take rates and counts "
            "from the summary."
        )
        transcript_note = (
            f"The page holds the transcripts of {held:,} of the conversations that "
            f"it lists and leaves out {listed - held:,}. Every run and cause keeps a share. The "
            "search reads only those held, and `gd-sql show` prints any other."
        )
        return list_note * (listed < total), transcript_note * (held < listed)
