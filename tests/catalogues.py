"""The message catalogues. `make translations` brings them in step with the source."""

import ast
from functools import cache
from pathlib import Path

from babel.messages import Catalog
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po, write_po

from dtengine.i18n import LANGUAGES

PACKAGE = Path(__file__).parent.parent / "dtengine"
TRANSLATED = LANGUAGES[1:]
FORMS = {"_": 1, "N_": 1, "ngettext": 2}  # how many of a call's arguments are English


@cache
def messages():
    """Every message in the source. Babel's own scanner skips calls with f-strings."""
    found = set()
    for path in sorted(PACKAGE.rglob("*.py")):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Call) and getattr(node.func, "id", None) in FORMS:
                forms = node.args[: FORMS[node.func.id]]
                assert not any(isinstance(form, ast.JoinedStr) for form in forms), path
                if all(isinstance(form, ast.Constant) for form in forms):
                    message = tuple(form.value for form in forms) if forms[1:] else forms[0].value
                    found.add(message)
    return found


def path_of(language, suffix):
    return PACKAGE / "locale" / language / "LC_MESSAGES" / f"dtengine{suffix}"


def catalogue(language):
    with path_of(language, ".po").open("rb") as file:
        return read_po(file)


def main():
    template = Catalog()
    for message in sorted(messages(), key=lambda m: m if isinstance(m, str) else m[0]):
        template.add(message)
    for language in TRANSLATED:
        updated = catalogue(language)
        updated.update(template, update_creation_date=False)
        with path_of(language, ".po").open("wb") as file:
            write_po(file, updated, width=100, no_location=True, ignore_obsolete=True)
        with path_of(language, ".mo").open("wb") as file:
            write_mo(file, catalogue(language))


if __name__ == "__main__":
    main()
