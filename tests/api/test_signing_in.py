"""The ways into an account, and where they lead."""

import re
from urllib.parse import quote

import pytest
from freezegun import freeze_time

from domain.contract.refusal import Unauthorized
from tests.support.inside import Device
from tests.support.store import StoredMatch, another_process, confirm_address

PASSWORD, ADDRESS = "correct horse", "home@example.org"


@pytest.fixture
def app(parts):
    # No worker runs, so nothing is sent there.
    return another_process(parts, smtp_url="smtp://127.0.0.1:9").app()


def member(parts, login, password=PASSWORD, player=None):
    player = player or parts.commands.players.create(login.title())[0].id
    parts.commands.accounts.set_login(player, login, password)
    confirm_address(parts, player, ADDRESS, password)
    return player


def link_for(parts, player, purpose):
    return f"/{purpose}/{parts.queries.accounts.link(parts.queries.accounts.get(player), purpose)}"


def test_the_password_picks_among_the_accounts_of_one_address(parts):
    ada, bo = member(parts, "ada"), member(parts, "bob", "another one")
    sign_in = parts.queries.accounts.authenticate
    assert [sign_in(" Home@Example.org", each).id for each in (PASSWORD, "another one")] == [ada, bo]
    member(parts, "cyd")
    with pytest.raises(Unauthorized, match="Use a login: ada, cyd"):
        sign_in(ADDRESS, PASSWORD)


def test_a_login_that_is_someone_elses_address_does_not_shut_them_out(parts):
    ada = member(parts, "ada")
    parts.commands.accounts.set_login(parts.commands.players.create("Eve")[0].id, ADDRESS, "eve's own")
    assert parts.queries.accounts.authenticate(ADDRESS, PASSWORD).id == ada


def test_only_a_confirmed_address_signs_in_and_a_stranger_learns_nothing(parts, app, monkeypatch):
    member(parts, "ada")
    member(parts, "bob")
    parts.commands.accounts.set_email(member(parts, "cyd"), "new@example.org", PASSWORD)
    client, hashes = app.test_client(), []
    body = {"login": "new@example.org", "password": PASSWORD}
    assert client.post("/api/v1/sessions", json=body).status_code == 401
    monkeypatch.setattr("events.people.passwords.matches", lambda *_: hashes.append(1))

    def learnt(address):
        hashes.clear()
        refused = client.post("/api/v1/sessions", json={"login": address, "password": "a guess"})
        asked = client.post("/api/v1/password-resets", json={"login": address})
        return refused.text, len(hashes), asked.status_code, asked.text

    assert learnt(ADDRESS) == learnt("new@example.org") == learnt("nobody@example.org")


def test_a_reset_by_address_mails_each_account_and_lands_where_it_was_going(parts, app):
    people, goal = [member(parts, "ada"), member(parts, "bob")], "/matches/abc/join?invite=A-b_9"
    laptop, phone = Device(app), Device(app)
    laptop.post(laptop.link(f"/sign-in?next={quote(goal)}", "Forgot your password\\?"), login=ADDRESS)
    assert {each.player for each in parts.outbox.claim_due(1) if each.kind == "reset"} == set(people)
    link = link_for(parts, people[1], "reset")
    going_to = re.search(r'"going_to" value="([^"]+)"', phone.get(link).text)[1]
    # The second is the other half of a double click.
    for _ in range(2):
        assert phone.post(link, password="a new password", going_to=going_to).location == goal
    assert laptop.post(link, password="yet another").location == link


@pytest.mark.parametrize("goal", ["//other.example", "/\\other.example", "https://other.example", "/\t/x"])
def test_sign_in_leads_to_no_other_site(parts, app, goal):
    member(parts, "ada")
    answer = Device(app).post(f"/sign-in?next={quote(goal)}", login="ada", password=PASSWORD)
    assert answer.location == "/me/matches"


@pytest.mark.parametrize("goal", ["/me", "/me/matches?offset=40", "/me/next"])
def test_a_page_of_ones_own_is_returned_to_after_sign_in(parts, app, goal):
    member(parts, "ada")
    device = Device(app)
    assert device.post(device.get(goal).location, login="ada", password=PASSWORD).location == goal


def test_an_invite_and_a_private_match_are_returned_to_after_sign_in(parts, app):
    match = StoredMatch.start(parts, visibility="private")
    member(parts, "bob", player=match.people[1])
    eve, token = parts.commands.players.create("Eve")
    made = app.test_client().post(
        "/api/v1/matches",
        json={"game": "gem-bids", "seats": ["me", "open"]},
        headers={"Authorization": f"Bearer {token}"},
    )
    invite = f"/matches/{made.json['id']}/join?invite={made.json['invite']}"
    for goal, words in [(invite, "Sign in"), (f"/matches/{match.id}/replay?at=2", "sign in")]:
        device = Device(app, parts.commands.tokens.new_token(eve.id, ""))
        assert device.post(device.link(goal, words), login=ADDRESS, password=PASSWORD).location == goal
        assert device.get(goal).status_code == 200


def test_a_mails_link_goes_straight_on_only_for_someone_at_that_table(parts, app):
    match = StoredMatch.start(parts)
    people = [member(parts, "bob", player=match.people[1]), member(parts, "eve")]
    devices = [Device(app, parts.commands.tokens.new_token(each, "")) for each in people]
    assert [each.get(f"/sign-in?next=/matches/{match.id}").status_code for each in devices] == [303, 200]


def test_both_requests_of_a_double_click_say_that_the_account_is_deleted(parts, app):
    player, token = parts.commands.players.create("Ada")
    for device in [Device(app, token), Device(app, token)]:
        device.post("/me", change="delete", player=player.id)
        assert "Your account is deleted." in device.get("/").text


@pytest.mark.parametrize(("purpose", "seconds"), [("reset", 3600), ("confirm", 7 * 24 * 3600)])
def test_a_mailed_link_expires(parts, app, purpose, seconds):
    ada, device = member(parts, "ada"), Device(app)
    with freeze_time() as time:
        link = link_for(parts, ada, purpose)
        time.tick(seconds)
        assert device.get(link).status_code == 200
        time.tick(1)
        before = parts.queries.accounts.get(ada)
        device.post(link, password="a new password")
        assert "has expired" in device.get(link).text
        assert parts.queries.accounts.get(ada) == before


def test_a_private_link_and_an_unsubscribe_link_do_not_expire(parts, app):
    links = [link_for(parts, parts.commands.players.create("Bo")[0].id, "resume")]
    links += [link_for(parts, member(parts, "ada"), "unsubscribe")]
    with freeze_time() as time:
        time.tick(3 * 365 * 24 * 3600)
        assert [app.test_client().get(link).status_code for link in links] == [200, 200]
