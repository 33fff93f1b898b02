"""What `complete` and `simplify` write into CSV and Markdown. ` / ` separates lines."""

import shlex

import pytest

from dtengine import load
from dtengine.errors import TableError
from dtengine.model import Section

# name: (command, the file, the file afterwards). A `+` stands for the file as it was.
CSV = {
    "decimal commas": (
        "complete --otherwise -0.5",
        "sep=; / peso;* preço / <= 1,5;2,5 / > 2,5;3",
        "+ / missing rules; / (1,5..2,5];-0,5",
    ),
    "own words, and the next label": (
        "complete",
        'Rule,zone,member,* fee / R08,A+,Sim,1 / R09,"St. Louis",Sim,2',
        "+ / missing rules,,, / R10,-,Não,?",
    ),
    "bare words": (
        "complete",
        "zone,w,* fee / -,<2,4 / A+,<1,4 / St. Louis,<1,4 / local,>=2,5",
        '+ / missing rules,, / "A+, St. Louis",>=2,?',
    ),
    "every cell in quotes": (
        "complete",
        '"n","* y" / "<2","1"',
        '+ / "missing rules","" / ">= 2","?"',
    ),
    "a formula stays text": (
        "complete --otherwise '-n'",
        "n,* y / <2,1",
        "+ / missing rules, / >= 2,'-n",
    ),
    "labels, notes and spelling": (
        "simplify",
        '#,n,b,* y,note / 1, "<2",Y,1.0,a / 2,<2,N,1,b / 3,>=2,Y,2,"two\nlines"',
        '#,n,b,* y,note / 1, "<2",-,1.0,a; b / 3,>=2,Y,2,"two\nlines"',
    ),
    "labels that must count": (
        "simplify",
        "U,n,b,* y / 1,<2,Y,1 / 2,<2,N,1 / 3,>=2,Y,2",
        "U,n,b,* y / 1,<2,-,1 / 2,>=2,Y,2",
    ),
    "a column under a band": (
        "simplify",
        "Rates,,, / Conditions,,,Actions / a,b,c,y / Y,Y,Y,1 / N,Y,Y,1 / a,b,c,y / -,N,-,2",
        "Rates,,, / Conditions,,Actions / b,c,y / Y,Y,1 / b,c,y / N,-,2",
    ),
    "a list that no cell names": (
        "simplify",
        "zone,w,* y / local,<2,4 / far,<2,4 / zone,w,* y / far,>=2,5",
        '"zone: [local, far]",w,* y / -,<2,4 / "zone: [local, far]",w,* y / far,>=2,5',
    ),
    "a null that no cell names": (
        "simplify",
        "n,b,* y / null,Y,1 / <2,Y,1 / >=2,Y,1 / <2,N,2",
        '"n: number, null",b,* y / -,Y,1 / <2,N,2',
    ),
    "otherwise is set": ("simplify --otherwise 3", "n,* y / <2,1", "+ / otherwise,3"),
    "otherwise is changed": (
        "simplify --otherwise 3",
        "otherwise:,0 / n,* y / <2,1",
        "otherwise:,y = 3 / n,* y / <2,1",
    ),
    "an else row is changed": (
        "simplify --otherwise 3",
        "n,* y / <2,1 / Else,0",
        "n,* y / <2,1 / Else,3",
    ),
    "an else row hands on its note": (
        "complete",
        "A?,go,stop,note / Y,,X, / else,X,,ask Ann",
        "A?,go,stop,note / Y,,X, / missing rules,,, / N,X,,ask Ann",
    ),
    "an else row with no marks": (
        "complete",
        "A?,go,stop / Y,X,X / else,,",
        "A?,go,stop / Y,X,X / N,,",
    ),
    "an else column": (
        "complete",
        "Conditions,1,Else / A?,Y, / Actions,1,Else / go,X, / stop,,X",
        "Conditions,1,2 / A?,Y,N / Actions,1,2 / go,X, / stop,,X",
    ),
    "open rules as columns": (
        "complete",
        "input n: 0..9 / ,R1,R2 / n < 3,Y,N / n > 6,N,Y / go,X, / stop,,X",
        "input n: 0..9 / ,R1,R2,R3,R4 / n < 3,Y,N,Y,N / n > 6,N,Y,Y,N / go,X,,?!,? / stop,,X,?!,?",
    ),
    "beside an open rule": (
        "complete",
        "n,* y / <2,? / >5,1",
        "n,* y / <2,? / [2..5],? / >5,1",
    ),
    "a rule that moves to another section": (
        "simplify",
        "#,n,* y / 1,<2,1 / missing rules / 2,>5,2",
        "#,n,* y / 1,<2,1 / 2,>5,2",
    ),
}
MARKDOWN = {
    "aligned, in a quote": (
        "complete",
        "> | weight (in kg) | * fee | / > |:--------------:|------:|"
        " / > |    **< 2**     |    10 |",
        "+ / > | missing rules  |       | / > |      >= 2      |     ? |",
    ),
    "no outer pipes": (
        "complete",
        "Conditions | R1 / ---|--- / A? | Y / * go | a \\| b",
        "Conditions | R1 | R2 / ---|---|--- / A? | Y | N / * go | a \\| b | ?",
    ),
    "a setting and a column": (
        "simplify --otherwise 5",
        "* otherwise: 0 /  / |n|b|* y| / |-|:-:|--:| / |< 2|Y|`10`| / |< 2|N|10|",
        "* otherwise: y = 5 /  / |n|* y| / |-|--:| / |< 2|`10`|",
    ),
    "markup stays text": (
        "complete --otherwise '\"<b>|\"'",
        '|n|* y| / |-|-| / |< 2|"a"|',
        '+ / |missing rules|| / |>= 2|"\\<b>\\|"|',
    ),
    "no rule yet": (
        "complete",
        "|A?|* y: number| / |-|-|",
        "+ / |missing rules|           | / |- |?          |",
    ),
}
CASES = {f"{name}.csv": case for name, case in CSV.items()}
CASES |= {f"{name}.md": case for name, case in MARKDOWN.items()}


@pytest.mark.parametrize("name", CASES)
def test_what_is_written(cli, tmp_path, name):
    command, before, after = CASES[name]
    after = before + after[1:] if after.startswith("+") else after
    (file := tmp_path / name).write_bytes(before.replace(" / ", "\r\n").encode("utf-8-sig"))
    result = cli(*shlex.split(command), file, "--write")
    assert result.exit_code == 0, result.stderr
    assert file.read_bytes().decode().replace("\r\n", " / ") == f"\ufeff{after}"


def test_output_onto_the_source_changes_only_that_table(cli, tmp_path):
    table = "| n | * y |\n|---|---|\n| < 2 | 1 |\n"
    before, after = f"# One\n\n{table}\nProse.\n\n# Two\n\n{table}", "\n<!-- a comment -->\n"
    (file := tmp_path / "t.md").write_text(before + after)
    assert cli("complete", f"{file}::2", "-o", file).exit_code == 0
    assert file.read_text() == f"{before}| missing rules |   |\n| >= 2 | ? |\n{after}"


def test_open_marks_must_fill_every_output(tmp_path):
    (file := tmp_path / "t.csv").write_text("n,* y,* z\n1,?,?\n2,?!,?!\n3,1,1\n")
    assert [row.section for row in load(file).rows] == [
        Section.MISSING,
        Section.IMPOSSIBLE,
        Section.RULES,
    ]
    file.write_text("n,* y,* z\n1,?,?!\n")
    with pytest.raises(TableError, match="needs an action"):
        load(file)
