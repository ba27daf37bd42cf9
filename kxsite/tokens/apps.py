from django.apps import AppConfig


class TokensConfig(AppConfig):
    name = "kxsite.tokens"
    verbose_name = "Scripts"
