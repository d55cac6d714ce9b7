"""No match waits for nobody."""

from tests.table_property.invariants.clocks import times_left

BOTS_WAIT = 60_000


def no_match_waits_for_nobody(table, now):
    view = table.view
    yield from (f"{each} is deleted, and still seated" for each in table.people if each.is_deleted)
    if table.status == "open":
        if table.host.is_deleted:
            yield "it is open, and its host is deleted"
    elif view["paused"]:
        if table.host.is_deleted and not table.host_has_rivals:
            yield "it is paused, and nobody may resume it"
    elif not view["waiting"]["seats"]:
        yield f"it waits for {view['waiting']}"
    elif not (view["proposal"] and now < table.proposed_at + BOTS_WAIT):
        yield from (
            f"the bot in seat {n} does not move" for n in view["waiting"]["seats"] if view["seats"][n]["bot"]
        )


def no_vote_waits_for_nobody(table, now):
    proposal = table.view["proposal"]
    if proposal and not all(table.seats[n].person for n in (proposal["by"], *proposal["waiting"])):
        yield f"someone has left: {proposal}"


def a_request_lapses_after_one_clocks_length(table, now):
    is_timed = table.clock and table.view["proposal"] and not table.view["paused"]
    if is_timed and now >= table.proposed_at + table.clock:
        yield f"it has been open for {now - table.proposed_at} ms"


def a_clock_at_zero_runs_out(table, now):
    yield from (f"seat {number} plays on" for number, left in times_left(table, now).items() if not left)


AT_REST = [
    no_match_waits_for_nobody,
    no_vote_waits_for_nobody,
    a_request_lapses_after_one_clocks_length,
    a_clock_at_zero_runs_out,
]
