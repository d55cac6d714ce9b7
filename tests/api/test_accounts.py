import json
import re
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from events.commands.tokens import MAX_TOKENS
from events.exports.format import read_export
from events.exports.verify import verify
from events.store import keys
from tests.support.http import Person, Site, ok, refusal, until
from tests.support.receivers import Hook
from tests.support.store import another_process
from turnstream import Client

PASSWORD = "correct horse"


def with_login(person, mailbox=None):
    person.login, person.email = f"Üser{person.id}", f"{person.id}@example.org"
    ok(person.send("PUT", "/me/login", {"login": person.login, "password": PASSWORD}))
    if mailbox:
        ok(person.send("PUT", "/me/email", {"email": person.email, "current_password": PASSWORD}))
        ok(person.post("/email-confirmations", {"link": last_part(mailbox.link(person.email, "Confirm"))}))
    return person


def last_part(link):
    return link.rpartition("/")[2]


def holder(server, answer):
    person = Person(server.http)
    person.headers = {"Authorization": f"Bearer {answer['token']}"}
    return person


def sign_in(server, login, password=PASSWORD):
    return server.nobody.post("/sessions", {"login": login, "password": password})


def test_a_guest_adds_a_login_and_carries_on_from_another_device(server):
    ada = with_login(server.person())
    assert (
        refusal(sign_in(server, ada.login, "wrong"))
        == refusal(sign_in(server, "nobody"))
        == (401, "unauthorized")
    )
    elsewhere = holder(server, ok(sign_in(server, ada.login.upper())))
    assert ok(elsewhere.get("/me"))["id"] == ada.id
    ok(elsewhere.send("DELETE", "/sessions/current"))
    assert [person.get("/me").status_code for person in (elsewhere, ada)] == [401, 200]
    taken = server.person().send("PUT", "/me/login", {"login": ada.login.lower(), "password": PASSWORD})
    assert refusal(taken) == (409, "login_taken")


def test_changing_a_password_takes_the_old_one_and_signs_out_the_rest(server):
    ada = with_login(server.person())
    elsewhere, body = (
        holder(server, ok(sign_in(server, ada.login))),
        {"login": ada.login, "password": "another one"},
    )
    assert refusal(ada.send("PUT", "/me/login", body)) == (403, "forbidden")
    ok(ada.send("PUT", "/me/login", body | {"current_password": PASSWORD}))
    assert [person.get("/me").status_code for person in (elsewhere, ada)] == [401, 200]


def test_a_guests_private_link_works_until_it_is_replaced_or_a_password_is_set(server):
    ada = server.person()
    first = last_part(ok(ada.get("/me"))["resume_link"])
    elsewhere = holder(server, ok(server.nobody.post("/sessions/resume", {"link": first})))
    assert ok(elsewhere.get("/me"))["id"] == ada.id
    second = last_part(ok(ada.post("/me/resume-link"))["resume_link"])
    assert server.nobody.post("/sessions/resume", {"link": first}).status_code == 422
    assert elsewhere.get("/me").status_code == 401
    with_login(ada)
    assert server.nobody.post("/sessions/resume", {"link": second}).status_code == 422


def test_a_mailed_reset_works_once_and_revokes_every_token(server, mailbox):
    ada = with_login(server.person(), mailbox)
    asked = [server.nobody.post("/password-resets", {"login": login}) for login in (ada.login, "nobody")]
    assert [(each.status_code, each.content) for each in asked] == [(202, b"")] * 2
    body = {"link": last_part(mailbox.link(ada.email, "Reset")), "password": "a new password"}
    ok(server.nobody.post("/password-resets/finish", body))
    assert server.nobody.post("/password-resets/finish", body).status_code == 422
    assert (ada.get("/me").status_code, sign_in(server, ada.login, "a new password").status_code) == (
        401,
        201,
    )


def test_one_click_unsubscribes(server, mailbox):
    ada, bo = server.match()
    with_login(ada.person, mailbox)
    ok(bo.post("/resign"))
    (mail,) = until(lambda: mailbox.of(ada.person.email, "is over"))
    link = mail["List-Unsubscribe"].strip("<>")
    server.http.get(link)
    assert ok(ada.person.get("/me"))["mail_notices"]
    server.http.post(link, data={"List-Unsubscribe": "One-Click"})
    assert not ok(ada.person.get("/me"))["mail_notices"]


