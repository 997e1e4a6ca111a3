"""What a page receives, by socket or by HTTP: a line of JSON, then partials for htmx to swap in."""

import json
import time
from typing import Any

from combat.screens.view import PageState

from .commands import Receipt


def frame(shown: PageState, html: str, receipt: Receipt | None = None) -> str:
    head: dict[str, Any] = {"mark": shown.mark, "now": round(time.time())}
    if receipt:
        head |= {"id": receipt.id, "ok": receipt.ok, "notice": receipt.notice}
        if receipt.resend:
            head["resend"] = True
    return f"{json.dumps(head)}\n{html}"
