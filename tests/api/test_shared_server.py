"""The server that most tests share is set up as a real one."""

from tests.support.http import refusal, until


def test_its_rate_limits_are_on_and_count_by_address(server):
    def guess():
        return server.nobody.post("/sessions", {"login": "no-such-login", "password": "a guess"})

    assert [refusal(guess()) for _ in range(16)] == [(401, "unauthorized")] * 15 + [(429, "rate_limited")]
    server.transport.use_next_address()
    assert refusal(guess()) == (401, "unauthorized")


def test_it_has_two_web_processes(server):
    def web_processes():
        return [each for each in server.children(" api ") if each.ppid() != server.process.pid]

    assert until(lambda: len(web_processes()) == 2)
