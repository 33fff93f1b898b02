"""The server as the page uses it, and as it turns others away. It is one that the test starts."""

import base64
import re
import signal
import subprocess
import sys

import pytest

from dtengine import limits
from dtengine.analysis import budget
from dtengine.formats import FORMATS, load, shipped_tables
from dtengine.grid.shipped import shipped_patterns
from dtengine.i18n import language
from dtengine.web import app, server
from dtengine.web.phrases import PHRASES
from dtengine.web.sources import named
from tests.web.serving import served

httpx = pytest.importorskip("httpx")

LIFE = named("life")._asdict()
BLINKER = {**LIFE, "edges": "dead", "seed": 0, "size": [3, 3], "cells": "000111000"}
TERMS = {"black": "human", "white": "computer", "size": [9, 9], "edges": "dead", "seed": 1}
TERMS |= {"first": "larger", "stable": "continue", "limit": 20}


@pytest.fixture(scope="module")
def client():
    with served() as address:
        origin = {"Origin": address.rstrip("/")}
        with httpx.Client(base_url=address, headers=origin, trust_env=False, timeout=60) as client:
            yield client


@pytest.fixture
def ask(client):
    def ask(question, fields, **more):
        response = client.post(f"api/{question}", json=fields | more)
        assert response.status_code in (200, 400), response.text
        return response.json() if response.is_success else response.text

    return ask


def test_it_listens_on_loopback_alone():
    with server.listen(0) as listener:
        assert listener.getsockname()[0] == "127.0.0.1"


@pytest.mark.parametrize("host", ["other.test", "127.0.0.1.other.test", "localhost.other.test:80"])
def test_another_host_is_refused(client, host):
    headers = {"Host": host, "Origin": f"http://{host}"}
    assert client.get("", headers=headers).status_code == 403
    assert client.post("api/start", json={}, headers=headers).status_code == 403


@pytest.mark.parametrize("origin", ["http://other.test", "null", "http://127.0.0.1:1", None])
def test_another_origin_or_none_is_refused(client, origin):
    request = client.build_request("POST", "api/start", json={}, headers={"Origin": origin or ""})
    if origin is None:
        del request.headers["Origin"]
    assert client.send(request).status_code == 403


def test_the_page_may_load_nothing_from_elsewhere(client):
    assert "default-src 'self'" in client.get("").headers["Content-Security-Policy"]


def test_only_the_pages_own_files_are_served(client):
    assert client.get("js/main.js").headers["Content-Type"].startswith("text/javascript")
    assert client.get("%2e%2e/app.py").status_code == 404


def test_a_name_is_never_taken_for_a_path(ask, tmp_path):
    (table := tmp_path / "mine.yaml").write_text(LIFE["text"])
    (pattern := tmp_path / "mine.cells").write_text("OO\n")
    assert "no table named" in ask("example", {"name": str(table)})
    assert "no pattern named" in ask("grid", BLINKER, action="pattern", name=str(pattern))
    assert "table" not in ask("check", {"file": str(table), "text": ""})
    assert ask("convert", LIFE, file=str(table), to="dojo")["file"] == "mine.dt"
    assert sorted(tmp_path.iterdir()) == [pattern, table]


def test_too_large_a_request_is_refused_whether_or_not_it_says_its_size(client):
    body = b" " * (limits.REQUEST_BYTES.most + 1)
    for content in (body, iter([body])):
        assert "past the limit" in client.post("api/check", content=content).text


def test_work_is_called_off_when_its_time_is_up(ask, monkeypatch):
    monkeypatch.setattr(budget, "_REPORT_EVERY", 1)
    monkeypatch.setattr(limits, "WORKBENCH_SECONDS", limits.Limit(-1, "seconds"))
    for question in ("check", "complete", "simplify"):
        assert "past the limit of -1 seconds" in ask(question, LIFE)


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"size": [257, 3]}, "limit of 256"),
        ({"size": [0, 3]}, "at least 1"),
        ({"size": [3]}, "`size`"),
        ({"cells": "0"}, "did not arrive whole"),
        ({"edges": "grow"}, "`edges`"),
        ({"action": "fly"}, "no action"),
        ({"text": "\n" * 4000}, "limit of 3,000"),
        (named("dojo28::1")._asdict(), "a table with errors cannot be run"),
        ({"action": "pattern", "name": "wire-clock"}, "more states"),
        ({"action": "sprinkle", "square": [10**30, 0], "chance": 1}, "off the grid"),
    ],
)
def test_a_bad_question_gets_its_cause(ask, fields, cause):
    assert cause in ask("grid", BLINKER | {"action": "step"} | fields)


@pytest.mark.parametrize("question", app.QUESTIONS)
def test_no_question_trusts_its_fields(client, question):
    for body in (b"", b"[]", b"{}", b"\xff", b'{"file": 1, "name": [], "action": null}'):
        assert client.post(f"api/{question}", content=body).status_code == 400


def test_each_request_is_answered_in_its_own_language(monkeypatch):
    monkeypatch.setitem(app.QUESTIONS, "check", lambda _fields: {"language": language()})
    with served() as address:
        for asked, spoken in [("pt", "pt"), ("es", "es"), ("fr", "en")]:
            headers = {"Origin": address.rstrip("/"), "X-Language": asked}
            answer = httpx.post(f"{address}api/check", json={}, headers=headers, trust_env=False)
            assert answer.json() == {"language": spoken}


