"""What is known of a run, stored or staged, that says whether two are the same."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, cast

from gd_sql.ingest.assembling import StagedRun
from gd_sql.ingest.digests import sha256_as_in_format_1
from gd_sql.ingest.formats import READER_VERSION

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection


class Launch(NamedTuple):
    """The stated facts that identify the launch of a run."""

    created_at: object
    domain: str | None
    agent_model: str | None
    user_model: str | None

    @property
    def has_header(self) -> bool:
        """Without a timestamp, two launches of one model cannot be told apart."""
        return self.created_at is not None

    def contradicts(self, other: "Launch", *fields: str) -> bool:
        pairs = ((getattr(self, name), getattr(other, name)) for name in fields)
        return any(a is not None and b is not None and a != b for a, b in pairs)


class Conversation(NamedTuple):
    transcript_hash: int
    content_hash: int
    grading_hash: int | None


@dataclass(eq=False)
class Fingerprint:
    """The sums of hashes stand for all the simulations, in any order.

    Format 1 stored less of the grades, so its runs have no grading hashes. They have a
    SHA-256 of their source in place of the `digest`.
    """

    path: Path
    size: int
    digest: str | None
    launch: Launch
    header_hash: int
    simulations: int
    content_sum: int
    grading_sum: int | None
    is_stale: bool
    # These take a query or a second reading, and most comparisons need none.
    find_sha256: Callable[[], str | None]
    find_conversations: Callable[[], list[Conversation]]
    find_task_gold: Callable[[], dict[str, int | None]]

    @cached_property
    def sha256(self) -> str | None:
        return self.find_sha256()

    @cached_property
    def conversations(self) -> list[Conversation]:
        """Leaves out simulations that never began, since a resumed run drops and redoes those."""
        return self.find_conversations()

    @cached_property
    def task_gold(self) -> dict[str, int | None]:
        return self.find_task_gold()

    @cached_property
    def _tallies(self) -> dict[str, Counter[int | None]]:
        return {
            mark: Counter(each[column] for each in self.conversations)
            for column, mark in enumerate(Conversation._fields)
        }

    def has_bytes_of(self, other: "Fingerprint") -> bool:
        if other.digest:
            return self.digest == other.digest
        return self.size == other.size and self.sha256 == other.sha256

    def has_content_of(self, other: "Fingerprint") -> bool:
        """Whether the two have the same conversations and grades."""
        return (
            (self.simulations, self.content_sum) == (other.simulations, other.content_sum)
            and (other.grading_sum is None or self.grading_sum == other.grading_sum)
            and self._has_gold_of(other)
        )

    def holds_conversations_of(self, other: "Fingerprint") -> bool:
        return self._holds(other, "transcript_hash")

    def holds_graded_conversations_of(self, other: "Fingerprint") -> bool:
        mark = "content_hash" if other.grading_sum is None else "grading_hash"
        return self._holds(other, mark) and self._has_gold_of(other)

    def states_as_much_as(self, other: "Fingerprint") -> bool:
        """Whether the other's rows could be replaced by these without losing a header or a task."""
        stated = zip(self.launch, other.launch, strict=True)
        return all(own is not None or theirs is None for own, theirs in stated) and (
            bool(self.task_gold) or not other.task_gold
        )

    def _holds(self, other: "Fingerprint", mark: str) -> bool:
        own = self._tallies[mark]
        return all(own[value] >= count for value, count in other._tallies[mark].items())

    def _has_gold_of(self, other: "Fingerprint") -> bool:
        return all(other.task_gold.get(task, gold) == gold for task, gold in self.task_gold.items())


def staged_fingerprint(run: StagedRun) -> Fingerprint:
    content = run.content

    def conversations() -> list[Conversation]:
        rows = zip(*map(content.column, ("has_transcript", *Conversation._fields)), strict=True)
        return [Conversation(*marks) for has_transcript, *marks in rows if has_transcript]

    def sha256() -> str | None:
        try:
            return sha256_as_in_format_1(run.sources[0].path, run.sources[0].members)
        except OSError:  # It has gone since it was read, so only its content can tell.
            return None

    return Fingerprint(
        path=run.path,
        size=run.size,
        digest=run.digest,
        launch=Launch(*map(content.header.facts.get, Launch._fields)),
        header_hash=run.header_hash,
        simulations=len(content),
        content_sum=sum(content.column("content_hash")),
        grading_sum=sum(content.column("grading_hash")),
        is_stale=False,
        find_sha256=sha256,
        find_conversations=conversations,
        find_task_gold=lambda: {id_: task.gold_hash for id_, task in content.header.tasks.items()},
    )


def stored_fingerprints(connection: "DuckDBPyConnection") -> Iterator[tuple[str, Fingerprint]]:
    """Each run's id and fingerprint, the earliest ingested first."""

    def conversations(first: int, count: int) -> list[Conversation]:
        rows = connection.execute(
            f"select {', '.join(Conversation._fields)} from simulations where has_transcript "
            f"and simulation_key >= {first:d} and simulation_key < {first + count:d}"
        )
        return [Conversation(*row) for row in rows.fetchall()]

    def task_gold(run_id: str) -> dict[str, int | None]:
        sql = "select task_id, gold_hash from tasks where run_id = ?"
        return dict(connection.execute(sql, [run_id]).fetchall())

    def sha256(run_id: str) -> str | None:
        sql = "select source_sha256 from runs where run_id = ?"
        return cast(str | None, connection.execute(sql, [run_id]).fetchall()[0][0])

    rows: list[Any] = connection.execute(
        f"""
        select
            run_id, first_key, source_path, source_bytes, source_xxh128, header_hash, simulations,
            coalesce(content_sum, 0), if(simulations = 0, 0, grading_sum),
            coalesce(reader_version, 0) < {READER_VERSION:d},
            created_at, stated_domain, agent_model, user_model
        from runs
        left join (
            select run_id, sum(content_hash) as content_sum, sum(grading_hash) as grading_sum
            from simulations group by run_id
        ) using (run_id)
        order by ingested_at, first_key
        """
    ).fetchall()
    for run_id, first, path, size, digest, header, count, content, grading, stale, *launch in rows:
        yield (
            run_id,
            Fingerprint(
                Path(path), size, digest, Launch(*launch), header, count, content, grading, stale,
                partial(sha256, run_id), partial(conversations, first, count),
                partial(task_gold, run_id),
            ),
        )  # fmt: skip