def test_tokens_are_made_and_revoked_by_their_owner_alone(server):
    ada = server.person()
    made = ok(ada.post("/me/tokens", {"label": "my bot"}))
    assert [token["label"] for token in ok(holder(server, made).get("/me/tokens"))["tokens"]][1:] == [
        "my bot"
    ]
    assert server.person().send("DELETE", f"/me/tokens/{made['id']}").status_code == 404
    ok(ada.send("DELETE", f"/me/tokens/{made['id']}"))
    assert holder(server, made).get("/me").status_code == 401


def test_signing_in_at_the_limit_of_tokens_drops_the_oldest_sign_in(parts):
    player, kept = parts.commands.players.create("Ada")
    account = parts.queries.accounts.get(player.id)
    tokens = [parts.commands.tokens.sign_in(account, "A browser") for _ in range(MAX_TOKENS + 1)]
    assert len(parts.queries.players.tokens(player.id)) == MAX_TOKENS
    assert parts.queries.players.owner_of(kept) == parts.queries.players.owner_of(tokens[-1]) == player.id


def everything_stored(redis):
    for key in redis.scan_iter():
        readers = {b"string": redis.get, b"hash": redis.hgetall, b"stream": redis.xrange}
        readers |= {
            b"list": lambda key: redis.lrange(key, 0, -1),
            b"zset": lambda key: redis.zrange(key, 0, -1),
        }
        yield f"{key} {readers.get(redis.type(key), str)(key)}"


def test_deleting_an_account_erases_the_person_and_leaves_the_match_verifiable(server, mailbox):
    ada, bo = server.match()
    person = with_login(ada.person, mailbox)
    ok(person.send("PATCH", "/me", {"name": "Zenobia"}))
    ada.act()
    ada.act({"type": "seal", "motto": "Zenobia's motto"})
    ok(person.post(f"/matches/{ada.match}/chat", {"text": "Zenobia says hello"}))
    ok(person.send("PUT", f"/matches/{ada.match}/notes", {"text": "Zenobia's plan"}))
    until(lambda: ok(person.get("/me/matches"))["matches"])
    personal = ("Zenobia", person.email, f"ser{person.id}")
    stored = "".join(everything_stored(server.parts.store.redis))
    assert all(word in stored for word in personal)
    assert person.token not in stored
    assert PASSWORD not in stored
    assert person.post("/me/deletion").status_code == 403
    ok(person.post("/me/deletion", {"current_password": PASSWORD}))
    stored = "".join(everything_stored(server.parts.store.redis))
    assert not any(word in stored for word in personal)
    view = bo.view()
    assert (view["seats"][0]["name"], view["board"]["players"][0]["motto"]) == ("Former player", "(erased)")
    assert verify(read_export(bo.export())).local.match.record.result.winners == (1,)
    assert person.get("/me").status_code == sign_in(server, person.login).status_code == 401


def test_a_webhook_that_does_not_answer_delays_no_move_and_no_roll(server):
    with Hook() as hook:
        hook.may_answer.clear()
        ada, bo = server.match()
        ok(bo.person.send("PATCH", "/me", {"webhook": hook.url}))
        ada.act()
        until(lambda: hook.posts)
        for seat in (ada, bo, bo, ada):
            seat.act()
        assert ada.settled()["board"]["round"] == 1
        assert json.loads(hook.posts[0][2])["notice"]["kind"] == "turn"
        ok(bo.person.send("PATCH", "/me", {"webhook": ""}))


TRIES = "*sign-ins*"


def test_checking_a_password_holds_up_no_other_request(own_server):
    person = with_login(own_server.person())
    profile, redis = keys.PROFILE(person.id), own_server.parts.store.redis
    redis.hset(profile, "password_hash", redis.hget(profile, "password_hash").replace(b"t=2", b"t=2000"))
    counted = sum(map(int, redis.mget(redis.keys(TRIES))))
    with ThreadPoolExecutor() as pool:
        signing_in = pool.submit(sign_in, own_server, person.login)
        # The try is counted just before the hashing, which takes longer than this test.
        until(lambda: sum(map(int, redis.mget(redis.keys(TRIES)))) > counted)
        for _ in range(20):
            ok(own_server.nobody.get("/games"))
        assert not signing_in.done()
        for child in own_server.children("--listening-on"):
            child.kill()


