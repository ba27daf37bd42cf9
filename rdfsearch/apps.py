from django.apps import AppConfig

from kxsite import signals


class RdfSearchConfig(AppConfig):
    name = "rdfsearch"
    verbose_name = "Datasets"

    def ready(self) -> None:
        from rdfsearch.services import maintenance

        signals.serving.connect(maintenance.rebuild_outdated)
        signals.demo_wanted.connect(maintenance.load_demo)
        signals.tidying.connect(maintenance.tidy)
