"""The user's file on its way through the server: its bytes, its other files, and `--write`."""

import json
from base64 import b64decode, b64encode

import pytest

from dtengine.errors import DtengineError
from dtengine.formats import FORMATS, reading_blanks
from dtengine.game import JsonObject
from dtengine.gate.codes import CODES
from dtengine.i18n import speaking
from dtengine.web import open_source
from dtengine.web.app import HANDLERS
from dtengine.web.report_view import LABELS
from tests.formats.jdm.graphs import graph, table
from tests.web.files import DMN, FEES, saved, workbook
from tests.web.serving import served

httpx = pytest.importorskip("httpx")


def ask(route, fields, **more):
    return json.loads(json.dumps(HANDLERS[route](JsonObject.parse(json.dumps(fields | more)))))


def opened(file, content):
    return ask("open", {"file": file, "content": b64encode(content).decode()})


def poster(address, origin=None):
    headers = {"Origin": origin or address.rstrip("/")}
    return lambda route, fields: httpx.post(
        f"{address}api/{route}", json=fields, headers=headers, trust_env=False, timeout=60
    )


@pytest.mark.parametrize(
    ("file", "content", "encoding"),
    [
        ("t.dt", "Ola\u0301\r\n\n# old\r" + FEES.replace("\n", "\r\n") + "# end", "utf-8"),
        ("t.dmn", DMN.replace("UTF-8", "ISO-8859-1").replace("fares", "preços"), "latin-1"),
        ("t.dmn", DMN.replace("UTF-8", "UTF-16").replace("\n", "\r\n"), "utf-16"),
    ],
    ids=["mixed line ends", "latin-1", "utf-16"],
)
def test_typing_changes_no_other_byte(file, content, encoding):
    source = opened(file, content.encode(encoding))
    typed = source | {"text": source["text"].replace("18", "21")}
    assert "table" in ask("check", typed)
    wanted = content.replace("18", "21").encode(encoding)
    assert b64decode(ask("download", typed)["content"]) == wanted


def test_a_workbook_whose_text_was_changed_is_that_text():
    source = opened("fares.xlsx", workbook())
    assert ask("check", source)["file"] == "fares.xlsx"
    view = ask("check", source, text=FEES)
    assert (view["file"], view["verdict"]["tone"]) == ("fares.dt", "good")


@pytest.mark.parametrize("suffix", [".yaml", ".xml", ".dmn", ".md", ".csv", ".json"])
def test_a_staircase_is_read_under_any_name_but_that_of_the_served_file(suffix):
    source = {"file": f"t{suffix}", "text": "Raining?\n| Cold?\n1 - * stay\n0 - * go\n"}
    view = ask("check", source)
    assert (view["file"], view["verdict"]["tone"]) == ("t.dt", "good")
    assert "another format" in view["remarks"][0]
    assert ask("check", source, path=f"/t{suffix}")["verdict"]["tone"] == "error"


def test_a_mistake_does_not_change_the_format():
    text = "inputs: {a: boolean}\nrulez: |\n  1 * x\n  0 * y\n"
    assert ask("check", {"file": "t.yaml", "text": text})["file"] == "t.yaml"


@pytest.mark.parametrize("language", ["en", "pt", "es"])
@pytest.mark.parametrize("format", FORMATS)
def test_a_new_table_is_clean_and_can_be_edited(format, language):
    with speaking(language):
        view = ask("check", ask("new", {"to": format}))
    assert (view["verdict"]["tone"], view["readOnly"]) == ("good", "")


def test_a_feeder_in_another_file_goes_along_and_stays_out_of_the_text(tmp_path):
    saved(tmp_path, "fees.dt", FEES)
    text = "inputs: {fee: from fees.dt}\nrules: |\n  5 * cheap\n  9 * dear\n"
    source = open_source(str(saved(tmp_path, "word.yaml", text)))._asdict()
    view = ask("check", source)
    assert (source["text"], view["verdict"]["tone"]) == (text, "good")
    assert view["decisions"][0]["feeders"] == "fed by fees"
    other = saved(tmp_path, "other.dt", FEES)
    assert "table" not in ask("check", source, text=text.replace("fees.dt", str(other)))


def test_empty_cells_are_read_as_the_flag_says():
    source = {"file": "t.csv", "text": "a: boolean,b: boolean,* c\nyes,,1\nno,yes,2\nno,no,3\n"}
    assert "table" not in ask("check", source)
    with reading_blanks("any"):
        assert ask("check", source)["verdict"]["tone"] == "good"


def test_a_file_with_an_unreadable_decision_is_not_converted_in_part():
    broken = DMN.replace("<outputEntry><text>9</text></outputEntry>", "")
    with pytest.raises(DtengineError, match="fare1"):
        ask("convert", {"file": "t.dmn", "text": broken}, to="yaml")


def test_a_feeder_that_fails_lights_no_row_of_the_table_that_it_feeds():
    overlapping = {"file": "t.dmn", "text": DMN.replace("[12..", "[10.."), "choice": 1}
    view = ask("try", overlapping, inputs=[["age", "11"]])
    assert (view["tone"], view["rules"]) == ("error", [])
    assert view["feeds"] == ["`band` fails for this input"]


