"""Real processes and a real cluster give what one thread gives, whatever befalls them."""

import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import suppress

import pytest

from dtengine.lab.checkpoint import Checkpoint
from dtengine.lab.survey import sample

SURVEY = ["survey", "--sample", "40", "--size", "24x24", "-n", "64"]


@pytest.fixture
def expected(cli, folder, no_extras):
    cli(*SURVEY, "-o", "alone.csv")
    return (folder / "alone.csv").read_text()


@pytest.mark.skipif(os.name != "posix", reason="needs process groups")
@pytest.mark.parametrize("stop", ["ctrl-c", "kill"])
def test_a_stopped_survey_loses_nothing_and_leaves_nobody_behind(stop, cli, folder, no_extras):
    checkpoint, options = folder / "survey.checkpoint.jsonl", SURVEY[3:]
    process = subprocess.Popen(
        [sys.executable, "-m", "dtengine", "survey", "--sample", "20000", "-j", "2", *options],
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    try:
        while not checkpoint.exists() or checkpoint.read_text().count("\n") < 8:
            assert process.poll() is None
            time.sleep(0.02)
        if stop == "kill":
            process.kill()
        else:
            os.killpg(process.pid, signal.SIGINT)
        # The workers share this pipe, so it ends only when they have all gone.
        complaints = process.communicate(timeout=60)[1]
    finally:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
    assert "Traceback" not in complaints
    assert process.returncode == (130 if stop == "ctrl-c" else -signal.SIGKILL)
    assert not (folder / "survey.csv").exists()
    # The first rules of that sample, by name: some are done, and the rest are not.
    rules = sample(20000, 0)[:20]
    assert "took" in cli("survey", *rules, *options).stderr
    cli("survey", *rules, *options, "-o", "alone.csv")
    assert (folder / "survey.csv").read_text() == (folder / "alone.csv").read_text()


def test_a_cluster_that_loses_a_worker_gives_the_same_csv(expected, cli, folder, monkeypatch):
    distributed = pytest.importorskip("distributed")
    monkeypatch.setattr("dtengine.lab.workers.installed", lambda extra: True)
    record, lost = Checkpoint.record, []

    def record_and_lose_a_worker(checkpoint, key, result):
        record(checkpoint, key, result)
        if not lost:
            busiest = max(cluster.scheduler.workers.values(), key=lambda w: len(w.processing))
            lost.append(len(busiest.processing))
            os.kill(cluster.workers[busiest.name].pid, signal.SIGKILL)

    with distributed.LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
        worker_dashboard_address=None,
        local_directory=str(folder),
    ) as cluster:
        monkeypatch.setattr(Checkpoint, "record", record_and_lose_a_worker)
        result = cli(*SURVEY, "--scheduler", cluster.scheduler_address)
    assert result.exit_code == 0
    assert lost[0], "the worker had no work to lose"
    assert (folder / "survey.csv").read_text() == expected


@pytest.mark.parametrize(("has_dask", "cause"), [(False, ".[cluster]"), (True, "no Dask")])
def test_a_cluster_that_cannot_be_used_is_reported(has_dask, cause, cli, folder, monkeypatch):
    if has_dask:
        pytest.importorskip("distributed")
    monkeypatch.setattr("dtengine.lab.workers.installed", lambda extra: has_dask)
    monkeypatch.setattr("dtengine.lab.workers.CONNECT_SECONDS", 0.2)
    with socket.socket() as deaf:  # our own port, on which nothing listens
        deaf.bind(("127.0.0.1", 0))
        result = cli(*SURVEY, "--scheduler", "tcp://{}:{}".format(*deaf.getsockname()))
    assert (result.exit_code, cause in result.stderr) == (2, True)
    assert not list(folder.iterdir())
