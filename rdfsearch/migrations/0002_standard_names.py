from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("rdfsearch", "0001_initial")]

    operations = [
        migrations.RenameField(model_name="dataset", old_name="repertoire", new_name="model_set"),
        migrations.RenameField(model_name="dataset", old_name="meanings", new_name="embeddings"),
    ]
