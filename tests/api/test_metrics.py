import os
import subprocess
import sys
from collections import Counter
from contextlib import ExitStack
from datetime import timedelta
from pathlib import Path

from freezegun import freeze_time
from prometheus_client.parser import text_string_to_metric_families

from tests.api.test_accounts import site_of
from tests.support.server import ENVIRONMENT
from tests.support.store import StoredMatch

REQUESTS = "request_duration_seconds_count"


def scrape(site):
    """Each figure by its name and its labels' values."""
    response = site.http.get("/metrics")
    assert response.headers["Content-Type"].startswith("text/plain; version=0.0.4")
    return Counter(
        {
            (each.name.removeprefix("turnstream_"), *dict(sorted(each.labels.items())).values()): each.value
            for family in text_string_to_metric_families(response.text)
            for each in family.samples
        }
    )


def test_requests_are_counted_by_their_routes_pattern(parts):
    site = site_of(parts)
    ada, _ = site.match()
    before = scrape(site)
    ada.view()
    ada.view(after=10**6, wait=0.05)
    site.http.get("/reset/a-secret")
    site.http.request("MADE-UP", "/made-up")
    since = scrape(site) - before
    assert {name[1:]: count for name, count in since.items() if name[0] == REQUESTS} == {
        ("GET", "/metrics", "200"): 1,
        ("GET", "/api/v1/matches/<match_id>", "200"): 1,
        ("GET", "/api/v1/matches/<match_id>?wait", "200"): 1,
        ("GET", "/reset/<link>", "422"): 1,
        ("other", "other", "404"): 1,
    }
    assert since["request_duration_seconds_sum", "GET", "/api/v1/matches/<match_id>?wait", "200"] >= 0.05


def test_due_rolls_and_projection_lag_grow_until_the_workers_come(parts):
    matches = [StoredMatch.start(parts) for _ in range(3)]
    with freeze_time(timedelta(seconds=100), tick=True):
        behind = scrape(site_of(parts))
    lags = {name[1]: seconds for name, seconds in behind.items() if name[0] == "projection_lag_seconds"}
    assert (behind["due_matches", "chance"], behind["due_matches", "bot"], behind["store_up",]) == (3, 0, 1)
    assert len(lags) == len(parts.projections)
    assert 100 <= behind["due_oldest_seconds", "chance"] < 200
    assert 100 <= lags["list"] < 200
    assert behind["store_memory_used_bytes",] > 100_000
    for match in matches:
        match.roll()
    parts.projector(parts.queries.match_list).catch_up()
    after = scrape(site_of(parts))
    assert after["due_matches", "chance"] == after["projection_lag_seconds", "list"] == 0
    assert after["projection_lag_seconds", "notices"] > 0


def test_the_shared_folder_of_a_killed_server_is_removed_by_the_next_and_a_running_ones_is_not():
    code = (
        "import os, sys; from turnstream.launcher.metrics_folder import MetricsFolder as M; folder = M();"
        "print(os.environ['PROMETHEUS_MULTIPROC_DIR'], flush=True); sys.stdin.read(); folder.remove()"
    )
    with ExitStack() as stack:

        def start():
            pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
            process = stack.enter_context(
                subprocess.Popen([sys.executable, "-c", code], env=ENVIRONMENT, **pipes)
            )
            folder = Path(process.stdout.readline().decode().strip())
            os.utime(folder, (0, 0))
            return process, folder

        (killed, abandoned), (_, held) = start(), start()
        killed.kill()
        killed.wait()
        start()
        assert (abandoned.exists(), held.exists()) == (False, True)
    assert not held.exists()
