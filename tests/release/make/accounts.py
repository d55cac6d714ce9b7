"""The ways in which a release's people can sign in."""

import re

import httpx

from tests.support.http import ok

PASSWORD = "correct horse ⚓ staple"


def make_accounts(club, mailbox):
    """Returns what the people would keep."""
    ada, bo, eve = (club.person(name) for name in ("Ada", "Bo", "Eve"))
    for person in (ada, eve):
        ok(person.send("PUT", "/me/login", {"login": person.name, "password": PASSWORD}))
    extra, revoked = (ok(ada.post("/me/tokens", {"label": label})) for label in ("My bot", "Lost laptop"))
    ok(ada.send("DELETE", f"/me/tokens/{revoked['id']}"))
    ok(club.person("Zed").post("/me/deletion"))
    return {
        "login": {"login": "Ada", "password": PASSWORD},
        "extra_token": extra["token"],
        "revoked_token": revoked["token"],
        "resume_link": ok(bo.get("/me"))["resume_link"].rpartition("/")[2],
        "reset_link": _reset_link(eve, mailbox),
        "cookie": _cookie(club.server, "Ada"),
    }


def _reset_link(person, mailbox):
    address = f"{person.name.lower()}@example.org"
    ok(person.send("PUT", "/me/email", {"email": address, "current_password": PASSWORD}))
    ok(person.post("/email-confirmations", {"link": _mailed_link(mailbox, address, "Confirm")}))
    ok(person.post("/password-resets", {"login": person.name}))
    return _mailed_link(mailbox, address, "Reset")


def _mailed_link(mailbox, address, subject):
    return mailbox.link(address, subject).rpartition("/")[2]


def _cookie(server, login):
    with httpx.Client(base_url=server.url, trust_env=False) as browser:
        csrf = re.search(r'name="csrf_token" value="([^"]+)"', browser.get("/sign-in").text)[1]
        signed_in = browser.post("/sign-in", data={"csrf_token": csrf, "login": login, "password": PASSWORD})
        assert signed_in.status_code == 303, signed_in.text
        [(name, value)] = browser.cookies.items()
    return f"{name}={value}"
