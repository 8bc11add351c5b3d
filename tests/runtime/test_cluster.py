"""Clusters that are not as they should be. Each is started here, on the loopback address."""

import logging
import subprocess
import sys

import pytest

import shatterproof
from shatterproof.runtime import cluster

LOCAL = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "scheduler_port": 0}
SCHEDULER = f"""
from distributed import LocalCluster
cluster = LocalCluster(n_workers=0, processes=False, protocol="tcp", **{LOCAL})
print(cluster.scheduler_address, flush=True)
input()
"""


def test_workers_of_another_release_are_refused():
    from distributed import Client, LocalCluster

    with LocalCluster(n_workers=1, threads_per_worker=1, **LOCAL) as local, Client(local) as client:
        assert shatterproof.solve("gf:n=2", scheduler=local.scheduler_address).value == 2
        # The first release has no such function.
        client.run(lambda: delattr(cluster, "release"))
        with pytest.raises(shatterproof.InputError, match=r"worker at .* does not run this copy"):
            shatterproof.solve("gf:n=2", scheduler=local.scheduler_address)


def test_a_scheduler_that_dies_leaves_the_bounds_and_no_traceback(caplog, monkeypatch):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", SCHEDULER], **pipes) as scheduler:
        address = scheduler.stdout.readline().strip()
        monkeypatch.setattr(logging.getLogger("distributed.client"), "handlers", [caplog.handler])
        with pytest.warns(UserWarning, match="executor failed"):
            result = shatterproof.solve(
                "threshold:n=7", scheduler=address, progress=lambda bounds: scheduler.kill()
            )
    assert "lower" in result.certified
    assert "Traceback" not in caplog.text
