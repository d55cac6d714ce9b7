"""Checking a match as a player does: on the audit page, and on the page that can be saved."""

import pytest
from playwright.sync_api import expect

from domain.match.upkeep import note_restore
from events.log.writer import Command
from tests.browser.test_accessibility import grave_faults
from tests.release.fixtures import releases
from tests.support.browser import await_turn, fits_its_window, idle, screenshot, version
from tests.support.forgeries import Copy
from tests.support.http import Seat, ok, play_out
from tests.support.server import turnstream

SOUND = "The record and the dice are sound."
NO_WEB_CRYPTO = "delete Crypto.prototype.subtle"


@pytest.fixture(scope="module")
def finished(server):
    ada, bo = server.match(options={"rounds": 2})
    play_out([ada, bo])
    return ada


def audit(visitors, seat, **options):
    return visitors.open(f"/matches/{seat.match}/audit", seat.person, **options)


def result(page):
    page.wait_for_selector("#check-result .banner")
    return page.inner_text("#check-result")


def press_check(page):
    page.get_by_role("button", name="Check this match").click()
    return result(page)


def choose(page, file):
    page.set_input_files("#check-file", {"name": "match.jsonl", "mimeType": "text/plain", "buffer": file})


def check_file(page, file):
    choose(page, file)
    return result(page)


def bid(page):
    """Returns the version at which the page then stands."""
    await_turn(page)
    before = version(page)
    page.locator("#match [data-plays]").first.click()
    idle(page, f':not([data-version="{before}"])')
    return version(page)


def keep(page, match, text):
    script = "async ([match, text]) => (await import('/static/kept_receipts.js')).keepReceipts(match, text)"
    page.evaluate(script, [match, text])


def kept(page, match):
    return page.evaluate("async (id) => (await import('/static/kept_receipts.js')).keptReceipts(id)", match)


@pytest.mark.parametrize("size", [(1366, 768), (390, 844)], ids=["laptop", "phone"])
def test_the_button_says_what_is_proved_and_what_is_not(visitors, finished, size):
    page = audit(visitors, finished)
    page.set_viewport_size({"width": size[0], "height": size[1]})
    page.evaluate(NO_WEB_CRYPTO)
    screenshot(page, f"check-before-{size[0]}")
    assert SOUND in press_check(page)
    proved, unproved = page.inner_text(".proved"), page.inner_text(".unproved")
    assert f"All {finished.view()['version']} events" in proved
    assert "signed by this server" in proved
    assert all(words in unproved for words in ("turnstream verify", "operator knew", "no receipts"))
    assert "fork" not in unproved
    screenshot(page, f"check-sound-{size[0]}")
    assert grave_faults(page) == []
    assert fits_its_window(page)


def test_a_forks_inherited_rolls_are_not_proved(visitors, finished):
    at = next(event["seq"] for event in finished.events() if event["decision"])
    made = ok(finished.person.post(f"/matches/{finished.match}/forks", {"at": at, "seats": ["me", "me"]}))
    fork = Seat(finished.person, made["id"], 0)
    ok(fork.post("/resign"))
    page = audit(visitors, fork)
    assert SOUND in press_check(page)
    assert "that this fork copied" in page.inner_text(".unproved")


def test_a_saved_file_is_checked_and_its_first_bad_event_is_named(visitors, finished):
    page, copy = audit(visitors, finished, width=390), Copy.of(finished.export())
    assert SOUND in check_file(page, copy.saved())
    copy.events[6]["time"] += 1
    assert "The first bad event is number 7." in check_file(page, copy.saved())
    screenshot(page, "check-unsound-390")
    assert grave_faults(page) == []
    assert "This file cannot be checked." in check_file(page, b"name,score\n")


def test_an_unsigned_file_of_another_match_is_said_to_be_both(visitors, finished):
    page = audit(visitors, finished)
    text = check_file(page, releases()[0].export("rated"))
    assert SOUND in text
    assert "another match than this page's" in text
    assert "It is unsigned" in page.inner_text(".unproved")
    assert "signed" not in page.inner_text(".proved")


def test_swapped_names_break_the_signature_or_show_another_key(visitors, finished):
    page, copy = audit(visitors, finished), Copy.of(finished.export()).swap_names()
    assert "Not sound. The signature does not fit" in check_file(page, copy.saved())
    assert "played by Bo, Ada" in check_file(page, copy.sign(bytes(32)).saved())
    assert "its names may be false" in page.inner_text("#check-result .banner.caution")
    assert "by another key" in page.inner_text(".unproved")
    assert "signed" not in page.inner_text(".proved")


def test_text_from_a_file_stays_text(visitors, finished):
    page, copy = audit(visitors, finished, width=390), Copy.of(finished.export())
    copy.header["words"] |= {"{seat:0}": "<img src=x>`a`", "{seat:1}": "W" * 9999}
    copy.header["signature"] = None
    assert "<img src=x>`a`" in check_file(page, copy.saved())
    assert fits_its_window(page)
    copy.header["match"] = "<img src=y>"
    assert "<img src=y>" in check_file(page, copy.saved())
    assert page.locator("#check img").count() == 0


def test_a_server_that_does_not_answer_proves_nothing(visitors, finished):
    page = audit(visitors, finished)
    page.route("**/signing-key", lambda route: route.abort())
    assert "could not be fetched" in press_check(page)
    assert "signed" not in page.inner_text(".proved")
    page.route("**/export*", lambda route: route.fulfill(status=503, body=""))
    assert "Nothing was checked." in press_check(page)


