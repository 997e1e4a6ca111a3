"""The whole chronicle as one text, in Markdown or BBCode."""

from combat.models import Writing
from combat.services.core.interfaces import Line

from .fight_history import FightHistory
from .transcript_formats import TranscriptFormat


def _format_line(line: Line, text_format: TranscriptFormat, manual: str, sums: bool) -> str:
    text = text_format.text(line.text.strip())
    if line.tone == "heading":
        return text_format.marked("heading", text)
    if line.tone == "grave":
        text = text_format.marked("strong", text)
    if not (sums and line.opens):
        return text
    rule = [text_format.link(line.rule_name, f"{manual}#{line.rule}")] if line.rule else []
    return f"{text}\n{text_format.items([*map(text_format.text, line.working), *rule])}"


def _format_writing(writing: Writing, history: FightHistory, text_format: TranscriptFormat) -> str:
    voice = "The scene" if writing.kind == Writing.Kind.SCENE else history.perspective.display_name(writing)
    about = history.perspective.caption(writing)
    head = f"{text_format.marked('strong', text_format.text(voice))} {text_format.text(about)}".strip()
    convert = text_format.text if writing.kind == Writing.Kind.ROLL else text_format.from_markdown
    return text_format.quote(f"{head}\n\n{convert(writing.text)}")


def transcript(history: FightHistory, text_format: TranscriptFormat, manual: str, sums: bool) -> str:
    """Return the whole chronicle as text. `manual` is the full address of the ruleset's rules."""
    blocks = [
        _format_line(each, text_format, manual, sums)
        if isinstance(each, Line)
        else _format_writing(each, history, text_format)
        for each in history.passages()
    ]
    return "\n\n".join([text_format.title(history.current.encounter.title), *blocks]) + "\n"
