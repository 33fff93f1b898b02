"""Files as a user brings them: with more in them than the engine reads."""

import io

import openpyxl


def _decision(name, variable, type, rules, more=""):
    rows = "".join(
        f'      <rule id="{name}{at}"><inputEntry><text>{when}</text></inputEntry>'
        f"<outputEntry><text>{then}</text></outputEntry></rule>\n"
        for at, (when, then) in enumerate(rules)
    )
    return f"""  <decision id="{name}" name="{name}">
    <variable name="{name}"/>{more}
    <decisionTable id="{name}Table">
      <input><inputExpression typeRef="{type}"><text>{variable}</text></inputExpression></input>
      <output name="{name}"/>
{rows}    </decisionTable>
  </decision>
"""


_BANDS = [("&lt; 12", '"child"'), ("[12..18)", '"child"'), ("&gt;= 65", '"senior"')]
_FARES = [('"child"', "5"), ('not("child")', "9")]
_LINK = '<informationRequirement><requiredDecision href="#band"/></informationRequirement>'

# `band` has a gap from 18 to 65, and feeds `fare`.
DMN = f"""<?xml version="1.0" encoding="UTF-8"?>
<definitions xmlns="https://www.omg.org/spec/DMN/20191111/MODEL/" id="d" name="fares" namespace="n"
    xmlns:dmndi="https://www.omg.org/spec/DMN/20191111/DMNDI/">
{_decision("band", "age", "number", _BANDS)}{_decision("fare", "band", "string", _FARES, _LINK)}\
  <dmndi:DMNDI><dmndi:DMNDiagram id="picture"/></dmndi:DMNDI>
</definitions>
"""
FEES = "age: 0..120\nage\n< 18  * fee = 5\n>= 18 * fee = 9\n"


def workbook():
    """A title, labelled rules with a gap from 18 to 65, and a sheet that is no table."""
    book = openpyxl.Workbook()
    rows = [["Our fares"], [], ["Rule", "age: 0..120", "* fare"]]
    for row in [*rows, ["R1", "< 18", 5], ["R2", ">= 65", 7]]:
        book.active.append(row)
    book.create_sheet("Notes").append(["Agreed in March"])
    book.save(content := io.BytesIO())
    return content.getvalue()


def sheets(content):
    book = openpyxl.load_workbook(io.BytesIO(content))
    return {sheet.title: [*sheet.iter_rows(values_only=True)] for sheet in book}


def saved(folder, name, content):
    (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder / name
