from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("rdfsearch", "0002_standard_names")]

    operations = [
        migrations.AddField(
            model_name="dataset", name="health", field=models.CharField(blank=True, editable=False, max_length=40)
        ),
    ]
