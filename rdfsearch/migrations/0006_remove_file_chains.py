from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("rdfsearch", "0005_files_become_versions")]

    operations = [
        migrations.RemoveField(model_name="sourcefile", name="replaced_by"),
        migrations.RemoveField(model_name="sourcefile", name="replaces_namesakes"),
        migrations.RemoveField(model_name="sourcefile", name="table_choices"),
    ]
