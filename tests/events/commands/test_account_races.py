"""One change to an account lands between another's checks and its write."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest
from freezegun import freeze_time

from domain.contract.refusal import InvalidRequest, LoginTaken, Refusal, Unauthorized
from events.commands.account_steps import AccountSteps
from events.commands.players import TypedText
from events.migrations import open_store
from events.people.players import token_id
from events.store import keys
from tests.support.store import confirm_address

PASSWORD, ADDRESS = "correct horse", "ada@example.org"


class Ada:
    """An account with a login and a confirmed address, at one of its devices."""

    def __init__(self, parts):
        self.parts, self.accounts, self.players = parts, parts.commands.accounts, parts.commands.players
        self.tokens = parts.commands.tokens
        player, self.token = self.players.create("Ada")
        self.id, self.asked_by = player.id, token_id(self.token)
        self.accounts.set_login(self.id, "ada", PASSWORD)
        confirm_address(parts, self.id, ADDRESS, PASSWORD)

    @property
    def account(self):
        return self.parts.queries.accounts.get(self.id)

    def link(self, purpose):
        return self.parts.queries.accounts.link(self.account, purpose)

    def sign_in(self, login="ada"):
        return self.tokens.sign_in(self.parts.queries.accounts.authenticate(login, PASSWORD), "")


@pytest.fixture
def ada(parts, monkeypatch):
    # Argon2 is slow by design, and is not what is tested here.
    monkeypatch.setattr("events.people.passwords.hashed", lambda password: f"hash of {password}")
    monkeypatch.setattr("events.people.passwords.matches", lambda stored, given: stored == f"hash of {given}")
    monkeypatch.setattr("events.people.passwords.decoy_hash", lambda: "")
    return Ada(parts)


@pytest.fixture
def before_next_step(monkeypatch):
    take = AccountSteps.take

    def arrange(meanwhile):
        def late(*arguments):
            monkeypatch.setattr(AccountSteps, "take", take)
            meanwhile()
            take(*arguments)

        monkeypatch.setattr(AccountSteps, "take", late)

    return arrange


def stored(parts):
    redis = parts.store.redis
    kinds = ("player", "login", "token", "address")
    return {key.decode(): redis.dump(key) for kind in kinds for key in redis.keys(f"ts:{kind}:*")}


CHANGES = {
    "rename": lambda ada: ada.players.rename(ada.id, "Eve", ada.asked_by),
    "token": lambda ada: ada.tokens.new_token(ada.id, "", ada.asked_by),
    "sign-in": Ada.sign_in,
    "login": lambda ada: ada.accounts.set_login(ada.id, "eve", "eve's own", PASSWORD, "", ada.asked_by),
    "address": lambda ada: ada.accounts.set_email(ada.id, "eve@example.org", PASSWORD, ada.asked_by),
    "webhook": lambda ada: ada.accounts.set_webhook(ada.id, "https://hooks.example", ada.asked_by),
    "private link": lambda ada: ada.accounts.renew_resume_link(ada.id, ada.asked_by),
    "deletion": lambda ada: ada.accounts.begin_deletion(ada.id, PASSWORD, ada.asked_by),
    "revocation": lambda ada: ada.tokens.revoke(ada.id, ada.asked_by, ada.asked_by),
    "reset": lambda ada: ada.accounts.reset_password(ada.link("reset"), "eve's own"),
}
OTHER_WRITES = {
    "notes": lambda ada: ada.parts.commands.chat.keep_notes(ada.id, "match", "A plan"),
    "typed text": lambda ada: ada.players.keep(TypedText(ada.id, {"A motto": "1"})),
    "seen": lambda ada: ada.parts.commands.chat.mark_seen(ada.id, "match", 3),
    "confirmation": lambda ada: ada.accounts.confirm_email(ada.link("confirm")),
}


@pytest.mark.parametrize("change", [*CHANGES, *OTHER_WRITES])
def test_nothing_outlives_a_deletion(parts, ada, before_next_step, change):
    before_next_step(lambda: ada.accounts.erase(ada.id))
    with pytest.raises(Refusal):
        (CHANGES | OTHER_WRITES)[change](ada)
    assert list(stored(parts)) == [keys.ERASED(ada.id)]


@pytest.mark.parametrize("change", CHANGES)
def test_nothing_that_the_old_password_allowed_outlives_a_new_one(parts, ada, before_next_step, change):
    link, after_reset = ada.link("reset"), []
    before_next_step(lambda: after_reset.append(ada.accounts.reset_password(link, "a new password")))
    with pytest.raises(Refusal):
        CHANGES[change](ada)
    assert [ada.account] == after_reset
    assert set(stored(parts)) == {keys.PROFILE(ada.id), keys.LOGIN("ada"), keys.of_address(ADDRESS)}


def test_a_deletion_also_drops_a_login_that_was_taken_meanwhile(parts, ada, before_next_step):
    before_next_step(lambda: CHANGES["login"](ada))
    ada.accounts.erase(ada.id)
    assert list(stored(parts)) == [keys.ERASED(ada.id)]


@pytest.mark.parametrize("change", ["login", "reset"])
def test_a_deletion_that_has_begun_refuses_a_new_password_but_not_for_ever(ada, before_next_step, change):
    before_next_step(lambda: CHANGES["deletion"](ada))
    with pytest.raises(Refusal):
        CHANGES[change](ada)
    with pytest.raises(Unauthorized, match="being deleted"):
        CHANGES[change](ada)
    with freeze_time() as time:
        time.tick(301)
        CHANGES[change](ada)
    assert ada.account.password_hash == "hash of eve's own"


def test_a_token_that_is_made_during_a_revocation_ends_with_its_maker(parts, ada, before_next_step):
    lent = token_id(ada.tokens.new_token(ada.id, "Lent", ada.asked_by))
    before_next_step(lambda: ada.tokens.new_token(ada.id, "Just in time", lent))
    ada.tokens.revoke(ada.id, lent, ada.asked_by)
    assert [token.id for token in parts.queries.players.tokens(ada.id)] == [ada.asked_by]


def test_notes_that_two_devices_save_at_once_are_both_kept(parts, ada, before_next_step):
    keep = parts.commands.chat.keep_notes
    before_next_step(lambda: keep(ada.id, "match", "From the phone", ""))
    keep(ada.id, "match", "From the laptop", "")
    assert parts.queries.chat.notes(ada.id, "match") == "From the phone\n\nFrom the laptop"


def test_pointers_that_a_crash_left_behind_count_for_nothing(parts, ada):
    redis, accounts = parts.store.redis, parts.queries.accounts
    redis.set(keys.TOKEN(token_id("revoked")), ada.id)
    redis.set(keys.LOGIN("former"), ada.id)
    redis.sadd(keys.of_address("former@example.org"), ada.id)
    assert parts.queries.players.owner_of("revoked") is None
    assert accounts.known_as("former") == accounts.known_as("former@example.org") == []
    ada.accounts.set_login(bo := ada.players.create("Bo")[0].id, "former", PASSWORD)
    assert accounts.with_login("former").id == bo


def test_of_many_who_want_a_login_at_once_one_gets_it(parts, ada):
    people = [ada.players.create("Bo")[0].id for _ in range(8)]

    def take(player):
        with suppress(LoginTaken):
            ada.accounts.set_login(player, "wanted", PASSWORD)
            return player

    with ThreadPoolExecutor(len(people)) as pool:
        (winner,) = filter(None, pool.map(take, people))
    assert [each for each in people if parts.queries.accounts.get(each).login] == [winner]
    assert parts.queries.accounts.with_login("wanted").id == winner


def test_a_first_login_with_a_bad_address_saves_nothing(parts, ada):
    bo, before = ada.players.create("Bo")[0].id, stored(parts)
    with pytest.raises(InvalidRequest, match="not an e-mail address"):
        ada.accounts.set_login(bo, "bo1", PASSWORD, email="bo@nowhere")
    assert stored(parts) == before


def test_both_requests_of_a_double_click_add_the_login(parts, ada):
    bo = ada.players.create("Bo")[0].id
    for _ in range(2):
        ada.accounts.set_login(bo, "bo1", PASSWORD, email="bo@example.org")
    assert [message.player for message in parts.outbox.claim_due(1)].count(bo) == 1


def test_an_older_stores_addresses_are_indexed(parts, ada):
    parts.store.redis.delete(keys.of_address(ADDRESS))
    parts.store.redis.hset(keys.STORE(), "format", 1)
    open_store(parts.store.redis)
    assert parts.queries.players.owner_of(ada.sign_in(ADDRESS)) == ada.id
