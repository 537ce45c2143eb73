"""Tests on a real cluster of two nodes. test_ray.py runs them in a namespace with only loopback.

They share the cluster, and the last one removes a node.
"""

import fcntl
import json
import os
import signal
import socket
import struct
import threading
import time
from collections import Counter
from pathlib import Path

import pytest
import ray
from ray.cluster_utils import Cluster

import advsup
from advsup import AdvsupError
from advsup.integrations.ray import RayExecutor
from advsup.runs import loop
from advsup.runs.folder import Run

ROWS, KILLED_AT = 48, 24
MODEL = f"""
import json, os, signal, time
from pathlib import Path
import ray

NODE = os.getpid() != int(os.environ["ADVSUP_TEST_PID"]) and ray.get_runtime_context().get_node_id()

def log(event):
    if NODE:
        with open("events.jsonl", "a") as file:
            file.write(json.dumps([event, NODE, os.getpid()]) + "\\n")

def events(name):
    lines = Path("events.jsonl").read_text().split("\\n")[:-1]
    return [row for row in map(json.loads, lines) if row[0] == name]

def saved():
    return sum(len(path.read_text().splitlines()) for path in Path("there").glob("*.jsonl"))

def predict(texts):
    log("asked")
    if NODE:
        print("A worker's remark.")
        while len({{node for _, node, _ in events("asked")}}) < 2:
            time.sleep(0.1)  # or the first worker to load would do everything
        if any(" {KILLED_AT} " in text for text in texts) and not Path("killed").exists():
            while not saved():
                time.sleep(0.1)
            Path("killed").write_text(json.dumps([os.getpid(), saved()]))
            os.kill(os.getpid(), signal.SIGKILL)
        while any(" {KILLED_AT} " in text for text in texts) and len(events("loaded")) < 3:
            time.sleep(0.1)  # or the run would end before the killed worker's successor had loaded
    return ["positive" if "3" in text or "then" in text else "negative" for text in texts]

log("loaded")
"""
PARTS = """
def reword(texts):
    return [[text.replace("We waited", "We then waited")] for text in texts]

def accept(pairs):
    return ["2" in source for source, _ in pairs]
"""


@pytest.fixture(scope="module")
def cluster():
    assert [name for _, name in socket.if_nameindex()] == ["lo"], "run test_ray.py instead"
    with socket.socket() as any_socket:
        set_flags, up = 0x8914, 1
        fcntl.ioctl(any_socket, set_flags, struct.pack("16sH22x", b"lo", up))
    os.environ |= {"RAY_USAGE_STATS_ENABLED": "0", "HF_HUB_OFFLINE": "1"}
    # A lost node is noticed sooner, and other tests do not starve the workers.
    config = {"health_check_initial_delay_ms": 0, "health_check_period_ms": 500}
    config["worker_niceness"] = 0
    node = {"num_cpus": 1, "object_store_memory": 100 * 2**20}
    cluster = Cluster(enable_token_auth=False)  # which would leave a token in the home folder
    try:
        cluster.add_node(**node, include_dashboard=False, _system_config=config)
        # Ray only counts GPUs, so it can be told of one that is not there.
        cluster.add_node(**node, num_gpus=1)
        yield cluster
    finally:
        ray.shutdown()
        cluster.shutdown()


@pytest.fixture(scope="module")
def own_session(cluster):
    ray.init(cluster.address, log_to_driver=False)


def wait_until(condition):
    """With no deadline, which a busy machine would miss. test_ray.py limits the whole run."""
    while not condition():
        time.sleep(0.1)


def test_a_killed_worker_changes_no_outcome(cluster, command, monkeypatch):
    monkeypatch.setattr(loop, "MOST_CHARACTERS", 160)
    monkeypatch.setenv("ADVSUP_TEST_PID", str(os.getpid()))
    table = {
        f"We waited {n} hours despite our booking.": f"Despite our booking, we waited {n} hours."
        for n in range(2, ROWS + 2)
    }
    Path("rows.tsv").write_text("text\tlabel\n" + "".join(f"{text}\tnegative\n" for text in table))
    Path("made.tsv").write_text("source\tparaphrase\n" + "\n".join(map("\t".join, table.items())))
    Path("model.py").write_text(MODEL)
    Path("parts.py").write_text(PARTS)
    attack = "attack --dataset rows.tsv --model model.py:predict --threshold 0 --device cpu"
    attack += " --paraphraser file:made.tsv,parts.py:reword --check parts.py:accept"
    handler = signal.getsignal(signal.SIGTERM)

    here = command(*attack.split(), "--out", "here")
    there = command(*attack.split(), "--out", "there", "--ray", cluster.address)

    assert (here.status, there.status) == (0, 0), there.err
    outcomes = Path("there/examples.jsonl").read_text()
    assert outcomes == Path("here/examples.jsonl").read_text()
    statuses = Counter(json.loads(line)["status"] for line in outcomes.splitlines())
    assert statuses == {"failed": 34, "misclassified": 14}
    assert sum(bool(one.verified_flips) for one in Run.read(Path("there")).examples) == 12
    events = list(map(json.loads, Path("events.jsonl").read_text().splitlines()))
    assert len({node for event, node, _ in events if event == "asked"}) == 2
    killed, saved = json.loads(Path("killed").read_text())
    assert 0 < saved < ROWS
    loads = Counter(pid for event, _, pid in events if event == "loaded")
    assert killed in loads
    assert list(loads.values()) == [1, 1, 1]  # two workers, and the killed one's successor
    assert "A worker's remark." in there.err
    assert there.out == here.out.replace("report here", "report there")
    assert not ray.is_initialized() and signal.getsignal(signal.SIGTERM) == handler


