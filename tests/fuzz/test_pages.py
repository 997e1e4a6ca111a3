"""No link or form of the site gives a server error, whatever is put in it."""

from copy import deepcopy
from urllib.parse import parse_qsl, quote, urljoin, urlsplit

import pytest
from django.test import Client
from django.urls import resolve
from hypothesis import note

from tests.support.fuzzing import random_examples, rolled_back

from .mutations import TEXTS
from .pages import Page, answered, encoded, post, spoiled_fields

# These make the server reach out, start a process, or end the visit. Each has its own tests.
_LEFT_ALONE = ("/notices/", "/test/", "/sign-out/", "/admin/", "/static/", "/docs/", "/dashboard/")


def _within(link):
    return link.startswith("/") and not any(each in link for each in _LEFT_ALONE)


def _route(link):
    address = urlsplit(link)
    return resolve(address.path).route, *(name for name, _ in parse_qsl(address.query))


@pytest.fixture
def site(fight, prepared):
    """One page of each route that the GM can reach, or a stranger."""
    pages = {}
    invitation = f"/join/{fight.campaign.invitation}/"
    query = f"{fight.url}earlier?before=2030-01-01T00:00:00Z&entry=x"
    waiting = [(fight.gm.client, each) for each in ("/", fight.url, query, f"{fight.url}poll?mark=x")]
    waiting += [(Client(), each) for each in (invitation, "/sign-in/?next=/", "/sign-up/")]
    for client, link in waiting:
        if _route(link) not in pages:
            response = answered(client.get(link))
            page = Page(response.text if "html" in response["Content-Type"] else "")
            pages[_route(link)] = (
                client,
                link,
                [each for each in page.forms[1:] if each.buttons and link != fight.url],
            )
            links = (urljoin(link, each) for each in page.links if not each.startswith("#"))
            waiting += [(client, each) for each in links if _within(each)]
    return list(pages.values())


def _spoiled_link(chance, link):
    address = urlsplit(link)
    if address.query:
        return f"{address.path}?{encoded(spoiled_fields(chance, dict(parse_qsl(address.query))))}"
    parts = address.path.split("/")
    parts[chance.randrange(1, len(parts))] = quote(chance.choice(TEXTS), errors="surrogatepass")
    return "/" + "/".join(parts).lstrip("/")


@random_examples(30)
def test_any_link_or_form_is_answered(fight, site, chance):
    with rolled_back(chance):
        by_form = chance.random() < 0.7
        visitor, link, forms = chance.choice([each for each in site if each[2] or not by_form])
        client = Client()
        client.cookies = deepcopy(visitor.cookies)
        if not by_form:
            note(link := _spoiled_link(chance, link))
            answered(client.get(link))
            return
        form = chance.choice(forms)
        fields = form.filled(chance) | chance.choice(form.buttons)
        fields.pop("csrfmiddlewaretoken", None)
        fields, action = spoiled_fields(chance, fields), urljoin(link, form.action)
        note(f"{action}: {fields!a:.1000}")
        if form.method == "get":
            answered(client.get(f"{urlsplit(action).path}?{encoded(fields)}"))
        elif _within(action) and post(client, action, fields).status_code == 302:
            answered(client.get(link))
            answered(client.get(fight.url))
