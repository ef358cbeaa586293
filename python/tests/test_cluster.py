"""A real local cluster: a scheduler here, and workers and drivers in processes of their own."""

import json
import os
import signal
import subprocess

import dask
import pytest
from clusters import PATIENCE, SISSA_CLUSTER, alone, finish, start_driver, wait_until
from distributed import Client, LocalCluster

import sissa
from sissa import _native


@pytest.fixture(scope="module")
def client():
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "memory_limit": "3GiB"}
    with (
        # By default Dask drops a worker that is away 15 s after a kill, even through a later kill.
        dask.config.set({"distributed.deploy.lost-worker-timeout": "1h"}),
        LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster,
        Client(cluster) as client,
    ):
        yield client


def untimed(output):
    return [{**json.loads(line), "seconds": None} for line in output.splitlines()]


def files(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*.dtm")}


def survive_kills(client, arguments, progress):
    """Kills a busy worker, and once the run has got further, the driver. Then runs it again."""
    client.wait_for_workers(2, timeout=PATIENCE)
    pids = client.run(os.getpid)
    driver = start_driver(client, *arguments)
    try:
        wait_until(lambda: progress() > 5, driver)
        busy = wait_until(
            lambda: [worker for worker, tasks in client.processing().items() if tasks], driver
        )
        os.kill(pids[busy[0]], signal.SIGKILL)
        at_kill = progress()
        wait_until(lambda: progress() > at_kill, driver)
    finally:
        driver.kill()
        driver.communicate()
    assert driver.returncode == -signal.SIGKILL
    interrupted = progress()
    output = finish(start_driver(client, *arguments))
    assert progress() > interrupted
    return output


@pytest.mark.parametrize(
    "command",
    ["perft 8 --hash 0 --json", "estimate games 13 --method walk --samples 3e7 --seed 1 --json"],
)
def test_a_count_survives_a_lost_worker_and_driver(client, tmp_path, command):
    journal = tmp_path / "journal"

    def progress():
        return journal.read_bytes().count(b"\n") if journal.exists() else 0

    output = survive_kills(client, [*command.split(), "--checkpoint", journal], progress)
    assert untimed(output) == untimed(alone(*command.split()))


def test_an_export_is_the_same_as_on_one_machine(client, tmp_path):
    def exported(name, **options):
        sissa.export_syzygy(tmp_path / name, pieces=3, tables=tmp_path / "tables", **options)
        return {path.name: path.read_bytes() for path in (tmp_path / name).iterdir()}

    assert exported("cluster", client=client) == exported("alone") != {}


def test_a_checkpoint_moves_to_one_machine_and_back(client, tmp_path):
    journal = tmp_path / "journal"
    perft = ["perft", 7, "--checkpoint", journal, "--hash"]
    answer = finish(start_driver(client, *perft, 64))
    assert answer == "Nodes searched: 3195901860\n"
    for resume in (
        lambda: alone(*perft, 32),
        lambda: finish(start_driver(client, *perft, 128)),
    ):
        lines = journal.read_text().splitlines(keepends=True)
        kept = "".join(lines[: len(lines) // 2])
        journal.write_text(kept)
        assert resume() == answer
        assert journal.read_text().startswith(kept)
        assert len(journal.read_text().splitlines()) == len(lines)


def test_a_solve_survives_a_lost_worker_and_driver(client, tmp_path):
    solve = ["solve", "--board", "3x4", "--pieces", "6", "--tables"]
    shared, own = tmp_path / "shared", tmp_path / "own"
    survive_kills(client, [*solve, shared], lambda: len(list(shared.glob("*/*/*.dtm"))))
    alone(*solve, own)
    assert files(shared) == files(own)


@pytest.mark.parametrize(
    "command",
    [
        "perft 6 --divide --detail --distinct",
        "estimate games 13 --samples 1e5 --seed 1",
        "estimate positions --samples 500 --seed 1",
        "sample 3 --legal --seed 1",
        "count positions --board 3x3 --terminal",
        "prove",
    ],
)
def test_output_equals_that_of_one_machine(client, command):
    arguments, fens = [*command.split(), "--json"], alone("sample", 100, "--seed", 1)
    output = finish(start_driver(client, *arguments), fens)
    assert untimed(output) == untimed(alone(*arguments, text=fens))


def test_estimates_to_a_precision_run_on_the_cluster(client):
    positions = sissa.estimate_positions(precision=0.1, seed=1, client=client)
    assert positions.estimate == pytest.approx(4.82e44, rel=0.3)
    games = sissa.estimate_games(13, precision=0.01, seed=1, client=client)
    assert games.estimate == pytest.approx(1.981e18, rel=0.03)


def test_the_api_takes_a_client(client, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert sissa.perft(7, client=client) == 3195901860
    for folder, where in [("shared", client), ("own", None)]:
        sissa.solve("4x4", pieces=4, tables=folder, client=where)
        sissa.pack("4x4", tables=folder, client=where)
        sissa.verify("4x4", tables=folder, client=where)
    assert files(tmp_path / "shared") == files(tmp_path / "own") != {}


def test_a_position_is_decided_on_the_cluster(client, tmp_path):
    path = tmp_path / "proof"
    assert (
        sissa.decide(variant="silverman", time=PATIENCE, proof=path, client=client).category
        == "win"
    )
    assert sissa.check(path).category == "win"


def test_a_relative_folder_is_the_drivers(client, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    finish(start_driver(client, "solve", "--board", "4x4", "--pieces", 3, "--tables", "here"))
    assert len(files(tmp_path / "here")) == 6


def test_a_unit_too_large_for_every_worker_is_refused(client):
    from sissa.cluster.driver import Driver

    with pytest.raises(sissa.SissaError, match="largest worker offers 2.70 GiB"):
        Driver(client).submit(("solve/1", sissa.__version__, "{}"), [(0, 2**40)])


def test_a_plan_of_another_version_is_refused():
    with pytest.raises(sissa.SissaError, match="version 0.0.0"):
        _native.Worker(("perft/1", "0.0.0", "{}"), 1)


def test_a_local_cluster_starts_and_ends_quietly():
    def run(*arguments):
        return subprocess.run(
            [SISSA_CLUSTER, *arguments],
            capture_output=True,
            text=True,
            timeout=PATIENCE,
            check=False,
        )

    done = run("--local", "2", "perft", "7")
    assert (done.returncode, done.stdout, done.stderr) == (0, "Nodes searched: 3195901860\n", "")
    assert run("--local", "0", "perft", "7").returncode == 2
