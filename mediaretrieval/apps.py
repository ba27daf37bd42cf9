from django.apps import AppConfig

from kxsite import signals


class MediaRetrievalConfig(AppConfig):
    name = "mediaretrieval"
    verbose_name = "Libraries"

    def ready(self) -> None:
        from mediaretrieval.services import maintenance

        signals.serving.connect(maintenance.catch_up)
        signals.demo_wanted.connect(maintenance.load_demo)
        signals.tidying.connect(maintenance.tidy)
