"""The whole chronicle as one text, in Markdown or BBCode."""

from combat.models import Writing
from combat.services.core.interfaces import Line

from .fight_history import FightHistory
from .transcript_formats import Markup


def _line(line: Line, markup: Markup, manual: str, sums: bool) -> str:
    text = markup.text(line.text.strip())
    if line.tone == "heading":
        return markup.marked("heading", text)
    if line.tone == "grave":
        text = markup.marked("strong", text)
    if not (sums and line.opens):
        return text
    rule = [markup.link(line.rule_name, f"{manual}#{line.rule}")] if line.rule else []
    return f"{text}\n{markup.items([*map(markup.text, line.working), *rule])}"


def _writing(writing: Writing, reading: FightHistory, markup: Markup) -> str:
    voice = "The scene" if writing.kind == Writing.Kind.SCENE else reading.perspective.voice_of(writing)
    about = reading.perspective.about_of(writing)
    head = f"{markup.marked('strong', markup.text(voice))} {markup.text(about)}".strip()
    words = markup.text(writing.text) if writing.kind == Writing.Kind.ROLL else markup.prose(writing.text)
    return markup.quote(f"{head}\n\n{words}")


def transcript(reading: FightHistory, markup: Markup, manual: str, sums: bool) -> str:
    """`manual` is the full address of the ruleset's rules."""
    blocks = [
        _line(each, markup, manual, sums) if isinstance(each, Line) else _writing(each, reading, markup)
        for each in reading.passages()
    ]
    return "\n\n".join([markup.title(reading.current.encounter.title), *blocks]) + "\n"
