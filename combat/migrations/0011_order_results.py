from typing import Any

import django.db.models.deletion
from django.db import migrations, models


def record_results(apps: Any, schema_editor: Any) -> None:
    """Until now, an order was known by its entry in the journal, or among its desk's latest."""
    entries, desks, result = (apps.get_model("combat", name) for name in ("Entry", "SeatDesk", "OrderResult"))
    notices = {
        (seat_id, order_id): ""
        for seat_id, recent in desks.objects.values_list("seat_id", "recent")
        for order_id in recent
    }
    signed = entries.objects.filter(seat__isnull=False, command_id__contains=":")
    for seat_id, command_id, notice in signed.values_list("seat_id", "command_id", "notice"):
        notices[seat_id, command_id.partition(":")[2][:40]] = notice
    result.objects.bulk_create(
        (
            result(seat_id=seat_id, order_id=order_id, ok=True, notice=notice)
            for (seat_id, order_id), notice in notices.items()
        ),
        batch_size=500,
    )


class Migration(migrations.Migration):
    dependencies = [("accounts", "0001_initial"), ("combat", "0010_stock_bestiaries")]

    operations = [
        migrations.AddField(
            model_name="notes", name="version", field=models.CharField(blank=True, max_length=40)
        ),
        migrations.CreateModel(
            name="OrderResult",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("order_id", models.CharField(max_length=40)),
                ("digest", models.CharField(blank=True, max_length=32)),
                ("ok", models.BooleanField()),
                ("notice", models.TextField(blank=True)),
                (
                    "seat",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="accounts.seat",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("seat", "order_id"), name="one_result_per_order")
                ]
            },
        ),
        migrations.RunPython(record_results, migrations.RunPython.noop),
        migrations.RemoveField(model_name="seatdesk", name="recent"),
    ]
