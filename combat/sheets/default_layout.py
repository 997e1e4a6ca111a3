"""The sheet editor of a ruleset that doesn't lay out its own: one input for each field of its sheet."""

from typing import Any

from msgspec.inspect import BoolType, StrType, StructType, type_info

from combat.services.core.default_scene import BaseSheet
from combat.services.core.ruleset import AnyRuleset
from combat.services.core.wording import field_label

from .layout import NAME, Input, Layout, Section, SheetLayouts

_KINDS: dict[type, Any] = {StrType: "text", BoolType: "flag"}


def default_sheets(ruleset: AnyRuleset) -> SheetLayouts:
    info = type_info(ruleset.sheet_type)
    assert isinstance(info, StructType)
    inputs = [
        Input(field.name, field_label(field.name), _KINDS.get(type(field.type), "count"))
        for field in info.fields
        if field.name not in BaseSheet.__struct_fields__
    ]
    layout = Layout(
        (Section("", (NAME, *inputs)),),
        {},
        lambda fields: ruleset.read_sheet(fields, []),
        lambda sheet: {},
        lambda sheet: " · ".join(f"{each.label} {getattr(sheet, each.path)}" for each in inputs),
    )
    return SheetLayouts(layout, layout, lambda sheet, carried: [], lambda carried, old, new: carried)
