"""Django settings. Everything a user may set is an environment variable: see docs/settings.md."""

import os
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from django.core.exceptions import ImproperlyConfigured
from django.utils.functional import SimpleLazyObject

from xmlsearch import limits


def _number(name: str, default: int, least: int = 1) -> int:
    text = os.environ.get(name) or str(default)
    if not text.isdecimal() or int(text) < least:
        raise ImproperlyConfigured(f"{name} must be a whole number from {least} up, not {text!r}.")
    return int(text)


_CORES = os.process_cpu_count() or 1

DATA_FOLDER = Path(os.environ.get("XMLSEARCH_DATA") or "xmlsearch-data").expanduser().resolve()
PUBLIC_URL = os.environ.get("XMLSEARCH_URL", "")
REDIS_URL = os.environ.get("REDIS_URL", "")
BUILD_PROCESSES = _number("XMLSEARCH_BUILD_PROCESSES", min(_CORES, 8))
WEB_PROCESSES = _number("XMLSEARCH_WEB_PROCESSES", min(_CORES, 4))
ACCESS_LOG = bool(_number("XMLSEARCH_ACCESS_LOG", 0, least=0))
GRACE_SECONDS = _number("XMLSEARCH_GRACE_SECONDS", 120, least=0)

# A wheel holds templates/ and static/ inside the package; a checkout holds them beside it.
_PACKAGE = Path(__file__).parent
_ASSETS = _PACKAGE if (_PACKAGE / "templates").is_dir() else _PACKAGE.parent

CORE_APPS = [
    "xmlsearch",
    "xmlsearch.neighborhoods",
    "django.contrib.auth",
    "django.contrib.contenttypes",
]
INSTALLED_APPS = [
    *CORE_APPS,
    "conceptemy",
    "sloc",
    "xmlsearch.admin.apps.AdminConfig",
    "xmlsearch.tokens",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.humanize",
]
MIDDLEWARE = [
    "xmlsearch.operations.health.answer_health_checks",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "xmlsearch.web.headers.add_security_headers",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "xmlsearch.tokens.middleware.accept_tokens",
    "xmlsearch.operations.bodies.limit_request_bodies",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "xmlsearch.web.errors.AnswerRefusals",
]
ROOT_URLCONF = "xmlsearch.urls"
TEMPLATES = [
    # The readers' pages are in Jinja, which renders a page of hits several times sooner.
    {
        "BACKEND": "django.template.backends.jinja2.Jinja2",
        "DIRS": [_ASSETS / "templates" / "site"],
        "OPTIONS": {"environment": "xmlsearch.web.templating.environment"},
    },
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [_ASSETS / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ]
        },
    },
]
# The default sets up a cookie signer for every request, though only the admin has messages.
MESSAGE_STORAGE = "django.contrib.messages.storage.session.SessionStorage"
LOGIN_URL = "login"
USE_I18N = False
TIME_ZONE = "UTC"

DATABASES: dict[str, Any] = {
    "default": {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": DATA_FOLDER / "xmlsearch.sqlite3",
        "CONN_MAX_AGE": None,
        "OPTIONS": {
            "transaction_mode": "IMMEDIATE",
            "timeout": 120,
            "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL",
        },
    }
}
if os.environ.get("DATABASE_URL"):
    import dj_database_url

    if urlsplit(os.environ["DATABASE_URL"]).scheme not in ("postgres", "postgresql"):
        raise ImproperlyConfigured("DATABASE_URL must start with postgresql://, or be unset.")
    DATABASES["default"] = dj_database_url.config(conn_max_age=None, conn_health_checks=True)

DEBUG = False
# Read on first use, because the first command to run creates the file.
SECRET_KEY = os.environ.get("XMLSEARCH_SECRET_KEY") or SimpleLazyObject(
    (DATA_FOLDER / "secret_key").read_text
)
AUTHENTICATION_BACKENDS = ["xmlsearch.operations.logins.LimitedBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]

_url = urlsplit(PUBLIC_URL)
_prefix = _url.path.rstrip("/")
ALLOWED_HOSTS = [".localhost", "127.0.0.1", "[::1]", *filter(None, [_url.hostname])]
CSRF_TRUSTED_ORIGINS = [f"{_url.scheme}://{_url.netloc}"] if _url.hostname else []
FORCE_SCRIPT_NAME = _prefix or None
SESSION_COOKIE_NAME = "xmlsearch_session"
CSRF_COOKIE_PATH = SESSION_COOKIE_PATH = f"{_prefix}/"
if _url.scheme == "https":
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_HSTS_SECONDS = 30 * 24 * 3600
# These two would bind every subdomain of the host to HTTPS, which is for its owner to decide.
SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]

STATIC_URL = f"{_prefix}/static/"
STATICFILES_DIRS = [_ASSETS / "static"]
WHITENOISE_USE_FINDERS = True

DATA_UPLOAD_MAX_NUMBER_FILES = limits.UPLOAD_FILES
DATA_UPLOAD_MAX_NUMBER_FIELDS = limits.UPLOAD_FILES + 1000

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "line": {"format": "%(asctime)s %(levelname)s %(name)s[%(process)d] %(message)s"}
    },
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "line"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "WARNING"},
        "xmlsearch": {"level": os.environ.get("XMLSEARCH_LOG_LEVEL", "INFO").upper()},
    },
}
