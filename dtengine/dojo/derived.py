"""The files that a pack need not write, because they follow from its reference tables."""

from collections.abc import Iterable
from dataclasses import replace

from dtengine.analysis.rewrite import with_rows
from dtengine.analysis.testgen import generate_cases
from dtengine.bdd.gherkin.writer import feature_text
from dtengine.dojo.pack_check import finished_table, first_problem
from dtengine.dojo.packs import Pack, Stage, translated
from dtengine.dojo.references import given_columns, has_free_questions, table_text
from dtengine.formats.common.rows import action_text
from dtengine.i18n import _
from dtengine.model import Section, Table


def starter_table(pack: Pack, name: str) -> str:
    table = pack.reference_table(name)
    rows = table.impossible if has_free_questions(table) else ()
    starter = with_rows(replace(table, conditions=table.conditions[: given_columns(table)]), rows)
    # The group gets all the questions, unless its samples can show that some are missing.
    if not first_problem(
        pack, starter, [s for s in pack.stages_with("questions") if s.table == name]
    ):
        starter = with_rows(table, rows)
    text = _text(pack, name, starter)
    example = next(iter(table.actions()), None)
    advice = (
        _("An action looks like this:  * {action}", action=action_text(example)) if example else ""
    )
    return f"# {' '.join(advice.splitlines())}\n\n{text}"


def filled_table(pack: Pack, name: str, done: list[Stage]) -> str:
    """With the rows that these stages need, and no more."""
    table = finished_table(pack, name)
    stages = [stage for stage in done if stage.table == name]
    if len(stages) < sum(stage.table == name for stage in pack.stages):
        kept = table.impossible if has_free_questions(table) else ()
        spare = [row for row in table.rows if row not in kept]
        # With `equal`, trying each rule in turn would be slow, and would keep nearly all.
        is_equal = any("equal" in stage.until for stage in stages)
        singles = ([row] for row in reversed(spare) if not (is_equal and row.action))
        rows = table.rows
        for dropped in (spare, *singles):
            fewer = tuple(row for row in rows if row not in dropped)
            if fewer != rows and not first_problem(pack, with_rows(table, fewer), stages):
                rows = fewer
        table = with_rows(table, rows)
    return _text(pack, name, table)


def _text(pack: Pack, name: str, table: Table) -> str:
    sections = [Section.IMPOSSIBLE for s in pack.stages_with("impossible") if s.table == name]
    sections += [row.section for row in pack.reference_table(name).missing if row.action]
    return table_text(table, pack.language, sections)


def feature(pack: Pack, name: str) -> str:
    """It has no case that the table refuses, since the group's rows for those come later."""
    suite = generate_cases(replace(pack.reference_table(name), name=pack.title))
    cases = [case for case in suite.cases if not case.verdict.fault]
    return feature_text(replace(suite, cases=cases), None, pack.language, name)


def statement(pack: Pack) -> str:
    """For the facilitator to fill in."""
    table = pack.reference_table(pack.tables[0])
    names = table.grid.numbers if table.grid else table.inputs
    lines = [
        f"# {pack.title}",
        "",
        _("(Write the story and its rules here, in your own words.)"),
        "",
    ]
    if table.grid:
        return "\n".join([*lines, _("The states: {names}.", names=_listed(names)), ""])
    given, wanted = _listed(table.inputs), _listed(table.outputs)
    return "\n".join(
        [*lines, _("Given {inputs}, decide {outputs}.", inputs=given, outputs=wanted), ""]
    )


def instructions(pack: Pack) -> str:
    """They follow each statement that has none of its own."""
    text = _(
        "Run `dtengine dojo` in this folder, beside your editor. On each save it shows the next"
        " thing to fix.\nPress `h` for a hint, and again for the answer. First write the table in"
        " {table}, then the code.",
        table=pack.tables[0],
    )
    return f"\n## {_('How to work')}\n\n{text}\n"


def guide(pack: Pack) -> str:
    advice = _(
        "Make the folder with `dtengine new`, and put an editor beside `dtengine dojo DIR --people"
        " A,B,C` on the\nprojector. Read README.md aloud. Give a stuck pair one full turn before"
        " `h`, and keep ten minutes for\nthe retrospective in dojo-log.md."
    )
    rows = [(_("Stage"), _("Task"), _("Hint")), ("---",) * 3]
    rows += [(s.text("title"), s.text("task"), s.text("hint")) for s in pack.stages]
    stages = (
        "| {} |".format(" | ".join(" ".join(c.replace("|", "\\|").split()) for c in r))
        for r in rows
    )
    blocks = [
        "# " + _("Facilitator's guide: {title}", title=pack.title),
        translated(pack.lessons or {}),
        advice,
        "\n".join(stages),
        *(
            f"## {name}\n\n````\n{_text(pack, name, finished_table(pack, name))}````"
            for name in pack.tables
        ),
    ]
    return "\n\n".join(filter(None, blocks)) + "\n"


def _listed(names: Iterable[str]) -> str:
    return ", ".join(f"`{name}`" for name in names)