def test_functions_and_a_secret_reach_the_workers_and_no_record_of_ray(own_session, monkeypatch):
    monkeypatch.setenv("ADVSUP_HTTP_HEADER", "X-Key: T0pS3cretKey")
    address, here = "http://127.0.0.1/?key=T0pS3cretUrl", os.getpid()

    def predict(texts):
        print(address, os.environ["ADVSUP_HTTP_HEADER"])
        return ["good" if text.startswith("Now") else "bad" for text in texts]

    def reword(texts):
        has_secret = os.environ["ADVSUP_HTTP_HEADER"] == "X-Key: T0pS3cretKey"
        return [["Now it rains."] * (has_secret and os.getpid() != here) for _ in texts]

    options = {"paraphraser": reword, "check": lambda pairs: [True] * len(pairs), "threshold": 0}
    run = advsup.attack(predict, [("It rains now.", "bad")], judge="none", ray=True, **options)
    assert [flip.text for flip in run.examples[0].verified_flips] == ["Now it rains."]
    logs = Path(ray._private.worker._global_node.get_logs_dir_path())
    records = [path.read_bytes() for path in logs.rglob("*") if path.is_file()]
    tables = ray._private.state.state._connect_and_get_accessor()
    actors = tables.get_actor_table(None, None)
    assert records and actors
    assert not any(b"T0pS3cret" in one for one in [*records, *actors, *tables.get_task_events()])


def test_a_worker_gets_the_gpu_and_its_error_comes_back(own_session):
    def work(number):
        if number == 2:
            raise AdvsupError("Row 2 is bad. Mend it.")
        return ray.get_gpu_ids()

    results = RayExecutor().map(work, range(100))
    assert [len(next(results)), len(next(results))] == [1, 1]
    with pytest.raises(AdvsupError, match=r"^Row 2 is bad\. Mend it\."):
        next(results)
    assert ray.is_initialized()
    wait_until(lambda: ray.available_resources().get("CPU") == 2)


def test_a_worker_that_keeps_dying_stops_the_run(own_session, monkeypatch, tmp_path):
    monkeypatch.setenv("ADVSUP_RAY_WORKERS", "2")  # the one without a GPU must hold nothing up

    def work(number):
        if number == 1:
            (tmp_path / f"died-{os.getpid()}").touch()
            os.kill(os.getpid(), signal.SIGKILL)
        return number

    results = RayExecutor().map(work, range(3))
    assert next(results) == 0
    with pytest.raises(AdvsupError, match="died 3 times on the same rows.*resume"):
        next(results)
    assert len(list(tmp_path.glob("died-*"))) == 3


def test_a_node_that_cannot_load_stops_the_run(own_session):
    class Work:
        def __reduce__(self):
            return open, ("absent.bin",)

    with pytest.raises(AdvsupError, match="node .* cannot work.*absent.bin"):
        list(RayExecutor().map(Work(), range(3)))


def test_a_lost_nodes_chunks_are_sent_again(cluster, own_session, tmp_path, capsys):
    (doomed,) = cluster.worker_nodes
    doomed_id, holding, read = doomed.node_id, tmp_path / "holding", []

    def work(number):
        if ray.get_runtime_context().get_node_id() == doomed_id:
            holding.touch()
            time.sleep(600)
        while not holding.exists():
            time.sleep(0.1)
        return -number

    def numbers():
        for number in range(60):
            read.append(number)
            yield number

    def lose_the_node():
        wait_until(holding.exists)
        cluster.remove_node(doomed, allow_graceful=False)

    threading.Thread(target=lose_the_node, daemon=True).start()
    results = []
    for result in RayExecutor(device="cpu").map(work, numbers()):
        assert len(read) - len(results) <= 16
        results.append(result)
    assert results == [-number for number in range(60)]
    assert "The unfinished rows are sent again" in capsys.readouterr().err
