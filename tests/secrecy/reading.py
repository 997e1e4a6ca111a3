"""What a seat can read of the latest fight, as text."""

import re

from tests.support.tables import text_of


def of_fight(seat_client, path=""):
    game = seat_client.game
    page = seat_client.client.get(f"{game.url}fights/{game.table.current.encounter.key}/{path}")
    assert page.status_code == 200
    return page.text if path.startswith("export") else text_of(page.text)


def relived(seat_client):
    count = int(re.search(r"from 1 to (\d+)", of_fight(seat_client, "relive/?step=0"))[1])
    return [of_fight(seat_client, f"relive/?step={step}") for step in range(1, count + 1)]


def everything_sent(seat_client):
    pages = (of_fight(seat_client, path) for path in ("", "print/?sums=1", "export?sums=1"))
    return " ".join([seat_client.text, *pages, *relived(seat_client)])
