from django.apps import AppConfig

from kxsite import signals


class RdfSearchConfig(AppConfig):
    name = "rdfsearch"
    verbose_name = "Datasets"

    def ready(self) -> None:
        from rdfsearch import startup

        signals.serving.connect(startup.rebuild_outdated)
        signals.demo_wanted.connect(startup.load_demo)
        signals.tidying.connect(startup.tidy)
