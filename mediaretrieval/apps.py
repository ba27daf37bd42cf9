from django.apps import AppConfig


class MediaRetrievalConfig(AppConfig):
    name = "mediaretrieval"
    verbose_name = "Libraries"
