"""Recognising a results document, and reading its simulations in order."""

from collections.abc import Iterator
from enum import Enum, auto

import msgspec

from gd_sql.ingest.formats import tau1, tau2
from gd_sql.ingest.formats.header import HEADER_KEYS, Header, read_header, task_record
from gd_sql.ingest.formats.json_stream import JsonStream
from gd_sql.ingest.formats.limits import BadSimulation, Foreign, Unreadable
from gd_sql.ingest.formats.records import Marks, Records, simulation_records

_TRANSCRIPT_KEYS = {"messages", "ticks"}
_GRADE_KEYS = {"reward_info", "termination_reason"}

_decode_members = msgspec.json.Decoder(dict[str, msgspec.Raw]).decode
_TAU2_ONE = msgspec.json.Decoder(tau2.Simulation)
_TAU2_LIST = msgspec.json.Decoder(list[tau2.Simulation])
_TAU1_LIST = msgspec.json.Decoder(list[tau1.Result])


class Layout(Enum):
    RESULTS = auto()  # An object with a list of simulations.
    HEADER_ONLY = auto()  # The same with no simulations: an empty run, or a directory's index.
    SIMULATION = auto()
    SIMULATION_LIST = auto()
    TAU1 = auto()


class Document:
    """A results document, from its start or, if the layout is given, from inside its list."""

    def __init__(self, stream: JsonStream, layout: Layout | None = None) -> None:
        self.header = Header()
        self.is_finished = False
        self._stream = stream
        self._members: dict[str, bytes] = {}
        self._keys: set[str] = set() if layout is None else {"simulations"}
        self.layout = layout or self._open()

    def simulations(self) -> Iterator[tuple[Records, Marks]]:
        """The simulations up to the stream's stop. Afterwards `header` has all that was passed."""
        if self.layout is Layout.SIMULATION:
            yield _tau2_records(self._stream.last_value(_TAU2_ONE))
        elif self.layout is not Layout.HEADER_ONLY:
            try:
                yield from self._listed()
            except Unreadable as fault:
                raise BadSimulation(fault.cause, fault.offset) from None
            if self._stream.peek() != b"]":
                self.header.update(read_header(self._members))
                return
            self._stream.take(b"]")
            if self.layout is Layout.RESULTS:
                self._read_members(self._stream.take(b",}"))
        self._stream.finish()
        self.header.update(read_header(self._members))
        self.is_finished = True

    def _listed(self) -> Iterator[tuple[Records, Marks]]:
        if self.layout is not Layout.TAU1:
            for simulations in self._stream.elements(_TAU2_LIST):
                yield from map(_tau2_records, simulations)
            return
        for results in self._stream.elements(_TAU1_LIST):
            for simulation, task in map(tau1.convert, results):
                own_task = task_record(task) if task else None
                if own_task:
                    self.header.add_task(own_task)
                yield simulation_records(simulation, own_task)

    def _open(self) -> Layout:
        stream = self._stream
        first = stream.peek()
        if not first:
            raise Unreadable("the file is empty")
        if first == b"[":
            stream.take(b"[")
            keys = self._first_element_keys()
            if "traj" in keys:
                return Layout.TAU1
            if _is_simulation(keys):
                return Layout.SIMULATION_LIST
        elif first == b"{":
            start = stream.offset
            stream.take(b"{")
            if self._read_members(stream.take(b"}") if stream.peek() == b"}" else b","):
                return Layout.RESULTS
            if _is_simulation(self._keys):
                self._members.clear()
                stream.rewind(start)
                return Layout.SIMULATION
            if self._keys & {"simulations", "simulation_index"} or self._has_tau2_info():
                return Layout.HEADER_ONLY
            stream.finish()
        else:
            stream.value()
        raise Foreign("not a results file: it holds no tau2-bench or tau-bench simulations")

    def _read_members(self, mark: bytes) -> bool:
        """Read to the end of the object, or stop inside its simulations and return True."""
        stream = self._stream
        while mark == b",":
            key = stream.key()
            if key in self._keys and key in HEADER_KEYS | {"simulations"}:
                raise Unreadable(f"the key `{key}` appears twice", stream.offset)
            self._keys.add(key)
            if key == "simulations":
                if self._enter_simulations():
                    return True
            elif key in HEADER_KEYS:
                self._members[key] = bytes(stream.value())
            else:
                stream.value()
            mark = stream.take(b",}")
        return False

    def _enter_simulations(self) -> bool:
        stream = self._stream
        is_known_run = bool(self._keys & {"tasks", "simulation_index"}) or self._has_tau2_info()
        if stream.peek() != b"[":
            if bytes(stream.value()).strip() == b"null":
                return False
            raise (Unreadable if is_known_run else Foreign)("`simulations` is not a list")
        stream.take(b"[")
        if stream.peek() == b"]":
            stream.take(b"]")
            return False
        if not is_known_run and not self._first_element_keys() & (_TRANSCRIPT_KEYS | _GRADE_KEYS):
            raise Foreign("not a results file: its `simulations` are not tau2-bench's")
        return True

    def _first_element_keys(self) -> set[str]:
        if self._stream.peek() not in (b"{", b""):
            return set()
        return set(_decode_members(self._stream.value(consume=False)))

    def _has_tau2_info(self) -> bool:
        info = self._members.get("info", b"")
        return info.startswith(b"{") and "agent_info" in _decode_members(info)


def _is_simulation(keys: set[str]) -> bool:
    """`messages` alone is not enough: chat logs and fine-tuning data have it too."""
    return bool(keys & _TRANSCRIPT_KEYS and keys & _GRADE_KEYS)


def _tau2_records(simulation: tau2.Simulation) -> tuple[Records, Marks]:
    if simulation == tau2.Simulation():
        raise Unreadable("it has none of a simulation's fields")
    return simulation_records(simulation)