def test_a_graph_is_fed_by_its_own_nodes_and_its_cells_are_not_edited():
    bands = table(["age"], ["band"], ["< 18", "'child'"], [">= 18", "'adult'"])
    text = graph(bands=bands, fares=table(["band"], ["fare"], ["", "9"]))
    view = ask("check", {"file": "t.json", "text": text})
    assert [each["feeders"] for each in view["decisions"]] == ["", "fed by bands"]
    assert "not written" in view["readOnly"]


@pytest.mark.parametrize(
    ("file", "text", "cause"),
    [
        ("t.yaml", 'rules: "a', "aspas"),
        ("t.yaml", "rules:\n\t- a", "tabulação"),
        ("t.yaml", "rules: a: b", "dois-pontos"),
        ("t.yaml", "rules:\n  - a\n - b", "recuo"),
        ("t.yaml", "rules: [\n", "um colchete, uma chave ou uma vírgula falta"),
        ("t.xml", "<table><rules></table>", "o elemento `rules` não foi fechado"),
        ("t.xml", "<table>a & b</table>", "`&amp;`"),
        ("t.xml", '<table><rule when="< 3"/></table>', "`&lt;`"),
        ("t.xml", "<table name=a/>", "atributo"),
        ("t.dmn", "<definitions/><more/>", "depois do último elemento"),
        ("t.json", '{"nodes": [}', "a sintaxe está errada"),
    ],
)
def test_a_parsers_error_is_in_the_users_language(file, text, cause):
    with speaking("pt"):
        assert cause in ask("check", {"file": file, "text": text})["findings"][0]["message"]


def test_findings_are_in_the_users_language():
    source = {"file": "t.yaml", "text": "inputs: {a: 1..3}\nrules: |\n  1 * x\n  1 * y\n"}
    with speaking("pt"):
        conflict, gap = ask("check", source)["findings"]
    assert (conflict["label"], conflict["place"], gap["label"]) == ("conflito", "linha 3", "lacuna")
    assert "fileiras 1 e 2" in conflict["message"]


@pytest.mark.parametrize(
    ("right", "wrong", "count", "doubt"),
    [
        ("leap = true", "laep = true", 1, "another output"),
        ("leap = true", "leap true", 1, "`leap true` was read"),
        ("leap = ", "leap ", -1, "write `leap = false` if you mean that"),
    ],
)
def test_a_mistyped_action_gets_a_warning(root, right, wrong, count, doubt):
    source = open_source(str(root / "examples/leap.dt"))
    view = ask("check", source._asdict(), text=source.text.replace(right, wrong, count))
    assert (view["verdict"]["tone"], doubt in str(view["findings"])) == ("warning", True)


def test_every_kind_of_finding_has_a_label():
    assert LABELS.keys() == CODES.keys()


def test_without_the_flag_there_is_no_way_to_write(fees):
    with served(fees) as address:
        given = poster(address)("start", {}).json()["given"]
        changed = given | {"text": "", "path": str(fees), "stamp": ""}
        assert "without --write" in poster(address)("save", changed).text
    assert (given["path"], fees.read_text(encoding="utf-8")) == ("", FEES)


def test_only_the_served_file_is_written_and_only_over_what_the_page_has_seen(fees, tmp_path):
    with served(fees, write=True) as address:
        post = poster(address)
        mine = post("file", {"stamp": ""}).json()["given"] | {"text": FEES + "# mine\n"}
        assert post("file", mine).json() == {"given": None}
        assert poster(address, "http://other.test")("save", mine).status_code == 403
        assert post("save", mine | {"path": str(tmp_path / "other.dt")}).status_code == 400
        assert fees.read_text(encoding="utf-8") == FEES

        fees.write_text(theirs := FEES + "# theirs\n", encoding="utf-8")
        clash = post("save", mine).json()
        assert (clash["isSaved"], clash["given"]["text"], fees.read_text(encoding="utf-8")) == (
            False,
            *[theirs] * 2,
        )

        mine |= {"stamp": clash["given"]["stamp"], "file": "../other.dt"}
        for _again in range(2):  # as when the first answer is lost
            assert post("save", mine).json()["isSaved"]
    assert ([*tmp_path.iterdir()], fees.read_text(encoding="utf-8")) == ([fees], mine["text"])


@pytest.mark.parametrize("name", ["life", "B3/S23"])
def test_write_needs_a_file_of_ones_own(cli, name):
    result = cli("serve", name, "--write", "--no-browser")
    assert (result.exit_code, "a file of your own" in result.stderr) == (2, True)


def test_an_older_game_that_was_saved_between_immigrations_resumes_there(cli, root, tmp_path):
    game = json.loads((root / "tests/format1/game.json").read_text(encoding="utf-8"))
    game |= {"moves": game["moves"][:10], "generation": 3}
    file = saved(tmp_path, "game.json", json.dumps(game))
    resumed = cli("play", "--resume", file, "--format", "json", input="quit\n")
    assert json.loads(resumed.stdout)["generation"] == 3
