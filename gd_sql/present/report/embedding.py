"""The data that the page's script reads."""

from typing import NamedTuple

from gd_sql.analysis.pools import by_domain_unless_told
from gd_sql.present.names import shortened
from gd_sql.present.report import listing, transcripts, vocabulary
from gd_sql.present.report.evidence import Evidence, Record
from gd_sql.store.session import Session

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

    def __init__(self, session: Session, evidence: Evidence) -> None:
        self._session, self._evidence = session, evidence

    def gather(self) -> None:
        with by_domain_unless_told(self._session):
            self._index = listing.list_conversations(self._session, self._evidence)
            self._listing = transcripts.pack(list(self._index.rows.values()))
            room = transcripts.MAX_EMBEDDED_BYTES - len(self._listing)
            self._chunks = transcripts.embed_transcripts(self._session, self._index, room)

    def embedded(self) -> Embedded:
        rows = self._index.rows.values()
        sets = {
            name: sorted(tasks) for name, (_, tasks) in sorted(self._evidence.task_sets.items())
        }
        short = {
            column: shortened({row[column] for row in rows if len(row[column]) > width}, width)
            for column, width in _NAME_WIDTHS.items()
        }
        data = {
            "listing": self._listing,
            "task_sets": transcripts.pack(sets),
            "chunks": [chunk._asdict() for chunk in self._chunks],
            "filters": vocabulary.filters(self._evidence, short),
            "marks": vocabulary.marks(),
        }
        return Embedded(data, *self._notes())

    def _notes(self) -> tuple[str, str]:
        total, listed = self._index.total, len(self._index.rows)
        held = sum(len(chunk.ids) for chunk in self._chunks)
        list_note = (
            f"To stay small, this page lists {listed:,} of the {total:,} conversations, with a "
            "share for every run and cause. So the counts here are lower than in the findings."
        )
        transcript_note = (
            f"To stay small, this page holds the transcripts of {held:,} of the conversations that "
            f"it lists and leaves out {listed - held:,}. Every run and cause keeps a share. The "
            "search reads only those held, and `gd-sql show` prints any other."
        )
        return list_note * (listed < total), transcript_note * (held < listed)
