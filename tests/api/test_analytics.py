import csv
import io

import pytest

from tests.support.http import Seat, ok, play_out, refusal, until


@pytest.fixture(scope="module")
def finished(server):
    """A rated match of a player whose name is a formula."""
    formula, rival = server.person("=1+1"), server.person("Zoë")
    terms = {"game": "gem-bids", "seats": ["me", "open"], "options": {"rounds": 1}}
    made = ok(formula.post("/matches", terms))
    ok(rival.post(f"/matches/{made['id']}/join", {"invite": made["invite"]}))
    seats = [Seat(formula, made["id"], 0), Seat(rival, made["id"], 1)]
    play_out(seats)
    until(lambda: ok(formula.get(f"/players/{formula.id}/stats"))["tables"]["ratings"]["rows"])
    return seats


def sheet(response):
    assert response.headers["content-type"] == "text/csv; charset=utf-8"
    return list(csv.DictReader(io.StringIO(response.content.decode("utf-8-sig"))))


def test_a_finished_matchs_figures_are_open_to_whoever_has_its_id(server, finished):
    tables = ok(server.nobody.get(f"/matches/{finished[0].match}/stats"))["tables"]
    assert [row["score"] for row in tables["progress"]["rows"][-2:]] == finished[0].view()["result"]["scores"]
    assert [row["name"] for row in tables["thinking"]["rows"]] == ["=1+1", "Zoë"]


def test_every_table_is_also_csv(server, finished):
    for path in (f"/matches/{finished[0].match}/stats", f"/players/{finished[0].person.id}/stats"):
        for name, table in ok(server.nobody.get(path))["tables"].items():
            found = sheet(server.nobody.get(f"{path}/{name}.csv"))
            assert [list(row) for row in found] == [list(table["columns"])] * len(table["rows"])
    endings = until(lambda: sheet(server.nobody.get("/games/gem-bids/stats/endings.csv", players=2)))
    assert "gems" in [row["ending"] for row in endings]


def test_a_name_that_is_a_formula_stays_text_in_a_spreadsheet(server, finished):
    ranks = sheet(server.nobody.get("/games/gem-bids/leaderboard.csv", limit=1000))
    names = {row["player"]: row["name"] for row in ranks}
    assert [names[seat.person.id] for seat in finished] == ["'=1+1", "Zoë"]
    thinking = sheet(server.nobody.get(f"/matches/{finished[0].match}/stats/thinking.csv"))
    assert thinking[0]["name"] == "'=1+1"


def test_an_unlisted_matchs_id_is_told_only_to_its_player(server, finished):
    own, path = finished[0], f"/players/{finished[0].person.id}"
    assert own.match in own.person.get(f"{path}/stats").text
    for response in (server.nobody.get(f"{path}/stats"), server.http.get(path), server.http.get("/stats")):
        assert (response.status_code, own.match in response.text) == (200, False)


def test_a_running_match_gives_nothing_away_even_to_its_players(server):
    ada, _ = server.match()
    ada.act()
    for path in ("/stats", "/stats/luck.csv"):
        assert refusal(ada.person.get(f"/matches/{ada.match}{path}")) == (409, "match_running")
    page = server.http.get(f"/matches/{ada.match}/stats")
    assert (page.status_code, "figure-" in page.text) == (200, False)


def test_a_private_match_is_for_its_players_alone(server):
    ada, _ = seats = server.match(visibility="private", options={"rounds": 1})
    play_out(seats)
    assert ok(ada.person.get(f"/matches/{ada.match}/stats"))["tables"]["progress"]["rows"]
    for path in ("/stats", "/stats/luck.csv"):
        assert refusal(server.person().get(f"/matches/{ada.match}{path}")) == (404, "not_found")
    assert server.http.get(f"/matches/{ada.match}/stats").status_code == 404


@pytest.mark.parametrize(
    ("path", "query", "refused"),
    [
        ("/games/chess/stats", {}, (404, "not_found")),
        ("/games/chess/leaderboard", {}, (404, "not_found")),
        ("/games/gem-bids/stats/nothing.csv", {}, (404, "not_found")),
        ("/players/nobody/stats", {}, (404, "not_found")),
        ("/games/gem-bids/stats", {"who": "cats"}, (422, "invalid_request")),
        ("/games/gem-bids/stats", {"players": 0}, (422, "invalid_request")),
        ("/games/gem-bids/stats", {"undone": "perhaps"}, (422, "invalid_request")),
        ("/games/gem-bids/stats", {"player": 2}, (422, "invalid_request")),
        ("/games", {"since": "2026-01-01"}, (422, "invalid_request")),
        ("/games/gem-bids/leaderboard", {"limit": 0}, (422, "invalid_request")),
    ],
)
def test_a_bad_request_is_refused(server, path, query, refused):
    assert refusal(server.nobody.get(path, **query)) == refused


def test_an_empty_history_gives_empty_pages_and_tables(parts):
    client, player = parts.app().test_client(), parts.commands.players.create("Ada")[0].id
    for path, words in {
        "/stats": "No match has finished yet",
        "/games/celestian/stats": "Nobody is rated yet",
        f"/players/{player}": "No rating yet",
    }.items():
        assert words in client.get(path).text
    tables = client.get("/api/v1/games/celestian/stats").json["tables"]
    assert "captures" in tables
    assert not any(table["rows"] for table in tables.values())
    assert client.get("/api/v1/games/celestian/leaderboard.csv").text.count("\n") == 1
