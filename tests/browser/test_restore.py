"""An older backup is restored under open pages, streams and clients, and the lost numbers are used again."""

from concurrent.futures import ThreadPoolExecutor
from unittest.mock import Mock

import pytest
from playwright.sync_api import expect

from events.exports.format import read_export
from events.exports.verify import verify
from events.log.writer import Command
from tests.support.browser import Visitors, idle
from tests.support.http import PATIENCE, Seat, ok, play_out, refusal, until
from tests.support.server import turnstream
from tests.support.store import StoredMatch
from turnstream.client import Client
from turnstream.launcher.serving import opened
from turnstream.settings import Settings

RESTORED = "The match is restored from a backup."
EVENT_SOURCE = """address => {
    window.heard = [];
    window.source = new EventSource(address);
    source.onmessage = ({ data }) => heard.push(JSON.parse(data));
}"""


@pytest.fixture
def visitors(browser, own_server):
    opened = Visitors(browser, own_server)
    yield opened
    opened.close()
    assert opened.errors == []


def back_up(server):
    done = turnstream("backup", server.folder.with_name("backup"), "--data-dir", server.folder)
    assert done.returncode == 0, done.stderr


def restore(server):
    """Leaves the server stopped."""
    server.stop()
    server.folder = server.folder.with_name("restored")
    done = turnstream("restore", server.folder.with_name("backup"), "--data-dir", server.folder)
    assert done.returncode == 0, done.stderr


def since_last_start(events):
    """The hashes of the events from the latest number 1 on."""
    start = max(index for index, event in enumerate(events) if event["seq"] == 1)
    return [event["hash"] for event in events[start:]]


def test_streams_clients_and_pages_start_again_from_the_truth(own_server, visitors):
    server, followed, polls = own_server, [], Mock()
    ada, bo = server.match(options={"rounds": 2})
    ada.settled()
    back_up(server)

    def follow():
        with Client(server.url, patience=120) as client:
            for event in client.follow(ada.match):
                followed.append({"seq": event.seq, "hash": event.hash})

    def choose(view, prompt):
        return prompt.actions[0].action

    def play():
        with Client(server.url, bo.person.token, patience=120) as client:
            client.view = polls.view = Mock(wraps=client.view)
            return client.play(bo.match, bo.seat, choose)

    pool = ThreadPoolExecutor()
    try:
        following, playing = pool.submit(follow), pool.submit(play)
        lost = ada.when(lambda view: view["waiting"]["seats"] == [0])
        page = visitors.at(ada)
        page.evaluate(EVENT_SOURCE, f"/api/v1/matches/{ada.match}/stream")
        page.wait_for_function("hash => heard.at(-1)?.hash === hash", arg=lost["hash"])
        until(lambda: followed and followed[-1]["hash"] == lost["hash"])
        restore(server)
        # Played before anyone can connect, so that the numbers alone give nothing away.
        with opened(Settings(data_dir=server.folder)) as parts:
            match = StoredMatch(parts, ada.match, [ada.person.id, bo.person.id])
            parts.commands.matches.switch_chat(Command.of(ada.person.id), ada.match, False)
            match.act(0)
            assert match.record.version == lost["version"]
        server.start()
        expect(page.locator("#match")).to_contain_text(RESTORED)
        ada.when(lambda view: view["waiting"]["seats"] == [0])
        end = play_out([ada])
        assert playing.result(PATIENCE).hash == end["hash"]
        following.result(PATIENCE)
    finally:
        pool.shutdown(wait=False)
    truth = [event["hash"] for event in ada.events()]
    assert lost["hash"] not in truth
    # Without the hash, `play` would notice only when its poll ran out.
    polls.view.assert_any_call(bo.match, bo.seat, after=lost["version"], hash=lost["hash"])
    assert since_last_start(followed) == truth
    page.wait_for_function("hash => heard.at(-1).hash === hash", arg=end["hash"])
    assert since_last_start(page.evaluate("heard")) == truth


@pytest.mark.long
def test_any_player_may_call_off_a_restored_match_that_had_ended(own_server, visitors):
    server = own_server
    by_api, by_page, ended = [server.match(options={"rounds": 1}, visibility="public") for _ in range(3)]
    play_out(ended)
    export = ended[0].export()
    back_up(server)
    for seats in (by_api, by_page):
        play_out(seats)
    page = visitors.at(by_page[1])
    restore(server)
    server.start()
    assert ended[0].export() == export

    ordinary = server.match()
    for seat in ordinary:
        assert refusal(seat.post("/call-off")) == (403, "forbidden")
    assert visitors.at(ordinary[0]).locator("#call-off").count() == 0

    ada, bo = by_api
    assert [event["text"] for event in ada.events() if event["type"] == "MatchRestored"] == [
        f"{RESTORED} Any later moves are lost."
    ]
    assert refusal(Seat(server.person("Cy"), ada.match, 1).post("/call-off")) == (403, "not_your_seat")
    assert refusal(Seat(server.nobody, ada.match, 1).post("/call-off"))[0] == 401
    assert visitors.at(server.spectator(ada.match)).locator("#call-off").count() == 0
    ada.act()
    ok(bo.post("/call-off"))

    page.bring_to_front()
    page.get_by_role("button", name="Call it off").click()
    page.get_by_role("button", name="Confirm").click()
    idle(page, '[data-status="finished"]')
    expect(page.locator("#match")).to_contain_text("Bo calls the match off.")

    for seat in (ada, by_page[0]):
        result = seat.view()["result"]
        assert (result["winners"], result["reason"]) == ([], "abandoned")
        (caveat,) = verify(read_export(seat.export())).caveats
        assert "restored from a backup" in caveat
    until(
        lambda: (
            'turnstream_projection_lag_seconds{projection="ratings"} 0.0' in server.http.get("/metrics").text
        )
    )
    ranked = ok(server.nobody.get("/games/gem-bids/leaderboard"))["rows"]
    assert {row["player"] for row in ranked} == {seat.person.id for seat in ended}
