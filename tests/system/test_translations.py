import ast
import gettext
import shutil
import subprocess
from datetime import UTC, datetime

import polib
import pytest
from django.contrib import admin
from django.contrib.admin.utils import label_for_field
from django.utils import formats, translation

from tests.conftest import missing
from tests.harness.site import MANAGE, ROOT, clean_environment

SOURCES = [
    "accounts",
    "conduct",
    "foundation",
    "games",
    "matchmaking",
    "notifications",
    "ratings",
    "slowplay",
    "templates",
    "tournaments",
]


def catalogue(root, language):
    return root / "locale" / language / "LC_MESSAGES" / "django.po"


@pytest.fixture(scope="module")
def messages_in_the_source(tmp_path_factory):
    if not shutil.which("xgettext"):
        missing("GNU gettext")
    copy = tmp_path_factory.mktemp("source")
    for name in SOURCES:
        shutil.copytree(ROOT / name, copy / name, ignore=shutil.ignore_patterns("__pycache__"))
    (copy / "locale").mkdir()
    command = [*MANAGE, "makemessages", "--locale", "th", "--extension", "html,txt,py"]
    subprocess.run(command, cwd=copy, env=clean_environment(SLOWPLAY_HOME=str(copy / "home")), check=True)
    return {(entry.msgctxt, entry.msgid) for entry in polib.pofile(catalogue(copy, "th"))}


@pytest.mark.slow
@pytest.mark.parametrize("language", ["th", "vi"])
def test_every_message_is_translated(language, messages_in_the_source):
    translated = {
        (entry.msgctxt, entry.msgid) for entry in polib.pofile(catalogue(ROOT, language)).translated_entries()
    }

    assert len(messages_in_the_source) > 1000
    assert messages_in_the_source - translated == set(), "run bin/translate and fill in the catalogues"


@pytest.mark.parametrize("language", ["th", "vi"])
def test_the_placeholders_are_sound_and_the_compiled_catalogue_is_fresh(language, tmp_path):
    if not shutil.which("msgfmt"):
        missing("GNU gettext")
    source = catalogue(ROOT, language)
    subprocess.run(["msgfmt", "--check-format", "-o", tmp_path / "fresh.mo", source], check=True)

    def messages(path):
        with path.open("rb") as file:
            return {key: text for key, text in gettext.GNUTranslations(file)._catalog.items() if key}

    assert messages(source.with_suffix(".mo")) == messages(tmp_path / "fresh.mo")


@pytest.mark.slow
def test_no_message_hides_from_xgettext_in_an_f_string():
    hidden = [
        f"{path}:{call.lineno}"
        for name in SOURCES
        for path in (ROOT / name).rglob("*.py")
        for text in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(text, ast.JoinedStr)
        for call in ast.walk(text)
        if isinstance(call, ast.Call) and (ast.unparse(call.func) == "_" or "gettext" in ast.unparse(call.func))
    ]

    assert hidden == []


@pytest.mark.parametrize(
    ("language", "written"),
    [
        ("en", ["1 Jan 2027", "Fri 1 Jan", "Fri 1 Jan, 09:05\xa0UTC", "Fri 1 Jan 2027, 09:05\xa0UTC"]),
        ("th", ["1 ม.ค. 2027", "ศ. 1 ม.ค.", "ศ. 1 ม.ค., 09:05\xa0UTC", "ศ. 1 ม.ค. 2027, 09:05\xa0UTC"]),
        ("vi", ["1/1/2027", "Thứ 6, 1/1", "Thứ 6, 1/1, 09:05\xa0UTC", "Thứ 6, 1/1/2027, 09:05\xa0UTC"]),
    ],
)
def test_each_language_writes_dates_its_own_way(language, written):
    moment, names = datetime(2027, 1, 1, 9, 5, tzinfo=UTC), ["DAY", "WEEKDAY", "MOMENT", "MOMENT_WITH_YEAR"]
    with translation.override(language):
        assert [formats.date_format(moment, name) for name in names] == written


@pytest.mark.django_db
@pytest.mark.parametrize("language", ["th", "vi"])
@pytest.mark.parametrize("password", ["1234", "somchai1"])
def test_a_weak_password_is_refused_in_the_readers_language(client, language, password):
    fields = {"username": "somchai", "password1": password}

    reply = client.post("/accounts/signup/", fields, headers={"Accept-Language": language})

    errors = reply.context["form"].errors["password1"]
    assert [error for error in errors if "password" in error] == []


@pytest.mark.parametrize("model", admin.site._registry, ids=lambda model: model._meta.label)
def test_the_admins_lists_are_headed_in_the_readers_language(model):
    page = admin.site.get_model_admin(model)
    with translation.override("th"):
        columns = [label_for_field(name, model, page) for name in page.list_display if name != "id"]
        headings = [*columns, model._meta.verbose_name_plural, model._meta.app_config.verbose_name]

        assert [str(heading) for heading in headings if str(heading).isascii()] == []
