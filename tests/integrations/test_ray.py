"""Ray looks for its machine's address by opening a socket to a public one.

So nothing here starts it, except inside a network namespace that has only loopback.
"""

import os
import shutil
import socket
import subprocess
import sys
import threading
from dataclasses import replace
from pathlib import Path

import pytest

import advsup
from advsup import AdvsupError
from advsup.victims.loading import load_classifier

ray = pytest.importorskip("ray", reason="needs the ray extra")

from advsup.integrations.ray import RayExecutor  # noqa: E402
from advsup.integrations.ray.sizing import PoolSize, pool_size  # noqa: E402
from advsup.integrations.ray.worker import Assignment, Worker  # noqa: E402

GB = 2**30
SMALL, WITH_GPUS = {"CPU": 2, "memory": 8 * GB}, {"CPU": 16, "GPU": 2, "memory": 64 * GB}


@pytest.fixture(autouse=True)
def _ray_stays_off(monkeypatch):
    monkeypatch.setattr(ray, "init", lambda *_, **__: pytest.fail("Ray was started"))
    monkeypatch.setattr(sys, "path", list(sys.path))
    monkeypatch.setattr(os, "environ", os.environ.copy())
    monkeypatch.delenv("ADVSUP_RAY_WORKERS", raising=False)


def test_on_a_cluster_of_two_nodes(request):
    unshare = ["unshare", "--net", *(["--map-root-user"] if os.geteuid() else [])]
    if not shutil.which("unshare") or subprocess.run([*unshare, "true"]).returncode:
        pytest.skip("cannot make a network namespace")
    tests = [sys.executable, "-m", "pytest", "-q", "-x", Path(__file__).with_name("ray_cluster.py")]
    # Only pytest is interrupted, so that it can stop the nodes.
    limit = ["timeout", "--foreground", "--signal=INT", "--kill-after=60", "900"]
    done = subprocess.run(
        [*limit, *unshare, *tests], cwd=request.config.rootpath, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.parametrize(
    ("nodes", "device", "expected"),
    [
        ([SMALL, SMALL, {"memory": GB}], "auto", PoolSize(4, 1, 0, "cpu")),
        ([{"CPU": 16, "memory": 6 * GB}], "auto", PoolSize(4, 4, 0, "cpu")),
        ([{"CPU": 2, "memory": GB}], "auto", PoolSize(1, 2, 0, "cpu")),
        ([SMALL, WITH_GPUS], "auto", PoolSize(2, 4, 1, "auto")),
        ([SMALL, WITH_GPUS], "cuda", PoolSize(2, 4, 1, "cuda")),
        ([SMALL, WITH_GPUS], "cpu", PoolSize(18, 1, 0, "cpu")),
        ([{"CPU": 2, "GPU": 4}], "auto", PoolSize(2, 1, 1, "auto")),
        ([{"memory": GB}], "auto", PoolSize(1, 1, 0, "cpu")),
    ],
)
def test_the_pool_fits_the_cluster(nodes, device, expected):
    assert pool_size(nodes, device) == expected


def test_cuda_needs_a_gpu_unless_the_cluster_is_to_grow(monkeypatch):
    with pytest.raises(AdvsupError, match="the Ray cluster has none"):
        pool_size([SMALL], "cuda")
    monkeypatch.setenv("ADVSUP_RAY_WORKERS", "6")
    assert pool_size([SMALL], "cuda") == PoolSize(6, 1, 1, "cuda")


@pytest.mark.parametrize(
    ("arguments", "workers", "cause"),
    [
        ("--ray 127.0.0.1:{closed}", "", "Cannot join a Ray cluster at '127.0.0.1:"),
        ("--ray 127.0.0.1", "", "not HOST:PORT"),
        ("--ray 127.0.0.1:port", "", "Cannot join"),
        ("--ray ray://127.0.0.1:{closed}", "", "on one of the cluster's nodes"),
        ("--ray --device cuda:1", "", "Ray gives each worker its GPU"),
        ("--ray", "0", "ADVSUP_RAY_WORKERS is '0'"),
    ],
)
def test_bad_input_is_refused_at_once(command, monkeypatch, arguments, workers, cause):
    monkeypatch.setenv("ADVSUP_RAY_WORKERS", workers)
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        arguments = arguments.format(closed=unused.getsockname()[1])
        status, out, err = command("attack", "--dataset", "demo", *arguments.split())
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert cause in err
    assert list(Path().iterdir()) == []


def test_no_chunks_need_no_cluster():
    assert list(RayExecutor().map(abs, [])) == []


def test_a_model_that_cannot_be_pickled_is_refused():
    lock = threading.Lock()
    with pytest.raises(AdvsupError, match="cannot be sent.*file.py:name"):
        advsup.attack(
            lambda texts: lock and ["positive"] * len(texts),
            [("It was lovely.", "positive")],
            paraphraser="rules",
            ray=True,
        )


def work_here(work, **changes):
    """Give what the command gets from a worker for the chunk -3."""
    worker = Worker()
    if refusal := worker.load(replace(Assignment.of(work), **changes), "auto", 1):
        raise AdvsupError(refusal)
    return worker.reply(0, -3)[1].open()


def test_a_worker_gets_the_commands_variables():
    def work(chunk):
        return chunk, os.environ["ADVSUP_CACHE"]

    assert work_here(work) == (-3, "off")
    assert work_here(work, variables={"ADVSUP_CACHE": "there"}) == (-3, "there")


def test_a_node_with_another_advsup_is_named():
    with pytest.raises(AdvsupError, match=f"node {socket.gethostname()} .*runs advsup 0.0.1"):
        work_here(abs, advsup="advsup 0.0.1")


def test_a_file_that_a_node_lacks_is_named():
    class Work:
        def __reduce__(self):
            return load_classifier, ("model.py:predict",)

    with pytest.raises(AdvsupError, match="node .*model.py does not exist.*same paths"):
        work_here(Work())


def test_an_error_that_cannot_be_pickled_keeps_its_words():
    def work(chunk):
        raise ValueError("no good", threading.Lock())

    with pytest.raises(RuntimeError, match="ValueError.*no good"):
        work_here(work)
