"""Two machines, one Redis and one bucket of a local S3 server."""

import re

import httpx
import pytest
from moto.server import ThreadedMotoServer

from benchmarks.running import TURNSTREAM, free_ports, is_ready, logged, supervised, until
from events.store import keys
from tests.archive.helpers import in_redis
from tests.support.server import ENVIRONMENT, turnstream
from tests.support.store import StoredMatch


@pytest.fixture
def s3():
    server = ThreadedMotoServer("127.0.0.1", 0, verbose=False)
    server.start()
    url = f"http://127.0.0.1:{server.get_host_and_port()[1]}"
    httpx.put(f"{url}/games", trust_env=False).raise_for_status()
    yield server, url
    server.stop()


def test_one_machine_archives_and_another_serves(parts, s3, tmp_path):
    server, url = s3
    keys_of_aws = {
        "AWS_ACCESS_KEY_ID": "test",
        "AWS_SECRET_ACCESS_KEY": "test",
        "AWS_EC2_METADATA_DISABLED": "true",
    }
    environment = (
        ENVIRONMENT
        | keys_of_aws
        | {"AWS_ENDPOINT_URL": url, "TURNSTREAM_REDIS_URL": parts.settings.redis_url}
    )
    seen, unseen = (StoredMatch.start(parts).play(99) for _ in range(2))
    running, export, [port] = StoredMatch.start(parts), seen.export(), free_ports(1)
    api = logged("api", [*TURNSTREAM, "api", "--port", port], tmp_path)
    api.environment = environment
    with (
        supervised() as supervisor,
        httpx.Client(base_url=f"http://127.0.0.1:{port}", trust_env=False, timeout=40) as http,
    ):
        supervisor.start(api)
        done = turnstream("archive", "--archive-url", "s3://games/turnstream", env=environment)
        assert "Archived 2 matches to s3://games/turnstream" in done.stdout, done.stderr
        assert in_redis(parts, seen.id) == {keys.RECEIPTS}
        assert len(re.findall(r"\.gz<", httpx.get(f"{url}/games", trust_env=False).text)) == 2
        until("the API node", lambda: is_ready(port))
        assert http.get(f"/api/v1/matches/{seen.id}/export").content == export
        server.stop()
        statuses = [http.get(f"/matches/{each.id}").status_code for each in (unseen, running)]
        assert statuses == [503, 200]
