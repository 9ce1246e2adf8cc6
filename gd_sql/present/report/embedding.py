"""The data that the page's script reads."""

from typing import NamedTuple

from gd_sql.present.report import listing, transcripts
from gd_sql.present.report.evidence import Evidence, Record
from gd_sql.store.session import Session


class Conversations(NamedTuple):
    index: listing.Listing
    chunks: list[transcripts.Chunk]


class Embedded(NamedTuple):
    """The notes say what had to be left out."""

    data: Record
    list_note: str
    transcript_note: str


def gather(session: Session, evidence: Evidence) -> Conversations:
    index = listing.list_conversations(session, evidence)
    room = transcripts.MAX_EMBEDDED_BYTES - len(transcripts.pack(list(index.rows.values())))
    return Conversations(index, transcripts.embed_transcripts(session, index, room))


def embed(conversations: Conversations, evidence: Evidence) -> Embedded:
    """Call it after the sections are made, since they name the sets of tasks that they link to."""
    index, chunks = conversations
    listing.add_task_sets(index, evidence)
    data = {
        "listing": transcripts.pack(list(index.rows.values())),
        "chunks": [chunk._asdict() for chunk in chunks],
        "filters": listing.filters(evidence),
        "marks": listing.marks(),
    }
    listed, held = len(index.rows), sum(len(chunk.ids) for chunk in chunks)
    list_note = (
        f"To stay small, this page lists {listed:,} of the {index.total:,} conversations, with a "
        "share for every run and cause, so its counts here are lower than those in the findings."
    )
    transcript_note = (
        f"It holds the transcripts of {held:,}, and leaves out {listed - held:,}. Every run and "
        "cause keeps a share. The search reads only these, and `gd-sql show` prints any other."
    )
    if listed == index.total:
        transcript_note = f"The list has every conversation. {transcript_note}"
    return Embedded(data, list_note * (listed < index.total), transcript_note * (held < listed))
