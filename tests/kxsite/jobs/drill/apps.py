from django.apps import AppConfig


class DrillConfig(AppConfig):
    name = "drill"

    def ready(self):
        from kxsite.jobs import supervisor

        supervisor.LINGER_SECONDS = 1
