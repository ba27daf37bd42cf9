from django.apps import AppConfig

from kxsite import signals


class MediaRetrievalConfig(AppConfig):
    name = "mediaretrieval"
    verbose_name = "Libraries"

    def ready(self) -> None:
        from mediaretrieval import startup

        signals.serving.connect(startup.catch_up)
        signals.demo_wanted.connect(startup.load_demo)
        signals.tidying.connect(startup.tidy)
