"""The power that a host, or any player, has over another."""

from tests.table_property.table import MOST_REQUESTS


def only_the_host_runs_the_table(table, step):
    is_for_host = step.kind in ("abandon", "pause") or (
        step.kind in ("hand_over", "offer") and not table.plays(step.caller, step.seat)
    )
    if step.events and is_for_host and step.caller is not table.host:
        yield "the caller is not the host"


def a_host_who_plays_cannot_take_a_rivals_seat(table, step):
    for event in step.all("SeatHandedOver", "SeatOffered"):
        number, seat = event["seat"], table.seats[event["seat"]]
        giver = seat.offered_by if step.kind == "join" else step.caller
        if giver is not table.host or not table.host_has_rivals or seat.person is giver:
            continue
        if seat.is_given_up:
            yield "the host chose who takes a seat that was given up"
        elif step.kind == "join" and seat.person and seat.moved_since_offer:
            yield "the rival had come back since the offer"
        elif step.kind != "join" and seat.person and not table.is_long_silent(number):
            yield "the rival has not long been silent"


def a_seat_is_taken_over_only_by_an_offer_that_stands(table, step):
    for event in step.all("SeatHandedOver") if step.kind == "join" else ():
        seat = table.seats[event["seat"]]
        if seat.offered_by is None or seat.offered_by not in (table.host, seat.person):
            yield f"the offer was by {seat.offered_by}"
        if step.caller is table.host and not table.host_has_played:
            yield "the host took it"


def only_whoever_made_an_offer_withdraws_it(table, step):
    for event in step.all("SeatOfferWithdrawn"):
        if (offerer := table.seats[event["seat"]].offered_by) is not step.caller:
            yield f"the offer was by {offerer}"


def a_host_who_does_not_play_keeps_every_power(table, step):
    is_teacher = step.caller is table.host and not table.host.is_deleted and not table.host_has_played
    is_power = step.kind in ("abandon", "pause", "resume", "hand_over", "offer")
    is_possible = table.status == "playing" and (step.seat or 0) < len(table.seats)
    if is_teacher and is_power and is_possible and step.status >= 400:
        yield "it was refused"


def any_player_may_resume_a_seated_hosts_pause(table, step):
    if step.kind == "resume" and table.status == "playing" and table.view["paused"]:
        is_host = step.caller is table.host and not table.host.is_deleted
        may = is_host or (table.host_has_played and step.caller in table.people)
        if may != bool(step.events):
            yield f"the caller may{'' if may else ' not'}"


def nothing_is_undone_without_the_consent_that_it_needs(table, step):
    if table.terms["undo"] == "none" and step.all("Rewound", "Retracted", "RewindProposed"):
        yield "the match has no undo"
    for event in step.all("Rewound") if table.terms["undo"] == "consent" else ():
        agreed = {step.caller, *(table.approvals if step.kind == "vote" else ())}
        is_own = all(
            move.seat == step.seat and move.person for move in table.changed_by_rewind(event["data"]["to"])
        )
        if set(table.people) - agreed and (step.kind == "vote" or not is_own):
            yield f"only {agreed} agreed"


def a_match_is_claimed_only_and_always_from_the_long_silent(table, step):
    if step.kind == "claim" and table.plays(step.caller, step.seat):
        silent = [n for n in range(len(table.seats)) if n != step.seat and table.is_long_silent(n)]
        if silent != [event["seat"] for event in step.all("Resigned")]:
            yield f"the long silent are {silent}"


def requests_have_a_limit(table, step):
    is_request = step.kind == "rewind" or (step.kind == "pause" and table.host_has_rivals)
    if is_request and (number := table.seat_of(step.caller)) is not None:
        made = table.seats[number].requests
        if step.all("RewindProposed", "MatchPaused") and made >= MOST_REQUESTS:
            yield f"the seat has made {made} since another person moved"
        if step.answer.get("code") == "request_limit" and made < MOST_REQUESTS:
            yield f"the seat has made only {made}"


def a_sound_match_cannot_be_called_off(table, step):
    if step.kind == "call_off" and step.events:
        yield "it was called off"


ON_COMMAND = [
    only_the_host_runs_the_table,
    a_host_who_plays_cannot_take_a_rivals_seat,
    a_seat_is_taken_over_only_by_an_offer_that_stands,
    only_whoever_made_an_offer_withdraws_it,
    a_host_who_does_not_play_keeps_every_power,
    any_player_may_resume_a_seated_hosts_pause,
    nothing_is_undone_without_the_consent_that_it_needs,
    a_match_is_claimed_only_and_always_from_the_long_silent,
    requests_have_a_limit,
    a_sound_match_cannot_be_called_off,
]
