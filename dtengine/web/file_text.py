"""A file's bytes as the editor's text, and back. The editor knows no line end but `\\n`."""

import codecs
import re
import unicodedata
from collections import defaultdict, deque

from dtengine.errors import DtengineError
from dtengine.files import decode
from dtengine.i18n import _
from dtengine.position import Position

_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")
_DECLARED = re.compile(rb"""<\?xml[^>]*encoding=["']([\w-]+)""")
_MARK = "\ufeff"


def editor_text(content: bytes, file: str) -> str:
    if (encoding := _encoding(content)) != "utf-8":
        try:
            content = content.decode(encoding).encode()
        except (UnicodeError, LookupError):
            message = _("this is not UTF-8 text; save the file as UTF-8")
            raise DtengineError(message, Position(file)) from None
    return decode(content, file)


def file_bytes(text: str, original: bytes, file: str) -> bytes:
    """A line that was not changed keeps its bytes. A new one ends as the file's first line does."""
    editor_text(original, file)  # which raises, if the bytes are no text
    old = original.decode(encoding := _encoding(original))
    mark = _MARK * old.startswith(_MARK)
    end = found[0] if (found := re.search(r"\r\n|\r|\n", old)) else "\n"
    kept: dict[str, deque[str]] = defaultdict(deque)
    for line in _LINE.findall(old.removeprefix(mark)):
        kept[unicodedata.normalize("NFC", re.sub(r"\r\n?", "\n", line))].append(line)
    lines = (
        kept[line].popleft() if kept[line] else re.sub(r"\r\n|\r|\n", end, line)
        for line in _LINE.findall(text)
    )
    new = mark + "".join(lines)
    # The user may have changed what an XML file declares.
    encoding = encoding if mark else _encoding(new[:200].encode(errors="replace"))
    try:
        return new.encode(encoding, "xmlcharrefreplace")
    except (UnicodeError, LookupError):
        return new.encode(errors="replace")


def _encoding(content: bytes) -> str:
    """Only XML may be in another encoding than UTF-8."""
    for encoding in ("utf-16-le", "utf-16-be"):
        if content.startswith(f"{_MARK}<".encode(encoding)):
            return encoding
    try:
        declared = _DECLARED.match(content)
        name = codecs.lookup(declared[1].decode()).name if declared else "utf-8"
    except LookupError:
        return "utf-8"
    return "utf-8" if name.startswith("utf") else name
