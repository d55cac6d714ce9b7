import signal
import socket
import stat
import subprocess
import threading
from contextlib import suppress

import httpx
import psutil
import pytest

from events.store import keys
from tests.support.http import ok, play_out, refusal, until
from tests.support.outside_redis import DURABLE, refused, run, start_redis
from tests.support.server import ENVIRONMENT, TURNSTREAM, Server, is_alive, turnstream
from tests.support.store import another_process
from turnstream.launcher.supervisor import Supervisor, die_with_parent


def kill(processes):
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            process.kill()
    until(lambda: not any(map(is_alive, processes)))


@pytest.fixture(scope="module")
def own_server(tmp_path_factory):
    """Each test leaves it running."""
    with Server(tmp_path_factory.mktemp("own"), "--rate-limits", "off") as running:
        yield running


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_stop_leaves_no_process_and_a_restart_has_every_match(own_server, number):
    ada, _ = own_server.match()
    view, children = ada.settled(), own_server.children()
    with own_server.http.stream("GET", f"/api/v1/matches/{ada.match}/stream"):
        own_server.process.send_signal(number)
        assert own_server.process.wait(40) == 0
    assert len(children) >= 7
    assert not any(map(is_alive, children))
    assert "Traceback" not in own_server.log.read_text()
    own_server.start()
    assert ada.view() == view


def test_a_roll_that_is_due_when_its_worker_is_killed_is_made_once(own_server):
    own_server.match()[0].settled()
    (worker,) = own_server.children("--role chance")
    # Stopped while it waits on its queue, the worker is handed the job and dies with it.
    worker.suspend()
    ada, _ = own_server.match()
    assert ada.view()["waiting"]["on"] == "chance"
    kill([worker])
    ada.settled()
    assert [event["type"] for event in ada.events()].count("PrizeSet") == 1


def test_killing_everything_in_mid_play_loses_no_acknowledged_command(own_server):
    matches = [own_server.match(options={"rounds": 500}) for _ in range(3)]
    receipts = []

    def play(seats):
        with suppress(httpx.TransportError, AssertionError):
            while True:
                seat = seats[seats[0].settled()["waiting"]["seats"][0]]
                receipts.append((seat, seat.act()))

    players = [threading.Thread(target=play, args=(seats,)) for seats in matches]
    for player in players:
        player.start()
    until(lambda: len(receipts) > 40)
    kill([*own_server.children("redis"), *own_server.children(), psutil.Process(own_server.process.pid)])
    for player in players:
        player.join()
    own_server.start()
    for seat, receipt in receipts:
        assert seat.view(at=receipt["version"])["hash"] == receipt["hash"]
    for seats in matches:
        assert seats[0].settled()["waiting"]["on"] == "seats"


def test_with_redis_down_commands_get_503_and_then_work_again_by_themselves(own_server):
    ada, bo = own_server.match()
    prompt, supervisor = ada.settled()["prompt"], psutil.Process(own_server.process.pid)
    body = {"prompt": prompt["id"], "action": prompt["actions"][0]["action"]}
    supervisor.suspend()
    try:
        kill(own_server.children("redis"))
        response = ada.post("/actions", **body)
        assert (refusal(response), response.headers["Retry-After"]) == ((503, "store_unavailable"), "1")
        assert [own_server.http.get(path).status_code for path in ("/healthz", "/readyz")] == [200, 503]
        assert (
            own_server.http.get(f"/matches/{ada.match}", headers={"Accept": "text/html"}).status_code == 503
        )
    finally:
        supervisor.resume()
    until(lambda: ada.post("/actions", key="again", **body).status_code == 200)
    assert play_out([ada, bo])["result"]


