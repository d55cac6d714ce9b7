import json

import pytest
from click.testing import CliRunner

from tests.release.fixtures import releases
from tests.support.forgeries import Copy
from tests.support.store import StoredMatch
from turnstream.cli import main


@pytest.fixture
def match(parts):
    return StoredMatch.start(parts).play(99)


@pytest.fixture
def key(parts):
    return parts.app().test_client().get("/api/v1/signing-key").json["key"]


def verified(export, *options):
    done = CliRunner().invoke(main, ["verify", "-", *options], input=export, catch_exceptions=False)
    return done.exit_code, done.output


def test_a_finished_match_is_signed_with_the_published_key(match, key):
    status, said = verified(match.export(), "--key", key.upper())
    assert (status, f"signed with the key {key}.\n" in said) == (0, True)
    assert "Compare that with the server's key" in verified(match.export())[1]


def test_a_running_match_is_not_signed(parts):
    assert json.loads(StoredMatch.start(parts).export().splitlines()[0])["signature"] is None


def test_swapped_names_are_caught(match):
    status, said = verified(Copy.of(match.export()).swap_names().saved())
    assert (status, said.startswith("Not sound"), "signature" in said) == (1, True, True)


def test_a_forger_cannot_drop_the_signature_or_bring_their_own(match, key):
    unsigned, resigned = Copy.of(match.export()).swap_names(), Copy.of(match.export()).swap_names()
    unsigned.header["signature"] = None
    assert "its names are not covered" in verified(unsigned.saved())[1]
    for copy in (unsigned, resigned.sign(b"k" * 32)):
        assert verified(copy.saved(), "--key", key) == (1, "Not sound. It is not signed with that key.\n")


def test_names_are_signed_as_they_stand(parts, match, key):
    parts.commands.players.rename(match.people[0], "Ada L.")
    parts.commands.accounts.erase(match.people[1])
    words = json.loads(match.export().splitlines()[0])["words"]
    assert (words["{seat:0}"], "Bo" in words.values()) == ("Ada L.", False)
    assert verified(match.export(), "--key", key)[0] == 0


def test_an_export_of_the_first_release_is_sound_and_said_to_be_unsigned():
    first = next(release for release in releases() if release.name == "72c1805")
    status, said = verified(first.export("rated"))
    assert (status, said.startswith("Sound"), "It is unsigned" in said) == (0, True, True)


def test_a_receipt_may_be_as_short_as_the_audit_page_shows_it(match):
    entry = match.entries()[5]
    status, said = verified(match.export(), "--receipt", entry.head[:10])
    assert (status, f"is the hash of event {entry.version}." in said) == (0, True)
    status, said = verified(match.export(), "--receipt", entry.head[:9])
    assert (status, "too short" in said, "Not sound" in said) == (2, True, False)
    assert verified(match.export(), "--receipt", "0" * 10)[0] == 1
