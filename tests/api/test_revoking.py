"""What a revoked token, a deleted account and a refused command leave behind: nothing that works."""

from itertools import islice

import pytest

from api.streams.stream import STILL_HERE
from domain.contract.refusal import StalePrompt
from events.log.writer import Command
from events.people.players import token_id
from events.store import keys
from tests.support.http import Person, Seat, ok, refusal
from tests.support.inside import Device, Inside
from tests.support.store import StoredMatch

HOOK, LOGIN = "https://192.0.2.1/hook", {"login": "ada", "password": "correct horse"}
SIGNED_OUT = (401, "unauthorized")


@pytest.fixture
def site(parts, monkeypatch):
    # No worker runs, so nothing is posted there.
    monkeypatch.setattr("api.account_actions.checked_webhook", str)
    inside = Inside(parts)
    yield inside
    inside.parts.subscriber.close()


def holder(site, token):
    person = Person(site.http)
    person.token, person.headers = token, {"Authorization": f"Bearer {token}"}
    return person


def made_by(person):
    return holder(person, ok(person.post("/me/tokens"))["token"])


def link_of(person):
    return {"link": ok(person.get("/me"))["resume_link"].rpartition("/")[2]}


def resumed(site, link):
    return holder(site, ok(site.nobody.post("/sessions/resume", link))["token"])


def revoke(owner, other):
    ok(owner.send("DELETE", f"/me/tokens/{token_id(other.token)}"))


def sign_out(person):
    ok(person.send("DELETE", "/sessions/current"))


def work(*people):
    return [person.get("/me").is_success for person in people]


def test_a_private_link_ends_with_the_token_that_read_it(site):
    lent = made_by(ada := site.person())
    link = link_of(lent)
    revoke(ada, lent)
    assert refusal(site.nobody.post("/sessions/resume", link)) == (422, "invalid_request")
    assert work(resumed(site, link_of(ada))) == [True]


def test_tokens_end_with_the_one_that_they_came_from_and_no_others_do(site):
    ada = site.person()
    lent, own_bot, own_phone = made_by(ada), made_by(ada), resumed(site, link_of(ada))
    by_link, between, reader = resumed(site, link_of(lent)), made_by(lent), made_by(lent)
    grandchild, link = made_by(between), link_of(reader)
    sign_out(between)
    sign_out(reader)
    by_an_old_link = resumed(site, link)
    assert all(work(by_link, grandchild, by_an_old_link))
    revoke(ada, lent)
    assert not any(work(lent, by_link, grandchild, by_an_old_link))
    assert all(work(ada, own_bot, own_phone))


@pytest.mark.parametrize("revoker", [0, 1])
def test_a_program_can_replace_its_token(site, revoker):
    new = made_by(old := site.person())
    revoke((old, new)[revoker], old)
    assert work(old, new) == [False, True]
    revoke(new, made_by(new))
    ok(new.send("PUT", "/me/login", LOGIN))


def test_signing_out_ends_that_token_alone(site):
    bot, link = made_by(ada := site.person()), link_of(ada)
    sign_out(ada)
    assert work(ada, bot, resumed(site, link)) == [False, True, True]


def test_a_webhook_ends_with_the_token_that_set_it_and_no_other_reads_its_secret(site):
    ada = site.person()
    secret, lent = ok(ada.send("PATCH", "/me", {"webhook": HOOK}))["webhook_secret"], made_by(ada)
    assert ok(lent.get("/me"))["webhook_secret"] is None
    revoke(ada, lent)
    assert ok(ada.get("/me"))["webhook_secret"] == secret is not None
    setter = made_by(lent := made_by(ada))
    ok(setter.send("PATCH", "/me", {"webhook": HOOK}))
    sign_out(setter)
    revoke(ada, lent)
    assert ok(ada.get("/me"))["webhook"] is None


def test_signing_out_all_others_ends_their_webhook_but_not_your_own(site):
    ada = site.person()
    for setter, left in [(made_by(ada), None), (ada, HOOK)]:
        ok(setter.send("PATCH", "/me", {"webhook": HOOK}))
        assert ok(ada.post("/me/resume-link"))["webhook"] == left


def test_a_programs_token_cannot_give_a_guest_a_password_that_would_outlive_it(site):
    lent = made_by(ada := site.person())
    for each in (lent, resumed(site, link_of(lent))):
        assert refusal(each.send("PUT", "/me/login", LOGIN)) == (403, "forbidden")
    ok(resumed(site, link_of(ada)).send("PUT", "/me/login", LOGIN))


@pytest.mark.parametrize("end", [revoke, lambda owner, _: ok(owner.post("/me/resume-link"))])
def test_an_offer_of_the_seat_does_not_outlive_the_token(site, end):
    ada, _ = site.match()
    lent = Seat(made_by(ada.person), ada.match, 0)
    ok(lent.post("/handovers"))
    invite = lent.view()["seats"][0]["invite"]
    site.project()
    end(ada.person, lent.person)
    assert refusal(site.person().post(f"/matches/{ada.match}/join", {"invite": invite}))[1] == "bad_invite"


