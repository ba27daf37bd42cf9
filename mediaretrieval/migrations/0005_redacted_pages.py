from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("mediaretrieval", "0004_remove_private_tags"),
    ]

    operations = [
        migrations.AddField(
            model_name="item",
            name="redacted_in",
            field=models.PositiveIntegerField(
                editable=False,
                help_text="The library's revision in which this page last lost some of its text.",
                null=True,
            ),
        ),
    ]