def site_of(parts, **settings):
    app = another_process(parts, **settings).app()
    return Site(httpx.Client(transport=httpx.WSGITransport(app), base_url="http://inside"))


@pytest.fixture
def limited(parts):
    return site_of(parts, rate_limits=True)


def test_a_class_of_40_behind_one_address_is_never_stopped(limited):
    for number in range(40):
        pupil = with_login(limited.person(f"Pupil {number}"))
        assert sign_in(limited, pupil.login, "a slip").status_code == 401
        assert sign_in(limited, pupil.login).status_code == 201
        assert pupil.post("/matches", {"game": "gem-bids", "seats": ["me", "open"]}).status_code == 201


def test_guessing_signing_up_and_commanding_too_fast_are_stopped(limited):
    ada = with_login(limited.person())
    for most, attempt in [
        (15, lambda: sign_in(limited, ada.login, "a guess")),
        (399, lambda: limited.nobody.post("/players", {"name": "x"})),
        (899, lambda: ada.post("/matches/none/resign", {"seat": 0})),
    ]:
        responses = [attempt() for _ in range(most + 1)]
        assert responses[-2].status_code != 429
        assert refusal(responses[-1]) == (429, "rate_limited")
        assert int(responses[-1].headers["Retry-After"]) > 0


FORWARDED = {"X-Forwarded-Proto": "https", "X-Forwarded-Host": "games.example", "X-Forwarded-Prefix": "/play"}


def test_behind_a_proxy_links_cookies_and_limits_follow_the_outside(parts):
    site = site_of(parts, proxies=1, rate_limits=True)
    link = ok(site.person().send("GET", "/me", headers=FORWARDED))["resume_link"]
    page = site.http.get("/", headers=FORWARDED)
    assert link.startswith("https://games.example/play/resume/")
    assert re.search(r'href="/play/static/v-\w+/theme.css"', page.text)
    assert "Secure" in page.headers["Set-Cookie"]
    assert "script-src 'self';" in page.headers["Content-Security-Policy"]

    def guess(address):
        body, headers = {"login": "ada", "password": "a guess"}, {"X-Forwarded-For": f"made-up, {address}"}
        return site.nobody.post("/sessions", body, headers=headers).status_code

    assert [guess("192.0.2.1") for _ in range(16)][-1] == 429
    assert guess("192.0.2.2") == 401


def test_with_no_proxy_its_headers_are_not_believed(parts):
    link = ok(site_of(parts).person().send("GET", "/me", headers=FORWARDED))["resume_link"]
    assert link.startswith("http://inside/resume/")


def test_a_mail_scanner_that_looks_at_a_link_changes_nothing(parts):
    accounts, pages = parts.queries.accounts, parts.app().test_client()
    player = parts.commands.players.create("Ada")[0].id
    parts.commands.accounts.set_login(player, "ada", PASSWORD)
    parts.commands.accounts.set_email(player, "ada@example.org", PASSWORD)
    before = accounts.get(player)
    for purpose in ("confirm", "unsubscribe"):
        for look in (pages.head, pages.get):
            assert look(f"/{purpose}/{accounts.link(before, purpose)}").status_code == 200
    assert accounts.get(player) == before


def test_a_programs_account_is_marked(server):
    with Client.guest(server.url, "Dicey", program=True) as client:
        me = client.request("GET", "/me")
    assert me["program"] is server.parts.queries.players.is_program(me["id"]) is True
    assert ok(server.person().get("/me"))["program"] is False
    assert server.nobody.post("/players", {"name": "Dicey", "program": "yes"}).status_code == 422


def test_preferences_are_saved_together_or_not_at_all(server):
    ada = server.person()
    assert ada.send("PATCH", "/me", {"name": "Eve", "webhook": "ftp://hooks.example"}).status_code == 422
    assert ok(ada.get("/me"))["name"] == "Ada"
