"""Django's settings. What an operator may change comes from the environment: see docs/reference/commands.md."""

import gc
from importlib.metadata import distribution
from pathlib import Path

from kxsite import environment

# At the usual 700, Python keeps looking for garbage among what it has just loaded, for a tenth of an import's time.
# It is set here because commands, workers and their pool children all read this file.
gc.set_threshold(50_000)

DATA_DIR: Path = environment.data_dir()
REDIS_URL = environment.redis_url()
RATE_LIMIT = environment.rate_limit()
PRETRAINED = environment.pretrained()
FETCH_NETWORKS = environment.fetch_networks()
SECRET_KEY = environment.secret_key(DATA_DIR)
DEBUG = False

_public = environment.public_url()
PUBLIC_URL = f"{_public.scheme}://{_public.netloc.lower()}" if _public else None
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]"]
if _public and _public.hostname:
    ALLOWED_HOSTS.append(f"[{_public.hostname}]" if ":" in _public.hostname else _public.hostname)
CSRF_TRUSTED_ORIGINS = [PUBLIC_URL] if PUBLIC_URL else []
_is_https = _public is not None and _public.scheme == "https"
# The server then takes every request for an https one, so the redirect cannot loop behind a proxy.
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = _is_https
SECURE_HSTS_SECONDS = 180 * 24 * 3600 if _is_https else 0
# These ask for HSTS on every subdomain and in browsers' built-in lists, which would bind sites that are not KX.
SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]
# Cookies ignore ports, so the stock name would clash with every other Django site on localhost.
SESSION_COOKIE_NAME = "kx_session"

DATABASES = {"default": environment.database(DATA_DIR) | {"CONN_MAX_AGE": None}}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
CACHES = {
    "default": (
        {
            "BACKEND": "kxsite.cache.ForgivingRedisCache",
            "LOCATION": REDIS_URL,
            "KEY_PREFIX": "kx",
            "OPTIONS": {"socket_connect_timeout": 0.5, "socket_timeout": 0.5},
        }
        if REDIS_URL
        else {"BACKEND": "django.core.cache.backends.locmem.LocMemCache", "OPTIONS": {"MAX_ENTRIES": 20_000}}
    )
}
RATELIMIT_FAIL_OPEN = True  # for the one request whose count is lost as Redis goes

INSTALLED_APPS = [
    "kxsite",
    "kxsite.jobs",
    "kxsite.tokens",
    "rdfsearch",
    "mediaretrieval",
    "kxsite.collections.apps.AdminConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.sitemaps",
    "django.contrib.staticfiles",
    "corsheaders",
    "django_htmx",
]
MIDDLEWARE = [
    "kxsite.errors.explain_failures",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "corsheaders.middleware.CorsMiddleware",
    "kxsite.publishing.embedding.embedded_pages",
    "kxsite.middleware.content_security_policy",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "kxsite.tokens.middleware.bearer_tokens",
    "kxsite.middleware.limit_visitors",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "kxsite.access.AccessMiddleware",
]
ROOT_URLCONF = "kxsite.urls"

# Other sites' scripts call the API as visitors: a browser lets them neither use cookies nor send a token.
CORS_URLS_REGEX = r"^/api/"
CORS_ALLOW_ALL_ORIGINS = True
CORS_ALLOW_METHODS = ["GET", "POST"]
CORS_ALLOW_HEADERS = ["content-type"]
CORS_EXPOSE_HEADERS = ["retry-after"]

# The wheel carries templates/ and static/ inside this package; a checkout has them beside it.
_package = Path(__file__).resolve().parent
_assets = _package if (_package / "templates").is_dir() else _package.parent
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [_assets / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "kxsite.publishing.profile.context",
            ],
            "builtins": ["kxsite.collections.tags", "kxsite.publishing.tags"],
        },
    }
]
STATIC_URL = "/static/"
# As an installed app, ninja would be imported by every command, and take a quarter of its start.
STATICFILES_DIRS = [_assets / "static", Path(str(distribution("django-ninja").locate_file("ninja/static")))]
WHITENOISE_USE_FINDERS = True

AUTHENTICATION_BACKENDS = ["kxsite.auth.CuratorBackend"]
LOGIN_URL = "login"
LOGIN_REDIRECT_URL = LOGOUT_REDIRECT_URL = "home"
PASSWORD_RESET_TIMEOUT = 7 * 24 * 3600  # of an editor's invitation
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]

# docs/reference/limits.md lists these.
MAX_UPLOAD_BYTES = 2 * 1024**3
MAX_VISITOR_UPLOAD_BYTES = 32 * 1024**2
MAX_ALL_VISITORS_UPLOAD_BYTES = 256 * 1024**2  # at one moment
MAX_VISITOR_TEXT_BYTES = 1024**2
MAX_VISITOR_QUERY_BYTES = 64 * 1024
# The upload page sends each file's path, description and tags in one field.
DATA_UPLOAD_MAX_MEMORY_SIZE = 32 * 1024**2
DATA_UPLOAD_MAX_NUMBER_FILES = 20_000
# A file input's empty parts and a list of ticked rows both count as fields.
DATA_UPLOAD_MAX_NUMBER_FIELDS = 25_000
FILE_UPLOAD_HANDLERS = ["kxsite.uploads.SpoolingUploadHandler"]

TIME_ZONE = "UTC"
USE_I18N = False

# Everything goes to standard error, as commands such as export_rdf own standard output.
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "plain": {
            "class": "kxsite.text.LogFormatter",
            "format": "{asctime} {levelname} {name}: {message}",
            "style": "{",
        }
    },
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "WARNING"},
        "django.request": {"level": "ERROR"},
        "uvicorn": {"level": "ERROR"},  # it warns of each malformed request
    },
}
