import os
from pathlib import Path
from urllib.parse import urlsplit

from csp.constants import NONE, SELF

from slowplay import data_folder, environment, mail_settings

# The wheel keeps templates, static files, translations and examples inside this package.
_PACKAGE = Path(__file__).resolve().parent
ASSETS = _PACKAGE if (_PACKAGE / "templates").is_dir() else _PACKAGE.parent

DATA_FOLDER = data_folder.path()
SITE_URL = environment.site_url()
REDIS_URL = environment.redis_url()
DATABASES = {"default": environment.database(os.environ.get("DATABASE_URL", ""))}
SECRET_KEY = os.environ.get("SLOWPLAY_SECRET_KEY") or data_folder.secret_key()
WEB_THREADS = environment.whole_number("SLOWPLAY_WEB_THREADS", 6)
PROXIES = os.environ.get("SLOWPLAY_PROXIES") or "127.0.0.1,::1"  # whose X-Forwarded-For and -Proto are believed
METRICS_TOKEN = os.environ.get("SLOWPLAY_METRICS_TOKEN", "")

DEBUG = os.environ.get("SLOWPLAY_DEBUG") == "1"  # set by `slowplay serve --debug`
ALLOWED_HOSTS = [
    urlsplit(SITE_URL).netloc.removesuffix(f":{urlsplit(SITE_URL).port}"),
    "localhost",
    "127.0.0.1",
    "[::1]",
    *environment.other_hosts(),
]
CSRF_TRUSTED_ORIGINS = [SITE_URL]
SECURE_SSL_REDIRECT = SITE_URL.startswith("https:")
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = LANGUAGE_COOKIE_SECURE = SECURE_SSL_REDIRECT
SECURE_SSL_HOST = urlsplit(SITE_URL).netloc
SECURE_HSTS_SECONDS = 365 * 86_400  # sent only over TLS
# HSTS for subdomains, and preloading, would bind a club's other sites: that is for its proxy to decide.
SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]
ROOT_URLCONF = "slowplay.urls"
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

INSTALLED_APPS = [
    "slowplay",
    "conduct",
    "tournaments",
    "matchmaking",
    "ratings",
    "games",
    "notifications",
    "accounts",
    "foundation",
    "accounts.admin_site.AdminConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "allauth",
    "allauth.account",
    "rest_framework",
    "drf_spectacular",
]

MIDDLEWARE = [
    "slowplay.operations.metrics.measure_requests",
    "slowplay.middleware.probe_shortcut",
    "django.middleware.security.SecurityMiddleware",
    "matchmaking.middleware.note_api_presence",
    "slowplay.middleware.api_shortcut",
    "django.middleware.gzip.GZipMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "csp.middleware.CSPMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "accounts.middleware.preferences",
    "accounts.middleware.private_pages",
    "django.contrib.messages.middleware.MessageMiddleware",
    "accounts.pages.repeated_forms.skip_repeated_forms",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "allauth.account.middleware.AccountMiddleware",
    "slowplay.middleware.page_limits",
    "slowplay.middleware.PageRefusals",
]
if DEBUG:
    MIDDLEWARE.insert(0, "slowplay.server.debugging.this_machine_only")

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.template.context_processors.i18n",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "foundation.this_site.context_processor",
                "games.context_processors.waiting_turns",
            ],
        },
    }
]

STATIC_URL = "/static/"
STATICFILES_DIRS = [ASSETS / "static"]
WHITENOISE_USE_FINDERS = True  # no collectstatic step

USE_TZ = True
TIME_ZONE = "UTC"
LANGUAGE_CODE = "en"
LANGUAGES = [("en", "English"), ("th", "ไทย"), ("vi", "Tiếng Việt")]
LOCALE_PATHS = [ASSETS / "locale"]
FORMAT_MODULE_PATH = "slowplay.date_formats"

CACHES = {
    "default": {
        "BACKEND": "foundation.http.shared_counts.CacheSharingSignInLimits",
        "OPTIONS": {"MAX_ENTRIES": 50_000},  # the default size would soon forget the attempts to sign in
    }
}

