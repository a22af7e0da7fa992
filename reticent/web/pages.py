"""From a template to a page that runs no script and loads nothing from outside."""

from functools import cache
from typing import Any

import jinja2
from aiohttp import web

from reticent.audit.explain import headline, rows_of
from reticent.audit.mark_rows import RULINGS, mark_rows
from reticent.audit.wording import lifts_ms
from reticent.events.chat import Amended
from reticent.events.evidence import TakenUpEvidence
from reticent.events.reply import ReplySent

_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; style-src 'self'; form-action 'self'; "
    "frame-ancestors 'none'",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}
_TROUBLES = {400: "That address does not make sense", 404: "There is nothing here"}


@cache
def _templates() -> jinja2.Environment:
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("reticent.web"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.globals |= {f.__name__: f for f in (headline, rows_of, lifts_ms, mark_rows)}
    templates.globals["ruling_words"] = {ruling: words[0] for ruling, words in RULINGS.items()}
    templates.filters |= {
        "number": "{:,}".format,
        "percent": "{:.1%}".format,
        "money": lambda cost: f"{cost:,.2f}" if cost >= 1 else f"{cost:.4f}" if cost else "–",
    }
    templates.tests |= {
        "an_edit": lambda event: isinstance(event, Amended),
        "a_take_up": lambda found: isinstance(found, TakenUpEvidence),
        "sent": lambda event: isinstance(event, ReplySent),
    }
    return templates


def render(template: str, status: int = 200, **values: Any) -> web.Response:
    page = _templates().get_template(template).render(values)
    body = page.encode(errors="replace")
    return web.Response(
        body=body, status=status, content_type="text/html", charset="utf-8", headers=_HEADERS
    )


def error_page(status: int, cause: str) -> web.Response:
    trouble = _TROUBLES.get(status, "The store cannot be read")
    return render("error.html", status, asked=None, trouble=trouble, cause=cause)
