from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="FirstUpload",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("fingerprint", models.CharField(max_length=64, unique=True)),
                ("subject", models.CharField(help_text="The collection, as its jobs name it.", max_length=200)),
                ("manage_url", models.CharField(max_length=200)),
                ("form_url", models.CharField(max_length=200)),
                ("revision", models.PositiveIntegerField(null=True)),
                ("last_job", models.BigIntegerField(null=True)),
                ("failure", models.TextField(blank=True)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
            ],
        ),
    ]
