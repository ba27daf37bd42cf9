from django.apps import AppConfig


class SiteConfig(AppConfig):
    name = "kxsite"
    verbose_name = "This site"
