"""Making a new campaign from a campaign file. A file that is refused leaves no campaign."""

from collections.abc import Iterator
from typing import IO, Any

import msgspec
from django.db import DataError, IntegrityError, models, transaction
from msgspec.structs import asdict

from accounts.fields import clean_name
from accounts.models import Campaign, Seat, User
from combat import pictures
from combat.live import awaiting
from combat.models import Awaiting, Blob, Character, HouseRules, Notes, Picture, Preparation, RulebookEntry
from combat.models.table import Table
from combat.rulesets.registry import WEB_RULESETS
from combat.screens.fight_history import FightHistory
from combat.screens.relive import ReliveSteps
from combat.screens.summary import build_summary
from combat.screens.table import build_view
from combat.services.core.errors import Malformed
from combat.services.core.grid.terrain import Terrain
from combat.services.core.ruleset import AnyRuleset
from combat.services.core.scene_file import check_house_rules, convert
from combat.services.core.secrecy import Disclosure, MaskName
from combat.services.rulesets import RULESETS

from . import records
from .journals import Journals, pick
from .limited_zip import Zip, reading, storable


class _Part(msgspec.Struct):
    """One of a preparation's cast."""

    character: str | None = None
    sheet: dict[str, Any] | None = None
    at: tuple[int, int] | None = None
    hidden: bool = False
    mask: MaskName = ""
    shows: Disclosure | None = None
    side: str = ""
    absent: bool = False
    starting: dict[str, Any] = {}


def _manifest(archive: Zip) -> records.Manifest:
    data = archive.read(records.MANIFEST)
    with reading(records.MANIFEST):
        found = msgspec.json.decode(data, type=records.Header).format
        if found not in records.FORMATS_READ:
            raise Malformed(f"this release reads formats up to {records.FORMAT}, not {found}")
        manifest = msgspec.json.decode(storable(data), type=records.Manifest)
        if manifest.ruleset not in RULESETS:
            raise Malformed(f"this release has no ruleset “{manifest.ruleset[:80]}”")
        if len(set(manifest.pictures)) < len(manifest.pictures):
            raise Malformed("a picture is listed twice")
    return manifest


def check_limits(file: IO[bytes]) -> None:
    """Raises `Malformed` for a file that is too large to import in any way."""
    archive = Zip(file)
    _manifest(archive)
    archive.check_parts()


def _check_rules(ruleset: AnyRuleset, chosen: dict[str, Any]) -> None:
    check_house_rules(chosen, ruleset.house_rules)
    ruleset.house_rules_command(chosen)


def _check_character(ruleset: AnyRuleset, record: records.CharacterRecord) -> None:
    ruleset.read_sheet(record.sheet, [])
    if not record.npc:
        sheets = WEB_RULESETS[ruleset.name].sheets
        try:
            sheets.standing(sheets.pc.read(record.sheet), record.carried)
        except (AttributeError, LookupError, TypeError):
            raise Malformed("it doesn't fit the sheet", "carried") from None


def _check_preparation(ruleset: AnyRuleset, record: records.PreparationRecord) -> None:
    _check_rules(ruleset, record.house_rules)
    if record.map is not None:
        convert(record.map, Terrain, [], "map").check("map")
    for part in msgspec.convert(record.cast, list[_Part]):
        if part.sheet and part.absent:
            # Only the name of a removed NPC is kept.
            convert(part.sheet.get("name"), str, [], "name")
        elif part.sheet:
            ruleset.read_sheet(part.sheet, [])
        elif part.character is None:
            raise Malformed("each of the cast has a character or a sheet")


