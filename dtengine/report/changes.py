"""What became of each decision in whole files, in words or as data."""

from collections import Counter
from collections.abc import Iterator, Sequence

from dtengine.comparing import Change, Outcome, Version
from dtengine.i18n import N_, _, ngettext
from dtengine.model import Table
from dtengine.report.differences import comparison_data, comparison_lines

# What is said of one decision, and how the summary counts them.
_WORDS = {
    Outcome.CHANGED: (N_("{decision}: changed"), N_("changed: {n}")),
    Outcome.ADDED: (N_("{decision}: added"), N_("added: {n}")),
    Outcome.REMOVED: (N_("{decision}: removed"), N_("removed: {n}")),
    Outcome.UNDECIDED: (N_("{decision}: not proved equal"), N_("not proved equal: {n}")),
    Outcome.UNREADABLE: (N_("{decision}: unreadable, and not compared"), N_("unreadable: {n}")),
    Outcome.EQUAL: (N_("{decision}: equal"), N_("equal: {n}")),
}


def change_lines(change: Change, labels: tuple[str, str]) -> Iterator[str]:
    """Nothing for a decision that is simply the same."""
    before, after, comparison, is_renamed = change
    has_details = bool(comparison and (not comparison.equal or comparison.assumptions))
    if change.outcome is Outcome.EQUAL and not (is_renamed or has_details):
        return
    yield _(_WORDS[change.outcome][0], decision=_label(after or before))
    if is_renamed:
        yield "  " + _("it was {decision}", decision=_label(before))
    if has_details and comparison and before and isinstance(before.table, Table):
        lines = comparison_lines(comparison, before.table, labels)
        yield from (f"  {line}".rstrip() for line in lines)
    yield ""


def _label(version: Version | None) -> str:
    assert version
    return f"{version.file}::{version.name}" if version.name else version.file


def summary_line(changes: Sequence[Change], passed_over: Sequence[str]) -> str:
    outcomes = Counter(change.outcome for change in changes)
    counts = [
        _(words, n=outcomes[each]) for each, (_one, words) in _WORDS.items() if outcomes[each]
    ]
    if passed_over:
        counts.append(_("changed files with no table: {n}", n=len(passed_over)))
    total = ngettext("{n} decision", "{n} decisions", len(changes))
    total = total if changes else _("no table has changed")
    return f"{total} ({', '.join(counts)})" if counts else total


def changes_data(changes: Sequence[Change], passed_over: Sequence[str]) -> dict[str, object]:
    outcomes = {change.outcome for change in changes} - {Outcome.EQUAL}
    is_unknown = outcomes <= {Outcome.UNDECIDED, Outcome.UNREADABLE}
    return {
        "equal": True if not outcomes else None if is_unknown else False,
        "decisions": [*map(_change_data, changes)],
        "passed_over": passed_over,
    }


def _change_data(change: Change) -> dict[str, object]:
    sides = {"a": change.before, "b": change.after}
    return {
        "status": change.outcome.value,
        **{key: side and {"file": side.file, "name": side.name} for key, side in sides.items()},
        "renamed": change.is_renamed,
        "errors": [*map(str, change.errors)],
        "comparison": change.comparison and comparison_data(change.comparison),
    }
