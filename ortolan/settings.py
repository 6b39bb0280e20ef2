"""Settings. Those meant to be changed come from the environment; docs/running.md lists them."""

from pathlib import Path

import environ

from annotation.common import limits
from ortolan import installation

env = environ.Env()

DATA_DIR = installation.data_folder()
# A wheel carries templates/ and static/ inside the package; a checkout has them beside it.
_package = Path(__file__).resolve().parent
ASSETS_DIR = _package if (_package / "templates").is_dir() else _package.parent

DEBUG = False
SECRET_KEY = env.str("ORTOLAN_SECRET_KEY", "") or installation.secret_key(DATA_DIR)
PUBLIC_URL: str
globals().update(installation.address_settings(env.str("ORTOLAN_URL", "")))
# The address whose X-Forwarded-For is believed, or * for any.
PROXY = env.str("ORTOLAN_PROXY", "")
# These apply only with an HTTPS address.
SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True
SECURE_REDIRECT_EXEMPT = ["^healthz$"]

INSTALLED_APPS = [
    "ortolan",
    "scoring",
    "annotation.exchange",
    "annotation.rating",
    "annotation.consensus",
    "annotation.jobs",
    "annotation.projects",
    "axes",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
]

MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "ortolan.serving.middleware.LogSlowRequests",
    "ortolan.serving.middleware.ReportDatabaseOutage",
    "ortolan.serving.middleware.ContentSecurityPolicy",
    # Outside the sessions, so that the answer which it keeps has their cookies.
    "ortolan.serving.repeated_forms.AnswerRepeatedForms",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "axes.middleware.AxesMiddleware",
]

ROOT_URLCONF = "ortolan.urls"
WSGI_APPLICATION = "ortolan.wsgi.application"

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS_DIR / "templates"],
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
            "builtins": ["django.templatetags.static", "django.contrib.humanize.templatetags.humanize"],
        },
    }
]

STATIC_URL = "/static/"
STATICFILES_DIRS = [ASSETS_DIR / "static"]
# No collectstatic step. Browsers revalidate, so an upgrade never meets a cached old script.
WHITENOISE_USE_FINDERS = True
WHITENOISE_MAX_AGE = 0

if env.str("DATABASE_URL", ""):
    DATABASES = {"default": env.db()}
else:
    _database_file = installation.private_file(DATA_DIR / "ortolan.sqlite3")
    DATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": _database_file}}
if DATABASES["default"]["ENGINE"].endswith("sqlite3"):
    DATABASES["default"]["OPTIONS"] = {
        "transaction_mode": "IMMEDIATE",
        "timeout": 60,
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL",
    }
else:
    DATABASES["default"].setdefault("OPTIONS", {}).setdefault("connect_timeout", 5)
DATABASES["default"].update(CONN_MAX_AGE=600, CONN_HEALTH_CHECKS=True)
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

REDIS_URL = installation.readable_address("REDIS_URL", env.str("REDIS_URL", ""))
CELERY_BROKER_URL = REDIS_URL or "memory://localhost/"
# The broker is only a doorbell, so a frozen one must never hold up a request.
CELERY_BROKER_TRANSPORT_OPTIONS: dict[str, float] = {
    "socket_timeout": 1,
    "socket_connect_timeout": 1,
    "max_retries": 0,
}
if not REDIS_URL:
    CELERY_BROKER_TRANSPORT_OPTIONS["polling_interval"] = 0.1
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_BROKER_CONNECTION_RETRY_ON_STARTUP = True
CELERY_TASK_PUBLISH_RETRY = False
CELERY_TASK_IGNORE_RESULT = True
CELERY_WORKER_PREFETCH_MULTIPLIER = 1
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False

AUTH_USER_MODEL = "projects.User"
AUTHENTICATION_BACKENDS = ["axes.backends.AxesStandaloneBackend", "django.contrib.auth.backends.ModelBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator", "OPTIONS": {"min_length": 10}},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
LOGIN_URL = "sign-in"
LOGIN_REDIRECT_URL = "home"
LOGOUT_REDIRECT_URL = "sign-in"
# By account and address together, so that one person cannot lock out a class behind one address.
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_FAILURE_LIMIT = 10
AXES_COOLOFF_TIME = 0.25
AXES_RESET_ON_SUCCESS = True
AXES_USERNAME_CALLABLE = "annotation.projects.accounts.sign_in_limits.attempted_username"
AXES_CLIENT_IP_CALLABLE = "annotation.projects.accounts.sign_in_limits.counted_address"
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_DISABLE_ACCESS_LOG = True
AXES_LOCKOUT_TEMPLATE = "errors/locked.html"
PASSWORD_RESET_TIMEOUT = 24 * 3600

SESSION_ENGINE = "ortolan.serving.sessions"
# Cookies ignore ports, so the default names would clash with any other Django site on this host.
SESSION_COOKIE_NAME = "ortolan_session"
CSRF_COOKIE_NAME = "ortolan_csrf"
SESSION_COOKIE_AGE = 30 * 24 * 3600
CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": ["'self'"],
        "object-src": ["'none'"],
        "base-uri": ["'none'"],
        "form-action": ["'self'"],
        "frame-ancestors": ["'none'"],
    }
}
MESSAGE_STORAGE = "django.contrib.messages.storage.session.SessionStorage"
# The form that hands out work has three fields per document.
DATA_UPLOAD_MAX_NUMBER_FIELDS = 100_000
# Well over an upload's limit: a client hears why it is refused only if its body has been taken in.
MAX_REQUEST_BYTES = limits.UNPACKED_BYTES

LARGEST_IMPORT_IN_A_REQUEST = 2 * limits.MEGABYTE
DATA_UPLOAD_MAX_NUMBER_FILES = 1000

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": ["annotation.projects.accounts.api_tokens.TokenOrSession"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_PARSER_CLASSES": ["rest_framework.parsers.JSONParser"],
    "DEFAULT_METADATA_CLASS": None,
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "EXCEPTION_HANDLER": "annotation.common.api.explain",
    "URL_FORMAT_OVERRIDE": None,
}
# How long a request for a computed table waits for its job.
PATIENCE_SECONDS = 45
SPECTACULAR_SETTINGS = {
    "TITLE": "Ortolan",
    "VERSION": "1",
    "OAS_VERSION": "3.1.0",
    "SCHEMA_PATH_PREFIX": r"/api/v1(/projects/\{slug\}(?!/$))?",
    "SERVE_INCLUDE_SCHEMA": False,
    "POSTPROCESSING_HOOKS": ["annotation.common.api_schema.with_exact_unions"],
}

# E-mail is optional. Without EMAIL_URL nothing offers to send any.
SENDS_EMAIL = bool(env.str("EMAIL_URL", ""))
if SENDS_EMAIL:
    globals().update(
        installation.mail_settings(
            env.str("EMAIL_URL"), env.str("EMAIL_FROM", ""), env.str("ORTOLAN_URL", "")
        )
    )
EMAIL_TIMEOUT = 10

USE_I18N = False
TIME_ZONE = "UTC"

_log_level = env.str("ORTOLAN_LOG_LEVEL", "WARNING").upper()
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "plain": {
            "()": "ortolan.serving.logs.TokenHidingFormatter",
            "fmt": "%(asctime)s %(levelname)s %(message)s",
        }
    },
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "ortolan": {"level": _log_level},
        "annotation": {"level": _log_level},
        "django": {"level": "WARNING"},
        "waitress.queue": {"level": "ERROR"},
        "axes": {"level": "ERROR"},
    },
}