def test_the_page_and_its_phrases_name_each_other(root):
    files = (root / "dtengine/web/static").rglob("*.*")
    page = "".join(file.read_text(encoding="utf-8") for file in files)
    assert set(re.findall(r'(?:data-say=|data-label=|say\()"(\w+)"', page)) <= set(PHRASES)
    assert [key for key in PHRASES if f'"{key}"' not in page] == []


def test_marks_and_reasons_come_from_the_table(ask):
    assert ask("grid", BLINKER, action="look", marked=True)["marks"] == ".b.d.d.b."
    assert ask("why", BLINKER, square=[0, 1])["rules"] == [5]
    highlife = BLINKER | named("B36/S23")._asdict() | {"cells": "111000111", "action": "step"}
    assert ask("grid", highlife)["cells"] == "010010010"
    assert ask("grid", highlife | LIFE)["cells"] == "010000010"


def test_a_tables_own_colours_are_kept_and_plain_ones_left_to_the_page(ask):
    assert [state["colour"] for state in ask("world", LIFE)["states"]] == ["", ""]
    assert ask("world", named("wireworld")._asdict())["states"][0]["colour"] == "#20242c"


def test_resizing_keeps_the_middle_and_a_pattern_gets_room(ask):
    assert ask("grid", BLINKER, action="resize", to=[1, 5])["cells"] == "01110"
    gun = ask("grid", BLINKER, size=[32, 32], action="pattern", name="gosper-gun")
    assert (gun["size"], gun["populations"]) == ([64, 64], [36])


def test_every_shipped_table_and_pattern_opens(ask):
    for name in shipped_tables():
        assert ask("check", ask("example", {"name": name}))["table"]["sections"]
    wires = BLINKER | named("wireworld")._asdict()
    for name in shipped_patterns():
        assert sum(ask("grid", wires, action="pattern", name=name)["populations"]) > 0


@pytest.mark.parametrize("format", FORMATS)
def test_what_is_downloaded_opens_again(ask, root, format):
    saved = ask("convert", named(str(root / "examples/leap.dt"))._asdict(), to=format)
    opened = ask("open", {"file": saved["file"], "content": saved["content"]})
    assert ask("check", opened)["verdict"]["tone"] == "good"


def test_an_upload_is_read_as_the_command_line_reads_it(ask):
    def upload(content):
        return ask("open", {"file": "t.yaml", "content": base64.b64encode(content).decode()})

    assert upload(LIFE["text"].replace("\n", "\r\n").encode("utf-8-sig"))["text"] == LIFE["text"]
    assert "t.yaml:1: this is not UTF-8" in upload("está".encode("latin-1"))


def test_completing_one_table_keeps_the_files_others(ask):
    dojo = named("dojo28::simplificada")._asdict()
    view = ask("check", dojo, text=ask("complete", dojo)["text"])
    assert (view["names"], view["choice"]) == (["primeira", "simplificada", "completa"], 1)
    assert view["table"]["sections"][-1]["title"] == "Missing"


def test_what_was_only_assumed_is_said_beside_the_verdict(ask):
    view = ask("check", {"file": "t.dt", "text": "Raining?\n1 * stay\n0 * go\n"})
    assert view["verdict"] == {"tone": "good", "text": "clean", "facts": "complete, consistent"}
    assert "these questions are free" in view["remarks"][0]


def test_nobody_moves_for_the_computer_and_a_replay_changes_nothing(ask):
    new = ask("game", TERMS, action="new")
    moved = ask("game", {"record": new["record"]}, action="place", square=[0, 0])
    saved = {"record": moved["record"]}
    assert ask("game", saved, action="place", square=[1, 1]) == "it is the computer's turn"
    earlier = ask("game", saved, action="look", at=0)
    assert (earlier["cells"], earlier["record"]) == (new["cells"], moved["record"])
    assert ask("game", saved, action="undo")["record"] == new["record"]


def test_a_file_with_mistakes_opens_so_that_it_can_be_mended(tmp_path):
    (file := tmp_path / "broken.dt").write_text("Alive?\n1 1 1 * x\n")
    assert named(str(file)).text == file.read_text()
    assert named("dojo28::3").table.name == load("dojo28::3").name


def test_a_busy_port_is_an_error_but_the_usual_one_gives_way(cli, monkeypatch):
    with server.listen(0) as busy:
        port = busy.getsockname()[1]
        result = cli("serve", "--port", port, "--no-browser")
        assert (result.exit_code, f"port {port} cannot be used" in result.stderr) == (2, True)
        monkeypatch.setattr(server, "USUAL_PORT", port)
        with server.listen(None) as other:
            assert other.getsockname()[1] != port


def test_the_command_serves_until_ctrl_c():
    command = [sys.executable, "-m", "dtengine", "serve", "dojo28::1", "--port=0", "--no-browser"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}

    def heed_ctrl_c():  # a shell's background jobs are born deaf to it
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    with subprocess.Popen(command, preexec_fn=heed_ctrl_c, **pipes) as process:
        try:
            address = re.search(r"http://\S+", process.stdout.readline())[0]
            assert "<title>dtengine" in httpx.get(address, trust_env=False, timeout=60).text
            process.send_signal(signal.SIGINT)
            assert (process.wait(60), process.stderr.read()) == (130, "")
        finally:
            process.kill()
