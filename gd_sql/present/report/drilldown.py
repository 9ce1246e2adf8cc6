"""The conversations that the HTML report embeds."""

import base64
import gzip
from itertools import islice
from typing import Any, NamedTuple
from urllib.parse import quote

import msgspec

from gd_sql.analysis.conversation import conversations
from gd_sql.present.report.sections import SPECIMENS
from gd_sql.store.session import Session

MAX_CONVERSATIONS = 1000
MAX_EMBEDDED_BYTES = 7_000_000
MAX_TEXT_LENGTH = 4000
# The page unpacks one chunk when a conversation is opened, rather than all of them at the start.
_CHUNK = 20
_LISTED = (
    "run_name",
    "task_id",
    "trial",
    "outcome",
    "writes",
    "misaligned",
    "omitted",
    "gd_mean",
    "omission_rate",
    "total_drift",
    "unscored_reason",
)


class Drilldown(NamedTuple):
    listing: list[dict[str, Any]]
    chunks: list[str]
    left_out: int


def link_to(run_id: str, simulation_id: str) -> str:
    return f"#conversation/{run_id}/{quote(simulation_id, safe='')}"


def embed_conversations(session: Session) -> Drilldown:
    """The top specimens first. Then those that drift, with each task's worst before its second."""
    session.keep("step_drift", "simulation_scores")
    ranked = session.rows(
        f"""
        select simulation_key, count(*) over ()
        from simulation_scores as scores
        left join (select simulation_key, rank from specimens where rank <= {SPECIMENS})
            using (simulation_key)
        order by
            rank, (total_drift > 0 or not is_success) desc nulls last,
            row_number() over (
                partition by task_key order by misaligned + omitted desc, simulation_key
            ),
            misaligned + omitted desc, simulation_key
        limit {MAX_CONVERSATIONS}
        """
    )
    listing: list[dict[str, Any]] = []
    chunks: list[str] = []
    room = MAX_EMBEDDED_BYTES
    found = iter(conversations(session, [key for key, _ in ranked]))
    while group := list(islice(found, _CHUNK)):
        packed = gzip.compress(msgspec.json.encode([_shortened(c) for c in group]), 6, mtime=0)
        if len(chunk := base64.b64encode(packed).decode()) > room:
            continue
        room -= len(chunk)
        listing += [
            {
                **{name: conversation[name] for name in ("simulation_id", *_LISTED)},
                "link": link_to(conversation["run_id"], conversation["simulation_id"]),
                "tools": " ".join(sorted(_troubled_tools(conversation))),
                "chunk": len(chunks),
                "index": index,
            }
            for index, conversation in enumerate(group)
        ]
        chunks.append(chunk)
    return Drilldown(listing, chunks, (ranked[0][1] if ranked else 0) - len(listing))


def _troubled_tools(conversation: dict[str, Any]) -> set[str]:
    calls = (call for message in conversation["messages"] for call in message["calls"])
    wrong = {call["tool"] for call in calls if call["verdict"] == "misaligned"}
    return wrong | {gold["tool"] for gold in conversation["omissions"]}


def _shortened(conversation: dict[str, Any]) -> dict[str, Any]:
    for message in conversation["messages"]:
        for field in ("content", "reasoning"):
            if (cut := len(message[field] or "") - MAX_TEXT_LENGTH) > 0:
                message[field] = f"{message[field][:MAX_TEXT_LENGTH]} [{cut:,} more characters]"
    return conversation