def test_with_every_cache_and_projection_deleted_all_views_come_back_the_same(own_server):
    ada, bo = own_server.match(options={"rounds": 12})
    play_out([ada, bo])
    running, _ = own_server.match("black-hole-explorer")
    running.settled()

    def views():
        lists = [ok(seat.person.get("/me/matches")) for seat in (ada, running)]
        return [ada.view(), bo.view(at=205), bo.events(), running.view(), *lists]

    until(
        lambda: (
            [each["matches"][0]["version"] for each in views()[-2:] if each["matches"]]
            == [ada.view()["version"], running.view()["version"]]
        )
    )
    before, store = views(), own_server.parts.store
    assert store.redis.keys("ts:cache:*")
    matches = len(store.redis.keys(keys.LOG.pattern))
    for prefix in ("ts:cache:", "ts:view:", "rq:"):
        store.delete_under(prefix)
    own_server.stop()
    rebuilt = run("rebuild", "--data-dir", own_server.folder)
    assert (rebuilt.stdout, rebuilt.stderr) == (f"Rebuilt {matches} matches.\n", "")
    own_server.start()
    assert views() == before
    store.delete_under("ts:view:")
    until(lambda: views() == before)


def test_a_port_or_a_data_folder_in_use_gets_one_clear_line(server, tmp_path):
    folder = turnstream("serve", "--port", 0, "--data-dir", server.folder)
    with socket.create_server(("127.0.0.1", 0)) as taken:
        number = taken.getsockname()[1]
        port = turnstream(
            "serve", env=ENVIRONMENT | {"TURNSTREAM_PORT": str(number), "TURNSTREAM_DATA_DIR": tmp_path}
        )
    assert (port.returncode, port.stderr) == (
        1,
        f"Error: Port {number} is in use. Stop what is using it, or pass --port.\n",
    )
    assert (folder.returncode, folder.stderr.count("\n")) == (1, 1)
    assert f"{server.folder} is in use" in folder.stderr


def test_with_no_redis_and_no_installer_it_says_how_to_install_one(tmp_path):
    bare = ENVIRONMENT | {"PATH": str(tmp_path), "XDG_CACHE_HOME": str(tmp_path), "HOME": str(tmp_path)}
    done = turnstream("serve", "--port", 0, "--data-dir", tmp_path, env=bare)
    assert done.stderr == "Error: No Redis was found. Install Redis 7.0 or later, or pass --redis-url.\n"


@pytest.mark.parametrize("command", ["serve", "api", "worker"])
@pytest.mark.parametrize(
    "options", [["--proxies", 1], ["--host", "0.0.0.0", "--smtp-url", "smtp://127.0.0.1"]]
)
def test_a_server_whose_links_would_lead_nowhere_is_refused(command, options, tmp_path):
    assert "give --public-url" in refused(command, "--redis-url", f"unix://{tmp_path}/none", *options)


def test_under_an_https_address_the_cookie_is_secure_whatever_the_proxy_says(parts):
    for address, is_secure in (("https://games.example.org", True), ("http://games.example.org", False)):
        answer = another_process(parts, public_url=address).app().test_client().get("/sign-in")
        assert ("; Secure" in answer.headers["Set-Cookie"]) == is_secure


def test_a_password_in_an_option_is_used_and_leaves_the_process_list(tmp_path):
    with Supervisor() as supervisor:
        node = start_redis(supervisor, tmp_path, **DURABLE)
        node.client.config_set("requirepass", "hunter2")
        options = [
            "--redis-url",
            node.url.replace("://", "://:hunter2@"),
            f"--queue-url={node.url}?password=hunter2",
        ]
        options += ["--smtp-url", "smtps://me:hunter2@127.0.0.1:1"]
        command = [*TURNSTREAM, "worker", *options, "--role", "keeper"]
        with subprocess.Popen(command, env=ENVIRONMENT, preexec_fn=die_with_parent) as process:
            try:
                until(lambda: node.client.exists(keys.COPY()))
                assert psutil.Process(process.pid).cmdline() == [*TURNSTREAM, "worker", "--role", "keeper"]
            finally:
                process.kill()


def test_the_private_redis_is_durable_and_closed_to_others(server):
    config = server.parts.store.redis.config_get("appendfsync", "maxmemory-policy", "port", "unixsocket")
    socket_path = config.pop("unixsocket")
    assert config == {"appendfsync": "always", "maxmemory-policy": "noeviction", "port": "0"}
    assert stat.S_IMODE(server.folder.joinpath(socket_path).stat().st_mode) == 0o600
