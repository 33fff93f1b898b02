"""The server as the page uses it, and the requests that it refuses. The tests start it."""

import base64
import json
import re
import signal
import subprocess
import sys
import threading
import time
from itertools import count

import pytest

from dtengine import limits
from dtengine.errors import DtengineError
from dtengine.formats import FORMATS, load, shipped_tables
from dtengine.game import JsonObject
from dtengine.grid import shipped_patterns
from dtengine.web import listen, open_source
from dtengine.web.app import HANDLERS
from dtengine.web.phrases import PHRASES
from tests.web.files import FEES
from tests.web.serving import served

httpx = pytest.importorskip("httpx")

LIFE = json.loads(json.dumps(open_source("life")._asdict()))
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
def post(client):
    def post(route, fields, **more):
        response = client.post(f"api/{route}", json=fields | more)
        assert response.status_code in (200, 400), response.text
        return response.json() if response.is_success else response.text

    return post


def test_it_listens_on_loopback_alone():
    with listen(0) as listener:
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


def test_a_name_is_never_taken_for_a_path(post, tmp_path):
    (table := tmp_path / "mine.yaml").write_text(LIFE["text"], encoding="utf-8")
    (pattern := tmp_path / "mine.cells").write_text("OO\n", encoding="utf-8")
    assert "no table named" in post("example", {"name": str(table)})
    assert "no pattern named" in post("grid", BLINKER, action="pattern", name=str(pattern))
    assert "table" not in post("check", {"file": str(table), "text": ""})
    assert post("convert", LIFE, file=str(table), to="dojo")["file"] == "mine.dt"
    assert sorted(tmp_path.iterdir()) == [pattern, table]


def test_too_large_a_request_is_refused_whether_or_not_it_says_its_size(client):
    body = b" " * (limits.REQUEST_BYTES.most + 1)
    for content in (body, iter([body])):
        assert "past the limit" in client.post("api/check", content=content).text


@pytest.fixture
def hurried(monkeypatch):
    """The system's clock jumps a minute at each reading, for this thread only."""
    real, minutes, thread = time.monotonic, count(step=60), threading.get_ident()
    monkeypatch.setattr(
        time, "monotonic", lambda: next(minutes) if threading.get_ident() == thread else real()
    )


@pytest.mark.parametrize("route", ["complete", "simplify"])
def test_work_stops_when_its_time_is_up(hurried, route):
    with pytest.raises(DtengineError, match="past the limit of 15 seconds"):
        HANDLERS[route](JsonObject(LIFE))


def test_what_there_was_no_time_to_check_is_drawn_but_is_not_clean(hurried):
    view = HANDLERS["check"](JsonObject({"file": "late.dt", "text": f"{FEES}\n{FEES}"}))
    assert [each["verdict"]["text"] for each in view["decisions"]] == ["Not checked"] * 2
    assert (view["whole"]["tone"], view["table"]["headings"]) == ("warning", ["age"])
    assert "past the limit of 15 seconds" in view["remarks"][0]


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"size": [257, 3]}, "limit of 256"),
        ({"size": [0, 3]}, "at least 1"),
        ({"size": [3]}, "`size`"),
        ({"cells": "0"}, "did not arrive whole"),
        ({"edges": "grow"}, "`edges`"),
        ({"action": "fly"}, "no action"),
        ({"text": "\n" * 50_001}, "limit of 50,000"),
        (open_source("dojo28::1")._asdict(), "a table with errors cannot be run"),
        ({"action": "pattern", "name": "wire-clock"}, "more states"),
        ({"action": "sprinkle", "square": [10**30, 0], "chance": 1}, "off the grid"),
    ],
)
def test_a_bad_request_gets_its_cause(post, fields, cause):
    assert cause in post("grid", BLINKER | {"action": "step"} | fields)


@pytest.mark.parametrize("route", HANDLERS)
def test_no_route_trusts_its_fields(client, route):
    for body in (b"", b"[]", b"{}", b"\xff", b'{"file": 1, "name": [], "action": null}'):
        assert client.post(f"api/{route}", content=body).status_code == 400


@pytest.mark.parametrize(
    ("wanted", "used", "word"), [("pt", "pt", "Jogo"), ("es", "es", "Juego"), ("fr", "en", "Game")]
)
def test_each_request_is_answered_in_its_own_language(client, wanted, used, word):
    start = client.post("api/start", json={}, headers={"X-Language": wanted}).json()
    assert (start["language"], start["phrases"]["game"]) == (used, word)


def test_the_page_and_its_phrases_name_each_other(root):
    files = (root / "dtengine/web/static").rglob("*.*")
    page = "".join(file.read_text(encoding="utf-8") for file in files)
    assert set(re.findall(r'(?:data-say=|data-label=|say\()"(\w+)"', page)) <= set(PHRASES)
    assert [key for key in PHRASES if f'"{key}"' not in page] == []


