"""Gathering the entries of many files into batches, and noting whose rows are whose."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from gd_sql.ingest import limits
from gd_sql.ingest.formats.model import Entry, Header, Message, Task
from gd_sql.ingest.formats.values import TOO_DEEP, id_text, text_or_none
from gd_sql.ingest.limits import BadSimulation, Unreadable
from gd_sql.ingest.rows import voice
from gd_sql.ingest.rows.arguments import spans
from gd_sql.ingest.rows.batches import Batch
from gd_sql.ingest.rows.facts import Facts
from gd_sql.ingest.rows.harvest import Harvest, LongLoop, Piece, RunKey
from gd_sql.ingest.rows.header import task_rows

# A batch has a fixed cost for each column, and its entries are held in memory until it is built.
# This is a little more than a part, so that a part makes one batch.
WAITING_BYTES = 9 * 2**20
_WAITING_MESSAGES = 10_000
_KEYS_PER_COLLECTOR = 2**32


class _Waiting(NamedTuple):
    entry: Entry
    transcript: list[Message]
    piece: Piece
    harvest: Harvest


class Collector:
    """Batches go to files in `spool`, or stay in memory. `number` keeps collectors' keys apart."""

    def __init__(self, number: int, spool: Path | None) -> None:
        self._batches: list[Batch] = []
        self._number = number
        self._spool = spool
        self._next_key = number * _KEYS_PER_COLLECTOR
        self._waiting: list[_Waiting] = []
        self._bytes = self._messages = 0

    def note_bytes(self, size: int) -> None:
        self._bytes += size

    def collect(self, items: Iterable[Entry | Header], harvest: Harvest) -> None:
        """The harvest is complete only after `finish`. A fault is noted in it, not raised."""
        last_tasks: dict[tuple[RunKey, object], Task] = {}
        try:
            for item in items:
                if isinstance(item, Entry):
                    self._add(item, harvest, last_tasks)
                    if harvest.failure:
                        return
                    continue
                if item.run:
                    harvest.header.add_facts(item.run)
                harvest.header.add_tasks(task_rows(item.tasks))
                harvest.index += item.index
        except Unreadable as fault:
            # A new one has no traceback, which would keep the buffer alive.
            harvest.failure = type(fault)(fault.cause, fault.offset)
        except RecursionError:
            harvest.failure = Unreadable(TOO_DEEP)

    def finish(self) -> list[Batch]:
        self._build_waiting()
        return self._batches

    def _build_waiting(self) -> None:
        waiting, self._waiting = self._waiting, []
        self._bytes = self._messages = 0
        try:
            self._build(waiting)
        except (Unreadable, RecursionError):
            self._build(_before_their_faults(waiting))

    def _add(
        self, entry: Entry, harvest: Harvest, last_tasks: dict[tuple[RunKey, object], Task]
    ) -> None:
        simulation, task, run = entry.simulation, entry.task, entry.run
        key = (run.domain, run.agent_model) if run else (None, None)
        if (piece := harvest.pieces.get(key)) is None:
            piece = harvest.pieces[key] = Piece()
            if run:
                piece.header.add_facts(run)
        if policy := text_or_none(simulation.policy):
            piece.header.facts.setdefault("policy", policy)
        if task:
            task.id = simulation.task_id = id_text(
                task.id if simulation.task_id is None else simulation.task_id
            )
            if last_tasks.get((key, task.id)) != task:
                last_tasks[key, task.id] = task
                piece.header.add_tasks(task_rows([task]))
        transcript = voice.transcript(simulation)
        self._waiting.append(_Waiting(entry, transcript, piece, harvest))
        self._messages += len(transcript)
        if self._bytes > WAITING_BYTES or self._messages > _WAITING_MESSAGES:
            self._build_waiting()

    def _build(self, waiting: list[_Waiting]) -> None:
        from gd_sql.ingest.rows.columns import record_batches

        if not waiting:
            return
        facts = Facts([each.entry for each in waiting], [each.transcript for each in waiting])
        keys = range(self._next_key, self._next_key + len(waiting))
        batch = Batch.of(record_batches(facts, keys))
        if self._spool:
            batch.spool(self._spool / f"{self._number}-{len(self._batches)}")
        self._batches.append(batch)
        self._next_key = keys.stop
        hashes = (facts.transcript_hashes, facts.content_hashes, facts.grading_hashes)
        for each, *marks in zip(waiting, keys, *hashes, facts.has_transcripts, strict=True):
            each.piece.marks.extend(marks)
        for row, loop in _long_loops(facts):
            waiting[row].piece.loops.append(loop)


def _before_their_faults(waiting: list[_Waiting]) -> list[_Waiting]:
    """Find the faulty simulations by building each alone, so that other files do not suffer."""
    from gd_sql.ingest.rows.columns import record_batches

    sound, failed = [], set()
    for each in waiting:
        if id(each.harvest) not in failed:
            try:
                record_batches(Facts([each.entry], [each.transcript]), [0])
                sound.append(each)
            except (Unreadable, RecursionError) as fault:
                each.harvest.failure = BadSimulation(getattr(fault, "cause", TOO_DEEP))
                failed.add(id(each.harvest))
    return sound


def _long_loops(facts: Facts) -> Iterable[tuple[int, LongLoop]]:
    calls, gold = facts.counts["tool_calls"], facts.counts["gold_actions"]
    for row, (made, due) in enumerate(zip(spans(calls), spans(gold), strict=True)):
        if calls[row] * limits.MAX_GOLD_ACTIONS > limits.MAX_COMPARISONS:
            own = (
                None if facts.gold_hashes[row] is None else Counter(facts.gold_columns["tool"][due])
            )
            yield row, LongLoop(facts.task_ids[row], Counter(facts.call_columns["tool"][made]), own)