def test_the_receipts_of_own_moves_are_kept_checked_and_copied_out(server, visitors, tmp_path):
    ada, bo = server.match(options={"rounds": 3})
    page = visitors.at(ada)
    first = bid(page)
    bo.act()
    page.reload()
    second = bid(page)
    hashes = {event["seq"]: event["hash"] for event in ada.events()}
    assert kept(page, ada.match) == [{"version": at, "hash": hashes[at]} for at in (first, second)]

    page.get_by_role("link", name="Audit").click()
    text = press_check(page)
    assert "The full check comes at the end." in text
    assert "Checked 2 receipts" in text
    screenshot(page, "check-running-1280")

    play_out([ada, bo])
    page.reload()
    press_check(page)
    assert "Checked 2 receipts" in page.inner_text(".proved")
    page.get_by_text("This browser keeps 2 receipts").click()
    screenshot(page, "check-receipts-1280")
    assert grave_faults(page) == []
    (file := tmp_path / "match.jsonl").write_bytes(ada.export())
    told = turnstream("verify", file, *page.input_value("#kept-text").split())
    assert (told.returncode, told.stdout.count("is the hash of event")) == (0, 2)


def test_a_record_that_was_rewritten_lacks_the_receipt(visitors, finished):
    page, copy = audit(visitors, finished), Copy.of(finished.export())
    keep(page, finished.match, f"12:{copy.events[11]['hash']}")
    for event in copy.events:
        event["time"] += 1
    page.route("**/export*", lambda route: route.fulfill(body=copy.rechain().saved()))
    assert "Not sound. The receipt for event 12" in press_check(page)


def test_moves_that_a_restore_lost_are_named_as_such(server, visitors):
    ada, _ = server.match()
    restored_at = ada.settled()["version"] + 1
    server.parts.writer.execute(ada.match, Command.of(""), lambda now: note_restore(now.match))
    ok(ada.post("/call-off"))
    page = audit(visitors, ada)
    keep(page, ada.match, f"{restored_at}:{'a' * 64}")
    assert f"restored from a backup at event {restored_at}, and lacks 1 move" in press_check(page)
    assert SOUND in page.inner_text("#check-result .banner.caution")
    keep(page, ada.match, f"{restored_at - 1}:{'a' * 64}")
    assert "Not sound" in press_check(page)


def test_a_running_match_must_hold_every_receipt_but_an_earlier_file_need_not(server, visitors):
    ada, _ = server.match()
    ada.settled()
    page, earlier = audit(visitors, ada), ada.export()
    keep(page, ada.match, f"999:{'a' * 64}")
    assert "Not sound. The receipt for event 999" in press_check(page)
    assert "may be newer than this file" in check_file(page, earlier)
    keep(page, ada.match, f"2:{'b' * 64}")
    assert "Not sound. The receipt for event 2," in check_file(page, earlier)


def test_receipts_are_bounded_and_the_match_played_longest_ago_goes_first(visitors):
    page = visitors.open("/sign-in")
    many = " ".join(f"{at}:{at:064x}" for at in range(1, 2101))
    for match in "abcde":
        keep(page, match, many)
    keep(page, "a", f"2101:{'f' * 64}")
    keep(page, "f", many)
    assert [match for match in "abcdef" if not kept(page, match)] == ["b"]
    assert [receipt["version"] for receipt in kept(page, "a")] == list(range(102, 2102))
    assert page.evaluate("Object.entries(localStorage).flat().join('').length") <= 720_000


def test_a_move_is_played_though_storage_is_switched_off(server, visitors):
    ada, _ = server.match()
    page = visitors.at(ada)
    page.evaluate("Object.defineProperty(window, 'localStorage', { get() { throw new Error('Denied') } }), 0")
    bid(page)
    expect(page.locator("#toast")).to_be_hidden()


@pytest.mark.parametrize("size", [(1366, 768), (390, 844)], ids=["laptop", "phone"])
def test_the_saved_page_works_from_disk_with_no_network(server, visitors, finished, tmp_path, size):
    online = audit(visitors, finished)
    with online.expect_download() as download:
        online.get_by_role("link", name="save the verifier").click()
    download.value.save_as(saved := tmp_path / download.value.suggested_filename)
    page = visitors.open(saved.as_uri(), offline=True)
    page.set_viewport_size({"width": size[0], "height": size[1]})
    page.evaluate(NO_WEB_CRYPTO)
    copy, receipts = Copy.of(finished.export()), page.get_by_label("Your receipts")
    choose(page, copy.saved())
    receipts.fill(f"--receipt {copy.events[8]['hash']}\n{copy.events[12]['hash'].upper()}")
    assert SOUND in press_check(page)
    assert "Checked 2 receipts" in page.inner_text(".proved")
    assert f"signed by the server at {server.url}" in page.inner_text(".proved")
    screenshot(page, f"check-saved-{size[0]}")
    assert grave_faults(page) == []
    assert fits_its_window(page)

    receipts.fill("a" * 64)
    assert page.inner_text("#check-result") == ""
    assert "is not in this record" in press_check(page)
    receipts.fill(copy.events[3]["hash"][:10])
    assert "Checked 1 receipt" in press_check(page)
    receipts.fill("a" * 9)
    assert "is not a receipt" in press_check(page)
    receipts.fill("")
    choose(page, copy.swap_names().saved())
    assert "The signature does not fit" in press_check(page)
