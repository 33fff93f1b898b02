import io
import re
import string

import pytest
from babel.messages.mofile import write_mo

from dtengine.i18n import locale_language
from tests.catalogues import TRANSLATED, catalogue, messages, path_of


def forms(text):
    return [text] if isinstance(text, str) else list(text)


def placeholders(text):
    return {name for _text, name, *_format in string.Formatter().parse(text) if name is not None}


@pytest.mark.parametrize("language", TRANSLATED)
def test_every_message_is_translated_and_no_other(language):
    done = {m.id for m in catalogue(language) if m.id and all(forms(m.string)) and not m.fuzzy}
    assert done ^ messages() == set(), "run `make translations`, and fill in the .po"


@pytest.mark.parametrize("language", TRANSLATED)
def test_translations_keep_their_values_and_flags(language):
    for message in (message for message in catalogue(language) if message.id):
        english = forms(message.id)[-1]
        *fewer, most = forms(message.string)
        assert placeholders(most) == placeholders(english), most
        assert all(placeholders(form) <= placeholders(english) | {"n"} for form in fewer), most
        assert set(re.findall(r"--[a-z-]+", most)) == set(re.findall(r"--[a-z-]+", english)), most


@pytest.mark.parametrize("language", TRANSLATED)
def test_the_compiled_catalogue_is_up_to_date(language):
    write_mo(compiled := io.BytesIO(), catalogue(language))
    stored = path_of(language, ".mo")
    assert stored.read_bytes() == compiled.getvalue(), "run `make translations`"


@pytest.mark.parametrize(
    ("variables", "language"),
    [
        ({"LANG": "pt_BR.UTF-8"}, "pt"),
        ({"LANG": "pt_BR.UTF-8", "LC_ALL": "C"}, "en"),
        ({"LANG": "de_DE.UTF-8", "LANGUAGE": "de:es"}, "es"),
        ({}, "en"),
    ],
)
def test_the_locale_gives_the_language(monkeypatch, variables, language):
    for name in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"):
        monkeypatch.setenv(name, variables.get(name, ""))
    assert locale_language() == language


@pytest.mark.parametrize(
    ("language", "words"), [("pt", "nenhuma regra decide"), ("es", "ninguna regla decide")]
)
def test_findings_are_translated_but_not_their_codes(cli, language, words):
    assert f"[gap]: {words}" in cli("check", "dojo28::1", "--lang", language).stdout