def test_a_stored_answer_is_not_given_to_a_revoked_token(site):
    lent, body = made_by(ada := site.person()), {"game": "gem-bids", "seats": ["me", "open"]}
    ok(lent.post("/matches", body, key="once"))
    revoke(ada, lent)
    assert refusal(lent.post("/matches", body, key="once")) == SIGNED_OUT


def test_an_open_stream_tells_a_revoked_token_nothing_more(site):
    ada, _ = site.match()
    lent, path = made_by(ada.person), f"/api/v1/matches/{ada.match}/stream?seat=0"
    with site.app.test_client().get(path, headers=lent.headers) as stream:
        chunks = iter(stream.response)
        assert b"MatchCreated" in next(chunks) + next(chunks)
        revoke(ada.person, lent)
        ada.act()
        assert list(islice(chunks, 2)) in ([], [STILL_HERE])


def test_a_view_that_was_waiting_tells_a_revoked_token_nothing(site, monkeypatch):
    ada, _ = site.match()
    lent = Seat(made_by(ada.person), ada.match, 0)

    def meanwhile(*_):
        site.parts.commands.tokens.revoke(ada.person.id, token_id(lent.person.token))
        StoredMatch(site.parts, ada.match, [ada.person.id]).act(0)

    monkeypatch.setattr("events.log.live.Subscription.wait", meanwhile)
    assert refusal(lent.get(after=ada.view()["version"], wait=5)) == SIGNED_OUT


def invitation(site):
    made = ok(site.person().post("/matches", {"game": "gem-bids", "seats": ["me", "open", "open"]}))
    return f"/matches/{made['id']}/join?invite={made['invite']}", site.spectator(made["id"])


ENDINGS = {
    "signed out": sign_out,
    "revoked": lambda person: revoke(person, person),
    "deleted": lambda person: ok(person.post("/me/deletion")),
}


@pytest.mark.parametrize("ending", ENDINGS)
def test_a_form_that_is_posted_again_brings_no_account_back(site, ending):
    (path, watcher), device = invitation(site), Device(site.app)
    form, before = device.form(path) | {"name": "Bo"}, device.copy()
    device.post(path, **form)
    second_click = before.copy()
    second_click.post(path, **form)
    assert second_click.token == device.token
    later_form, token = device.form("/games/gem-bids") | {"seats": ["me", "open"]}, device.token
    site.project()
    ENDINGS[ending](holder(site, token))
    version = watcher.view()["version"]
    assert [each.post(path, **form).status_code for each in (before, device)] == [403, 403]
    assert device.post("/games/gem-bids", **later_form).status_code == 401
    assert (before.token, watcher.view()["version"]) == (None, version)
    assert not site.parts.queries.players.owner_of(token)


def test_a_form_does_not_act_for_whoever_has_the_browser_since(site):
    (path, watcher), bo = invitation(site), site.person("Bo")
    device = Device(site.app)
    unnamed_join = device.form(path)
    device.post(path, **device.form(path), name="Cy")
    cy, deletion = holder(site, device.token), device.form("/me")
    assert device.post(path, **unnamed_join, name="Di").status_code == 403
    device.post(f"/resume/{link_of(bo)['link']}")
    assert device.post("/me", **deletion | {"change": "delete"}).status_code == 403
    assert work(bo, cy) == [True, False]
    assert [seat["name"] for seat in watcher.view()["seats"]] == ["Ada", "Cy", None]


def people_stored(site):
    redis = site.parts.store.redis
    return {key: redis.dump(key) for kind in ("player", "token") for key in redis.keys(f"ts:{kind}:*")}


def test_a_refused_form_keeps_neither_a_guest_nor_a_name(site):
    (path, _), unnamed = invitation(site), site.person("Guest")
    before = people_stored(site)
    for device in (Device(site.app), Device(site.app, unnamed.token)):
        form = device.form(path) | {"name": "Zenobia"}
        assert device.post(path, **form | {"invite": "wrong"}).status_code == 403
        assert device.post("/games/gem-bids", **form, seats=["me"] * 9).status_code == 422
    assert people_stored(site) == before


def test_a_refused_action_stores_none_of_its_text(site):
    ada, _ = site.match()
    writes = site.writes()
    assert refusal(ada.send({"type": "seal", "motto": "Before any bid"})) == (422, "illegal_action")
    assert site.writes() == writes


def test_an_action_that_loses_a_race_leaves_none_of_its_text(parts, monkeypatch):
    match = StoredMatch.start(parts).roll()
    match.act(0)
    players, prompt = parts.commands.players, match.view(0).prompt.id

    def overtaken(typed):
        monkeypatch.undo()
        players.keep(typed)
        match.do("act", 0, prompt, {"type": "seal", "motto": "First"})

    monkeypatch.setattr(players, "keep", overtaken)
    action = {"type": "seal", "motto": "Second"}
    with pytest.raises(StalePrompt):
        parts.commands.matches.act(Command.of(match.people[0]), match.id, 0, prompt, action)
    assert parts.store.redis.hvals(keys.TEXTS(match.people[0])) == [b"First"]
