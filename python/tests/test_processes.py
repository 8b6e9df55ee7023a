"""Threads, signals, forks and clusters."""

import multiprocessing
import os
import signal
import threading
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from pathlib import Path

import pytest
from distributed import Client, LocalCluster

import vivarium
from vivarium import Universe

# Only a hang reaches it.
PATIENCE_SECONDS = 300
SWEEP = {"size": [(32, 32), (48, 24)], "density": [0.2, 0.35], "seeds": 60}


def boiling_soup():
    return Universe.soup(600, 600, 0.5, 1, rule="B34/S34")


def assert_ctrl_c_stops(endless_call):
    """The signal comes from a Python thread, which can run only if the call has released the GIL."""
    timer = threading.Timer(0.5, os.kill, (os.getpid(), signal.SIGINT))
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            timer.start()
            endless_call()
    finally:
        timer.cancel()
        signal.signal(signal.SIGINT, previous)


def test_ctrl_c_leaves_a_universe_at_a_whole_generation():
    soup = boiling_soup()
    assert_ctrl_c_stops(lambda: soup.advance(10**15))
    assert 0 < soup.generation < 10**15
    assert soup.advanced(3) == boiling_soup().advanced(soup.generation + 3)


def test_ctrl_c_stops_every_other_long_call():
    soup = boiling_soup()
    assert_ctrl_c_stops(lambda: soup.analyse(10**12))
    assert_ctrl_c_stops(lambda: soup.render("endless.gif", frames=1000, step=10**9))
    assert_ctrl_c_stops(lambda: vivarium.sweep(rule="B34/S34", density=0.5, max_generations=10**12))
    assert_ctrl_c_stops(lambda: vivarium.search(root="k_test", soups=10**12))
    assert soup == boiling_soup() and not list(Path().iterdir())
    assert_ctrl_c_stops(lambda: vivarium.search(root="k_test", soups=10**12, output="kept.json"))
    assert vivarium.SearchResult.open("kept.json").soups > 0


def population_later(universe):
    return universe.advanced(200).population


def test_a_forked_process_computes_after_its_parent_has_used_threads():
    soup = Universe.soup(3000, 3000, 0.4, 1)
    expected = population_later(soup)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(population_later, (soup,)).get(PATIENCE_SECONDS) == expected


@pytest.mark.parametrize("kind", [ThreadPoolExecutor, ProcessPoolExecutor])
def test_an_executor_gives_a_single_runs_result(kind):
    with kind(2) as executor:
        found = vivarium.search(soups=1001, root="k_test", executor=executor, tasks=7)
        assert found == vivarium.search(soups=1001, root="k_test") and found.soups == 1001
        of_random_root = vivarium.search(soups=2, executor=executor, tasks=2)
        assert of_random_root == vivarium.search(soups=2, root=of_random_root.root)
        assert vivarium.sweep(**SWEEP, executor=executor) == vivarium.sweep(**SWEEP)
        with pytest.raises(ValueError, match="explodes"):
            vivarium.search(soups=10, rule="B2/S", executor=executor)


class KillingHalfWay:
    """Dask's executor, but when half of the tasks are done and the rest have been sent, a worker is killed."""

    def __init__(self, client, tasks):
        self.client = client
        self.executor = client.get_executor()
        self.tasks = tasks
        self.futures = []

    def submit(self, *call):
        if len(self.futures) == self.tasks // 2:
            for future in self.futures:
                future.result(PATIENCE_SECONDS)
        self.futures.append(self.executor.submit(*call))
        if len(self.futures) == self.tasks:
            self.kill_a_busy_worker()
        return self.futures[-1]

    def kill_a_busy_worker(self):
        processes = self.client.run(os.getpid)
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not (busy := [worker for worker, tasks in self.client.processing().items() if tasks]):
            assert time.monotonic() < deadline and not all(future.done() for future in self.futures)
        os.kill(processes[busy[0]], signal.SIGKILL)
        self.killed = processes[busy[0]]


def test_a_cluster_that_loses_a_worker_gives_a_single_runs_result():
    searching = {"root": "k_test", "soups": 24_000}
    sweeping = {"size": (128, 128), "density": [0.2, 0.35], "seeds": 400}
    with LocalCluster(n_workers=3, threads_per_worker=1, dashboard_address=None) as cluster, Client(cluster) as client:
        for run, options in [(vivarium.search, searching), (vivarium.sweep, sweeping)]:
            client.wait_for_workers(3, PATIENCE_SECONDS)
            executor = KillingHalfWay(client, 16)
            assert run(**options, executor=executor, tasks=16) == run(**options)
            client.wait_for_workers(3, PATIENCE_SECONDS)
            assert executor.killed not in client.run(os.getpid).values()