AUTH_USER_MODEL = "accounts.User"
AUTHENTICATION_BACKENDS = ["allauth.account.auth_backends.AuthenticationBackend"]
LOGIN_URL = "account_login"
LOGIN_REDIRECT_URL = "/"
SESSION_COOKIE_AGE = 90 * 86_400  # an event may last for weeks
LANGUAGE_COOKIE_AGE = 365 * 86_400
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{rule}Validator"}
    for rule in ("MinimumLength", "CommonPassword", "NumericPassword", "UserAttributeSimilarity")
]
ACCOUNT_ADAPTER = "accounts.auth.adapter.AccountAdapter"
ACCOUNT_FORMS = {
    "login": "accounts.auth.forms.SignInForm",
    "signup": "accounts.auth.forms.SignUpForm",
    "add_email": "accounts.auth.forms.AddEmailForm",
    "reset_password": "accounts.auth.forms.AskForResetForm",
    "reset_password_from_key": "accounts.auth.forms.ResetPasswordForm",
    "change_password": "accounts.auth.forms.ChangePasswordForm",
    "set_password": "accounts.auth.forms.SetPasswordForm",
}
ACCOUNT_LOGIN_METHODS = {"username", "email"}
ACCOUNT_SIGNUP_FIELDS = ["username*", "email", "password1*"]
ACCOUNT_EMAIL_VERIFICATION = "optional"
ACCOUNT_PREVENT_ENUMERATION = "strict"  # and so nobody can hold an address that they have not verified
ACCOUNT_EMAIL_UNKNOWN_ACCOUNTS = False
ACCOUNT_EMAIL_SUBJECT_PREFIX = ""
ACCOUNT_CHANGE_EMAIL = True
ACCOUNT_SESSION_REMEMBER = True
ACCOUNT_LOGIN_ON_PASSWORD_RESET = True
ACCOUNT_RATE_LIMITS = {  # with room for a club behind one address
    "login": "60/m/ip",
    "login_failed": "30/5m/ip,5/5m/key",
    "signup": "40/5m/ip",
    "reset_password": "20/5m/ip,3/5m/key",
    "manage_email": "10/5m/user",
    "export": "5/5m/user",
}

EMAIL_BACKEND = "notifications.mail.letters.OutboxBackend"
EMAIL_HOST, EMAIL_PORT, EMAIL_HOST_USER, EMAIL_HOST_PASSWORD, EMAIL_USE_TLS, EMAIL_USE_SSL = mail_settings.server()
EMAIL_TIMEOUT = 10
MAIL_TRANSPORT = f"django.core.mail.backends.{'smtp' if EMAIL_HOST else 'console'}.EmailBackend"
DEFAULT_FROM_EMAIL = SERVER_EMAIL = mail_settings.sender(SITE_URL)
# The push services of Chrome, Chromium, Firefox, Safari and Edge.
_PUSH_HOSTS = (
    "fcm.googleapis.com jmt17.google.com updates.push.services.mozilla.com *.push.apple.com *.notify.windows.com"
)
PUSH_HOSTS = (os.environ.get("SLOWPLAY_PUSH_HOSTS") or _PUSH_HOSTS).lower().replace(",", " ").split()

CHAT_SERVERS = {
    "discord": "https://discord.com",
    "slack": "https://hooks.slack.com",
    "telegram": "https://api.telegram.org",
    "line": "https://api.line.me",
}

CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [SELF],
        "base-uri": [NONE],
        "form-action": [SELF],
        "frame-ancestors": [NONE],
        "object-src": [NONE],
    }
}

MAX_JSON_BYTES = 256 * 1024
MAX_UPLOAD_BYTES = 10 * 1024 * 1024

# Each is set by SLOWPLAY_LIMIT_<NAME>, and 0 lifts it. docs/bots.md says what they count.
LIMITS = {
    name: environment.whole_number(f"SLOWPLAY_LIMIT_{name.upper()}", default)
    for name, default in {
        "empty_polls": 1200,
        "refused_moves": 300,
        "new_tables": 600,
        "advice": 60,
        "downloads": 10,
        "bad_tokens": 60,
        "reads": 3000,
        "writes": 1200,
        "pages": 1200,
        "open_boards": 200,
        "open_waits": 20,
        "open_tables": 500,
        "bots": 10,
        "tokens": 20,
    }.items()
}

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": ["accounts.auth.bearer.BearerAuthentication"],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticatedOrReadOnly"],
    "DEFAULT_THROTTLE_CLASSES": ["foundation.http.throttling.ReadsAndWrites"],
    "DEFAULT_RENDERER_CLASSES": ["foundation.http.json_api.JsonRenderer"],
    "DEFAULT_CONTENT_NEGOTIATION_CLASS": "foundation.http.json_api.AlwaysJson",
    "DEFAULT_METADATA_CLASS": None,
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "EXCEPTION_HANDLER": "slowplay.errors.api_error",
}

SPECTACULAR_SETTINGS = {
    "TITLE": "Slowplay API",
    "DESCRIPTION": "Play matches and tournaments. The site's page /bots/ is a guide, and /bots/api/ shows this schema.",
    "VERSION": "1",
    "OAS_VERSION": "3.1.0",
    "PARSER_WHITELIST": ["rest_framework.parsers.JSONParser"],
    "POSTPROCESSING_HOOKS": [],
    "SCHEMA_PATH_PREFIX": "/api/v1",
}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"text": {"()": "slowplay.operations.logs.Text"}, "json": {"()": "slowplay.operations.logs.Json"}},
    "filters": {"repeats": {"()": "slowplay.operations.logs.Repeats"}},
    "handlers": {
        "console": {
            "filters": ["repeats"],
            "class": "logging.StreamHandler",
            "formatter": environment.one_of("SLOWPLAY_LOG_FORMAT", "text", "json"),
        }
    },
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "WARNING"},
        "django.request": {"level": "ERROR"},
        "urllib3": {"level": "ERROR"},  # its warnings quote addresses, and those of chat and push are secrets
        "slowplay.requests": {
            "level": "INFO" if environment.one_of("SLOWPLAY_LOG_REQUESTS", "0", "1") == "1" else "WARNING"
        },
    },
}
