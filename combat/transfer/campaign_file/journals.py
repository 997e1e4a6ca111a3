"""Checking a campaign file's fights against their ruleset, and making unsaved rows of them."""

from typing import Any, TypeVar, get_args

import msgspec
from msgspec.structs import asdict

from accounts.models import Campaign, Seat, new_key
from combat.models import Encounter, Entry, Writing
from combat.models.journal import FORMAT
from combat.models.upgrading import upgrade
from combat.services.core import storage
from combat.services.core.errors import Malformed
from combat.services.core.grid.terrain import Terrain
from combat.services.rulesets import RULESETS, read_scene

from . import records
from .limited_zip import Zip, reading, storable

T = TypeVar("T")


def pick(rows: list[T], place: int | None, what: str, first: int = 0) -> T | None:
    if place is not None and not 0 <= place - first < len(rows):
        raise Malformed(f"there is no {what} {place}")
    return None if place is None else rows[place - first]


class Journals:
    def __init__(self, archive: Zip, campaign: Campaign, seats: list[Seat]) -> None:
        self._zip, self._campaign, self._seats = archive, campaign, seats
        self._ruleset = RULESETS[campaign.ruleset]
        self._parts: dict[tuple[Any, str], storage.Shared[Any]] = {}
        self.blobs: dict[str, bytes] = {}

    def _blob(self, digest: str) -> bytes:
        """Only ever from the file: naming a digest must not reach what another campaign stored."""
        if digest not in self.blobs:
            data = self._zip.read(records.blob_path(digest))
            if storage.digest(data) != digest:
                raise Malformed(f"{records.blob_path(digest)} doesn't match its digest")
            self.blobs[digest] = data
        return self.blobs[digest]

    def _part(self, shared_type: Any, digest: object) -> storage.Shared[Any]:
        if not isinstance(digest, str):
            raise Malformed("expected the digest of a sheet or a map")
        kind = get_args(shared_type)[0]
        if (kind, digest) not in self._parts:
            data = self._blob(digest)
            value = msgspec.json.decode(storable(data), type=kind)
            # The server remembers a part by its digest alone, so none may pass for another kind.
            known = {*kind.__struct_encode_fields__, kind.__struct_config__.tag_field}
            if unknown := msgspec.json.decode(data, type=dict[str, msgspec.Raw]).keys() - known:
                raise Malformed(f"{records.blob_path(digest)} has the unknown field “{min(unknown)[:80]}”")
            if isinstance(value, Terrain):
                value.check("map")
            self._parts[kind, digest] = storage.Shared(value, data)
        return self._parts[kind, digest]

    def _entry(self, line: bytes, encounter: Encounter, earlier: list[str]) -> Entry:
        record, ruleset = msgspec.json.decode(line, type=records.EntryRecord), self._ruleset
        if (record.parent is None) == bool(earlier):
            raise Malformed("every entry but the first has a parent")
        if record.kind in (Entry.Kind.UNDO, Entry.Kind.REDO, Entry.Kind.CHANGE) and record.undid is None:
            raise Malformed("an undo, redo or change names what it undid")
        fields = asdict(record) | {
            "parent": pick(earlier, record.parent, "earlier entry", 1) or "",
            "undid": pick(earlier, record.undid, "earlier entry", 1) or "",
            "origin": pick(earlier, record.origin, "earlier entry", 1) or "",
            "seat": pick(self._seats, record.seat, "seat"),
            "command": b"",
        }
        entry = Entry(encounter=encounter, number=len(earlier) + 1, command_id=new_key(), **fields)
        if entry.has_command:
            with reading("command"):
                command = msgspec.json.decode(record.command, type=ruleset.command_type)
            entry.command = msgspec.json.encode(command)
        with reading("events"):
            many: Any = list
            entry.write_events(msgspec.json.decode(record.events, type=many[ruleset.event_type]))
        with reading("state"):
            entry.write_state(msgspec.json.decode(record.state, type=ruleset.state_type, dec_hook=self._part))
        return entry

    def _writing(self, line: bytes, encounter: Encounter) -> Writing:
        record = msgspec.json.decode(line, type=records.WritingRecord)
        seats = {"seat": pick(self._seats, record.seat, "seat"), "to": pick(self._seats, record.to, "seat")}
        return Writing(encounter=encounter, **asdict(record) | seats)

    def rows(self, number: int, record: records.EncounterRecord) -> list[Encounter | Entry | Writing]:
        withheld = msgspec.to_builtins(record.withheld)
        fields = asdict(record) | {"scene": None, "published": "", "withheld": withheld}
        encounter = Encounter(campaign=self._campaign, **fields)
        entries: list[Entry] = []
        writings: list[Writing] = []
        keys: list[str] = []
        for where, line in self._zip.lines(records.journal_path(number)):
            with reading(where):
                entries.append(self._entry(storable(line), encounter, keys))
            keys.append(entries[-1].key)
        for where, line in self._zip.lines(records.writing_path(number)):
            with reading(where):
                writings.append(self._writing(storable(line), encounter))
        with reading(f"encounter {number}"):
            if len(keys) != record.version:
                raise Malformed(f"its journal has {len(keys)} entries, not {record.version}")
            encounter.published = pick(keys, record.published, "entry", 1) or ""
            if record.scene and record.scene not in self.blobs:
                read_scene(self._blob(record.scene))
            encounter.scene_id = record.scene
        if entries[0].format < FORMAT:
            try:
                encounter.withheld = upgrade(self._ruleset, entries, writings, self._blob)
            except Exception as error:
                raise Malformed(f"encounter {number} contradicts itself, and can't be shown") from error
        return [encounter, *entries, *writings]
