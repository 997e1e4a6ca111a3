"""The Jinja2 environment of everything in `templates/`."""

import re
from functools import lru_cache
from typing import Any

import segno
from django.urls import reverse
from jinja2 import Environment, StrictUndefined, nodes
from jinja2.compiler import CodeGenerator, Frame
from jinja2.runtime import Context
from markupsafe import Markup, escape

from combat.services.core.storage import digest
from config.middleware.static_files import static

from .nesting import slot
from .parts import op, piece


@lru_cache(4096)
def url(name: str, *args: object) -> str:
    return reverse(name, args=args)


def qr(text: str) -> Markup:
    """An inline SVG that CSS sizes by its class, `qr`. Black on white in any theme, for the camera's sake."""
    code = segno.make_qr(text, error="m")
    svg = code.svg_inline(dark="#000", light="#fff", omitsize=True, svgclass="qr", lineclass=None)
    return Markup(svg.replace("<svg ", '<svg role="img" aria-label="QR code" ', 1))


@lru_cache(256)
def _symbol(sprite: str, name: str) -> Markup:
    return Markup('<svg class="icon" aria-hidden="true"><use href="{}#{}"/></svg>').format(sprite, name)


def icon(name: str) -> Markup:
    """One of `static/vendor/icons.svg`. It is decoration, so the words beside it must say the same."""
    return _symbol(static("vendor/icons.svg"), name)


_needs_escaping = re.compile("[&<>'\"]").search


def _as_html(value: object) -> str:
    """What `escape` gives, without the cost of marking it, where it is only to be joined to the page."""
    if type(value) is str:
        return escape(value) if _needs_escaping(value) else value
    return value if type(value) is Markup else str(value) if type(value) is int else escape(value)


class _Compiler(CodeGenerator):
    def visit_Template(self, node: nodes.Template, frame: Frame | None = None) -> None:
        super().visit_Template(node, frame)
        self.writeline("escape = environment.as_html")


class _Context(Context):
    def call(
        self,
        function: Any,
        /,
        *arguments: Any,
        _loop_vars: object = None,
        _block_vars: object = None,
        **named: Any,
    ) -> Any:
        """No function of ours takes `pass_context`, and looking for it costs more than most of them."""
        return function(*arguments, **named)


class _Environment(Environment):
    code_generator_class, context_class, as_html = _Compiler, _Context, staticmethod(_as_html)


def environment(**options: Any) -> Environment:
    options.update(autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    jinja = _Environment(**options)
    jinja.globals.update(
        url=url, static=static, qr=qr, icon=icon, op=op, slot=slot, piece=piece, digest=digest
    )
    return jinja