def test_marks_and_reasons_come_from_the_table(post):
    assert post("grid", BLINKER, action="look", marked=True)["marks"] == ".b.d.d.b."
    assert post("why", BLINKER, square=[0, 1])["rules"] == [5]
    highlife = BLINKER | open_source("B36/S23")._asdict() | {"cells": "111000111", "action": "step"}
    assert post("grid", highlife)["cells"] == "010010010"
    assert post("grid", highlife | LIFE)["cells"] == "010000010"


def test_a_cell_is_explained_by_its_real_neighbours(post):
    wires = BLINKER | open_source("wireworld")._asdict() | {"cells": "233000000"}
    assert "with neighbours: 1 tail, 2 wire" in post("why", wires, square=[1, 1])["cell"]


def test_a_tables_own_colours_are_kept_and_plain_ones_left_to_the_page(post):
    assert [state["colour"] for state in post("world", LIFE)["states"]] == ["", ""]
    assert post("world", open_source("wireworld")._asdict())["states"][0]["colour"] == "#20242c"


def test_resizing_keeps_the_middle_and_a_pattern_gets_room(post):
    assert post("grid", BLINKER, action="resize", to=[1, 5])["cells"] == "01110"
    gun = post("grid", BLINKER, size=[32, 32], action="pattern", name="gosper-gun")
    assert (gun["size"], gun["populations"]) == ([64, 64], [36])


def test_every_shipped_table_and_pattern_opens(post):
    for name in shipped_tables():
        assert post("check", post("example", {"name": name}))["table"]["sections"]
    wires = BLINKER | open_source("wireworld")._asdict()
    for name in shipped_patterns():
        assert sum(post("grid", wires, action="pattern", name=name)["populations"]) > 0


@pytest.mark.parametrize("format", FORMATS)
def test_what_is_downloaded_opens_again(post, root, format):
    saved = post("convert", open_source(str(root / "examples/leap.dt"))._asdict(), to=format)
    opened = post("open", {"file": saved["file"], "content": saved["content"]})
    assert post("check", opened)["verdict"]["tone"] == "good"


def test_an_upload_is_read_as_the_command_line_reads_it(post):
    def upload(content):
        return post("open", {"file": "t.yaml", "content": base64.b64encode(content).decode()})

    assert upload(LIFE["text"].replace("\n", "\r\n").encode("utf-8-sig"))["text"] == LIFE["text"]
    assert "t.yaml:1: this is not UTF-8" in upload("está".encode("latin-1"))


def test_completing_one_table_keeps_the_files_others(post):
    dojo = open_source("dojo28::simplificada")._asdict()
    view = post("check", dojo, text=post("complete", dojo)["text"])
    assert (view["names"], view["choice"]) == (["primeira", "simplificada", "completa"], 1)
    assert view["table"]["sections"][-1]["title"] == "Missing"


def test_completing_keeps_prose_and_comments(post):
    text = "Our rule.\n\nRaining?\n# so far\n1 * stay\n\nThe end.\n"
    edited = post("complete", {"file": "t.dt", "text": text})["text"]
    assert edited == text.replace("stay\n", "stay\n---- missing rules\n0 * ?\n")


def test_what_was_only_assumed_is_said_beside_the_verdict(post):
    view = post("check", {"file": "t.dt", "text": "Raining?\n1 * stay\n0 * go\n"})
    assert view["verdict"] == {"tone": "good", "text": "clean", "facts": "complete, consistent"}
    assert "these questions are free" in view["remarks"][0]


def test_nobody_moves_for_the_computer_and_a_replay_changes_nothing(post):
    new = post("game", TERMS, action="new")
    moved = post("game", {"record": new["record"]}, action="place", square=[0, 0])
    saved = {"record": moved["record"]}
    assert post("game", saved, action="place", square=[1, 1]) == "it is the computer's turn"
    earlier = post("game", saved, action="look", at=0)
    assert (earlier["cells"], earlier["record"]) == (new["cells"], moved["record"])
    assert post("game", saved, action="undo")["record"] == new["record"]


def test_a_file_with_mistakes_opens_so_that_it_can_be_mended(tmp_path):
    (file := tmp_path / "broken.dt").write_text("Alive?\n1 1 1 * x\n", encoding="utf-8")
    assert open_source(str(file)).text == file.read_text(encoding="utf-8")
    assert open_source("dojo28::3").table.name == load("dojo28::3").name


def test_a_busy_port_is_an_error_but_the_default_one_gives_way(cli):
    with listen(None) as busy:
        port = busy.getsockname()[1]
        result = cli("serve", "--port", port, "--no-browser")
        assert (result.exit_code, f"port {port} cannot be used" in result.stderr) == (2, True)
        with listen(None) as other:
            assert other.getsockname()[1] != port


def test_the_command_serves_until_ctrl_c():
    command = [sys.executable, "-m", "dtengine", "serve", "dojo28::1", "--port=0", "--no-browser"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
    with subprocess.Popen(command, **pipes) as process:
        try:
            address = re.search(r"http://\S+", process.stdout.readline())[0]
            assert "<title>dtengine" in httpx.get(address, trust_env=False, timeout=60).text
            process.send_signal(signal.SIGINT)
            assert (process.wait(60), process.stderr.read()) == (130, "")
        finally:
            process.kill()
