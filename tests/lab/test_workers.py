"""Real processes and a real cluster give the same results as one process, even after a failure."""

import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import suppress

import pytest

from dtengine.errors import DtengineError
from dtengine.lab.survey import sample
from dtengine.lab.workers import workers

SURVEY = ["survey", "--sample", "24", "--size", "24x24", "-n", "64"]


@pytest.fixture
def expected(lab, folder, no_matplotlib):
    lab(*SURVEY, "-o", "alone.csv")
    return (folder / "alone.csv").read_text(encoding="utf-8")


@pytest.mark.skipif(os.name != "posix", reason="needs process groups")
@pytest.mark.parametrize("stop", ["ctrl-c", "kill"])
def test_a_stopped_survey_loses_nothing_and_leaves_nobody_behind(stop, lab, folder, no_matplotlib):
    checkpoint, options = folder / "survey.checkpoint.jsonl", SURVEY[3:]
    process = subprocess.Popen(
        [sys.executable, "-m", "dtengine", "survey", "--sample", "5000", "-j", "2", *options],
        stderr=subprocess.PIPE,
        encoding="utf-8",
        start_new_session=True,
    )
    try:
        while not checkpoint.exists() or checkpoint.read_text(encoding="utf-8").count("\n") < 8:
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
    rules = sample(5000, 0)[:20]
    assert "took" in lab("survey", *rules, *options).stderr
    lab("survey", *rules, *options, "-o", "alone.csv")
    assert (folder / "survey.csv").read_text(encoding="utf-8") == (folder / "alone.csv").read_text(
        encoding="utf-8"
    )


def test_a_cluster_that_loses_a_worker_gives_the_same_csv(expected, cli, folder):
    distributed, lost = pytest.importorskip("distributed"), []

    class RemoveBusiestWorker(distributed.SchedulerPlugin):
        def transition(self, key, start, finish, *args, **kwargs):
            scheduler = cluster.scheduler
            if finish == "memory" and not lost:
                busiest = max(scheduler.workers.values(), key=lambda each: len(each.processing))
                if busiest.processing:
                    lost.append(busiest.address)
                    scheduler.loop.add_callback(scheduler.remove_worker, *lost, stimulus_id="lost")

    with distributed.LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        processes=False,  # which are slow to start; over TCP, the tasks are still pickled
        protocol="tcp://",
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
        worker_dashboard_address=None,
        local_directory=str(folder),
    ) as cluster:
        cluster.scheduler.add_plugin(RemoveBusiestWorker())
        result = cli(*SURVEY, "--scheduler", cluster.scheduler_address)
        assert len(cluster.scheduler.workers) == 1
    assert result.exit_code == 0
    assert lost, "no worker had work to lose"
    assert (folder / "survey.csv").read_text(encoding="utf-8") == expected


@pytest.mark.parametrize(("has_dask", "cause"), [(False, ".[cluster]"), (True, "no Dask")])
def test_a_cluster_that_cannot_be_used_is_reported(has_dask, cause, cli, folder, monkeypatch):
    if has_dask:
        pytest.importorskip("distributed")
    else:
        monkeypatch.setitem(sys.modules, "distributed", None)
    result = cli(*SURVEY, "--scheduler", "tcp://127.0.0.1:not-a-port")
    assert (result.exit_code, cause in result.stderr) == (2, True)
    assert not list(folder.iterdir())


def test_a_scheduler_that_does_not_answer_is_reported():
    pytest.importorskip("distributed")
    with socket.socket() as closed:  # our own port, on which nothing listens
        closed.bind(("127.0.0.1", 0))
        address = "tcp://{}:{}".format(*closed.getsockname())
        with pytest.raises(DtengineError, match="no Dask"), workers(None, address, 0.2):
            pass
