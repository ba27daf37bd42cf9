from django.db import migrations, models


def shelve_datasets(apps, schema_editor):
    for dataset in apps.get_model("rdfsearch", "Dataset").objects.all():
        apps.get_model("later", "Shelf").objects.create(title=dataset.title)


class Migration(migrations.Migration):
    dependencies = [("rdfsearch", "0001_initial")]
    operations = [
        migrations.CreateModel("Shelf", [("id", models.BigAutoField(primary_key=True)), ("title", models.TextField())]),
        migrations.RunPython(shelve_datasets),
    ]