def _library(
    archive: Zip, manifest: records.Manifest, campaign: Campaign, seats: list[Seat]
) -> Iterator[models.Model]:
    ruleset = RULESETS[campaign.ruleset]
    with reading("the house rules"):
        _check_rules(ruleset, manifest.house_rules)
    yield HouseRules(campaign=campaign, chosen=manifest.house_rules)
    yield Notes(campaign=campaign, text=manifest.notes)
    by_key: dict[str | None, Picture] = {}
    for key in manifest.pictures:
        data = archive.read(records.picture_path(key))
        with reading(records.picture_path(key)):
            by_key[key] = Picture(
                campaign=campaign, key=key, **vars(pictures.reencode(data, pictures.MAP_SIDE))
            )
    yield from by_key.values()
    for character in manifest.characters:
        with reading(f"the character “{character.name}”"):
            _check_character(ruleset, character)
            links = {"portrait": by_key.get(character.portrait), "seat": pick(seats, character.seat, "seat")}
        yield Character(campaign=campaign, **asdict(character) | links)
    for entry in manifest.lore:
        with reading(f"the rulebook's “{entry.name}”"):
            layout = WEB_RULESETS[ruleset.name].sheets.rulebook.get(entry.kind)
            if layout is None:
                raise Malformed(f"{ruleset.title} has no such kind of entry")
            layout.read(entry.data)
        yield RulebookEntry(campaign=campaign, **asdict(entry))
    for preparation in manifest.preparations:
        with reading(f"the prepared encounter “{preparation.title}”"):
            _check_preparation(ruleset, preparation)
        yield Preparation(campaign=campaign, **asdict(preparation))


def _resume(campaign: Campaign) -> None:
    """Ask the open questions again, and prove that the table can be shown: types alone don't say so."""
    try:
        table = Table.load(campaign.pk)
        if table.current:
            awaiting.sync(table, table.current)
        for seat in table.seats.values():
            build_view(table, seat, {})
    except Exception as error:
        raise Malformed("the latest fight contradicts itself, and can't be shown") from error
    # No timer may answer for players who have yet to be given their seats.
    Awaiting.objects.filter(encounter__campaign=campaign).update(deadline=None)


def _look_back(campaign: Campaign) -> None:
    """Prove that each fight can be read. It is too slow for a transaction, which would stop other tables."""
    table = Table.load(campaign.pk)
    one_of_each_role = {seat.role: seat for seat in table.seats.values()}.values()
    for number, encounter in enumerate(campaign.encounters.order_by("id"), 1):
        try:
            for seat in one_of_each_role:
                story, steps = (
                    FightHistory.for_seat(table, encounter, seat),
                    ReliveSteps(table, encounter, seat),
                )
                story.passages()
                summary = build_summary(story)
                summary.health_chart("", "")
                summary.damage_charts()
                steps[len(steps) - 1]
        except Exception as error:
            raise Malformed(f"encounter {number} contradicts itself, and can't be shown") from error


def restore(file: IO[bytes], user: User) -> Seat:
    """Gives the importer's seat, or raises `Malformed`."""
    archive = Zip(file)
    manifest = _manifest(archive)
    campaign = Campaign(name=clean_name(manifest.name) or "A campaign", ruleset=manifest.ruleset)
    seats = [Seat(campaign=campaign, role=Seat.Role.GM, name=user.name)] + [
        Seat(campaign=campaign, role=each.role, name=clean_name(each.name) or "A guest")
        for each in manifest.seats[1:]
    ]
    rows = list(_library(archive, manifest, campaign, seats))
    journals = Journals(archive, campaign, seats)
    for number, record in enumerate(manifest.encounters, 1):
        rows += journals.rows(number, record)
    try:
        with transaction.atomic():
            campaign.save()
            for seat in seats:
                seat.user = user if seat is seats[0] else User.objects.create_guest(seat.name)
                seat.save()
            blobs = [Blob(digest=digest, data=data) for digest, data in journals.blobs.items()]
            Blob.objects.bulk_create(blobs, ignore_conflicts=True)
            for row in rows:
                _insert(row)
            _resume(campaign)
    except IntegrityError:
        raise Malformed("two characters have one key, or two rules have one name") from None
    except (DataError, OverflowError):
        raise Malformed("the file has a date or a character that can't be stored") from None
    try:
        _look_back(campaign)
    except Malformed:
        with transaction.atomic():
            campaign.delete()
            User.objects.filter(pk__in=[seat.user_id for seat in seats[1:]]).delete()
        raise
    return seats[0]


def _insert(row: models.Model) -> None:
    """Raw, as a fixture is, so that it keeps its own dates. What it refers to has only now got an id."""
    for field in row._meta.concrete_fields:
        if isinstance(field, models.ForeignKey) and (related := field.get_cached_value(row, None)):
            setattr(row, field.name, related)
    row.save_base(raw=True)
