import pytest
from django.db import DatabaseError, IntegrityError, connection, transaction

from combat.models import Blob
from combat.models.statements import at_once, delete, insert, rows, unsaved, update
from combat.models.writing import Writing


def post(game, text, **fields):
    encounter = game.table.current.encounter
    return unsaved(
        Writing, encounter_id=encounter.pk, kind="post", voice="GM", by_gm=True, text=text, **fields
    )


def texts():
    return [text for (text,) in rows("SELECT text FROM combat_writing WHERE kind = ? ORDER BY id", "post")]


@pytest.mark.parametrize(
    "text", ["", "'); DROP TABLE combat_writing; --", "? $1 %s \\ é 🎲", "x" * 3_000_000], ids=len
)
def test_text_comes_back_as_it_went(game, text):
    made = insert(post(game, text))
    assert Writing.objects.get(pk=made.pk).text == text
    assert texts() == [text]


@pytest.mark.django_db
def test_every_byte_comes_back_as_it_went():
    data = bytes(range(256))
    Blob.objects.create(digest="d", data=b"")
    rows("UPDATE combat_blob SET data = ? WHERE digest = ?", data, "d")
    assert bytes(rows("SELECT data FROM combat_blob WHERE digest = ?", "d")[0][0]) == data


def test_writes_that_are_held_back_run_in_their_order(game):
    first = insert(post(game, "first"))
    with at_once():
        first.text = "changed"
        update(first, ("text",))
        second, third = insert(post(game, "second", key="gone")), insert(post(game, "third"))
        delete(Writing, "key", "gone")
        assert texts() == ["first"]
    assert texts() == ["changed", "third"]
    assert first.pk < second.pk < third.pk


@pytest.mark.django_db(transaction=True)
def test_an_error_amid_a_batch_takes_all_of_it_back_and_leaves_the_connection_in_step(game):
    clashing = [post(game, "before", key="same"), post(game, "twice", key="same"), post(game, "after")]
    with pytest.raises(IntegrityError), transaction.atomic(), at_once():
        list(map(insert, clashing))
    insert(post(game, "later"))
    assert texts() == ["later"]


@pytest.mark.django_db(transaction=True)
def test_a_transaction_that_begins_with_a_batch_can_be_rolled_back(game):
    made = post(game, "never")
    with transaction.atomic():
        insert(made)
        assert texts() == ["never"]
        transaction.set_rollback(True)
    assert texts() == []


@pytest.mark.django_db(transaction=True)
def test_a_statement_that_the_database_rejects_is_its_error_each_time():
    for _ in range(2):
        with pytest.raises(DatabaseError, match="no_such_table"):
            rows("SELECT * FROM no_such_table")
    assert texts() == []


@pytest.mark.django_db(transaction=True)
def test_statements_are_prepared_again_on_a_new_connection(game):
    insert(post(game, "before"))
    connection.close()
    insert(post(game, "after"))
    assert texts() == ["before", "after"]
