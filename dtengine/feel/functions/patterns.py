"""Functions of regular expressions.

Patterns are XPath's. Where XPath has no meaning for one, as for `\\b` or `(?i)`, it has Python's:
the engines that teams use accept those too. The `regex` package runs them, since it can time out.
"""

import re
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from typing import Any

import regex

from dtengine import limits
from dtengine.feel.budget import limit_error, require_size
from dtengine.feel.functions.signatures import define
from dtengine.feel.values import Value

_SECONDS = limits.PATTERN_MILLISECONDS.most / 1000
# A set, from which XPath may take another with `-[...]`, and Java with `&&[^...]`.
_SET = r"(?P<set>\[\^?\]?(?:\\.|\[:\w+:\]|(?!-\[|&&\[)[^\]\\])*+(?:(?:-|&&)(?&set))?\])"
_PART = rf"(?s){_SET}|\\[pP]\{{[^}}]*\}}|\\.|\{{(?P<least>\d+),?\d*\}}|."
_NAME_LETTERS = {"i": r"\p{L}_:", "c": r"\p{L}\p{M}\p{Nd}_:.\-"}  # those of XML's names


@lru_cache(maxsize=256)
def _compiled(pattern: str, flags: str) -> Any:
    if flags.strip("smixq"):
        raise ValueError(flags)
    if "q" in flags:
        pattern = regex.escape(pattern)
    elif "x" in flags:
        pattern = regex.sub(rf"(?s)(\\\S|{_SET})|[ \t\r\n]", r"\1", pattern)
    modes = flags + "".join(re.findall(r"\(\?([a-z]+)[:)]", pattern))
    parts = [*regex.finditer(_PART, pattern)]
    _require_small(parts)
    try:
        source = "".join(_translated(part[0], modes) for part in parts)
        return regex.compile("".join(f"(?{flag})" for flag in flags if flag in "smi") + source)
    except (regex.error, RecursionError):
        raise ValueError(pattern) from None


def _require_small(parts: list[Any]) -> None:
    """Compiling writes out `a{1000}` as a thousand parts, and has no time limit."""
    groups, last = [0], 0  # the size of each open group so far, and of the last part
    for part in parts:
        if part[0] == "(":
            groups.append(0)
        elif part["least"]:
            groups[-1] += last * max(int(part["least"][:9]) - 1, 0)
        else:
            last = groups.pop() if part[0] == ")" and groups[1:] else 1
            groups[-1] += last
        if groups[-1] > limits.PATTERN_SIZE.most:
            raise limit_error(limits.PATTERN_SIZE)


def _translated(part: str, modes: str) -> str:
    if part == "." and "s" not in modes:
        return r"[^\n\r]"
    if part == "$" and "m" not in modes:
        return r"\Z"
    if pair := re.fullmatch(r"(?s)(\[(?:\\.|[^\\])+?)(-|&&)(\[.*\])\]", part):
        first, second = _translated(f"{pair[1]}]", modes), _translated(pair[3], modes)
        return f"(?:(?{'!' if pair[2] == '-' else '='}{second}){first})"
    return re.sub(r"\\(?:[pP]\{[^}]*\}|\d{3}|.)", lambda found: _escape(found[0], part), part)


def _escape(escape: str, part: str) -> str:
    in_set, letter = part.startswith("["), escape[1]
    if " " in escape[2:] or (in_set and escape[1:] in "0123456789" and len(escape) == 2):
        raise ValueError(escape)
    if letters := _NAME_LETTERS.get(letter.lower()):
        return letters if in_set and letter.islower() else f"[{'^' * letter.isupper()}{letters}]"
    block = escape.replace("{Is", "{Block=")  # Java's `IsLatin` is a script, and stays
    return block if letter in "pP" and _is_known(block) else escape


def _is_known(escape: str) -> bool:
    with suppress(regex.error):
        return bool(regex.compile(escape))
    return False


def _timed(run: Callable[..., Value]) -> Callable[..., Value]:
    def run_or_refuse(*arguments: Value) -> Value:
        try:
            return run(*arguments)
        except (TimeoutError, MemoryError):
            raise limit_error(limits.PATTERN_MILLISECONDS) from None

    return run_or_refuse


@_timed
def _matches(text: str, pattern: str, flags: str | None = None) -> bool:
    return bool(_compiled(pattern, flags or "").search(text, timeout=_SECONDS))


@_timed
def find_all(text: str, pattern: str, flags: str | None = None) -> list[Any]:
    return [*_compiled(pattern, flags or "").finditer(text, timeout=_SECONDS)]


def _pieces(text: str, matches: list[Any]) -> list[str]:
    """What lies before, between and after the matches."""
    edges = [0, *(edge for match in matches for edge in match.span()), len(text)]
    return [text[start:stop] for start, stop in zip(edges[::2], edges[1::2], strict=True)]


def _split(text: str, pattern: str) -> list[str]:
    matches = find_all(text, pattern)
    return _pieces(text, [m for m in matches if m[0] or 0 < m.start() < len(text)])


def _replace(text: str, pattern: str, replacement: str, flags: str | None = None) -> str:
    r"""`$1` is a group. `\$` and `\\` are those characters."""
    matches = find_all(text, pattern, flags)
    groups = _compiled(pattern, flags or "").groups
    reference = rf"(\\.|\$(?:{'|'.join(map(str, range(groups, 9, -1))) or '(?!)'}|\d))"
    template = [replacement] if "q" in (flags or "") else re.split(reference, replacement)
    require_size(len(matches) * len(replacement) + len(template) // 2 * len(text))

    def filled(match: Any, at: int, part: str) -> str:
        if at % 2 and part[0] == "$":
            return (int(part[1:]) <= groups and match[int(part[1:])]) or ""
        return part[1:] if at % 2 else part

    first, *rest = _pieces(text, matches)
    return first + "".join(
        "".join(filled(match, *each) for each in enumerate(template)) + piece
        for match, piece in zip(matches, rest, strict=True)
    )


define("matches", "input: text, pattern: text, flags?: text -> boolean?", _matches)
define("replace", "input: text, pattern: text, replacement: text, flags?: text -> text?", _replace)
define("split", "string: text, delimiter: text -> list?", _split)
