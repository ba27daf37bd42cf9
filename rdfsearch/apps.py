from django.apps import AppConfig


class RdfSearchConfig(AppConfig):
    name = "rdfsearch"
    verbose_name = "Datasets"
