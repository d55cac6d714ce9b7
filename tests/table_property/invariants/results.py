"""How a match may end, who wins, and who is placed where."""


def ranks(merits):
    return [1 + sum(other > own for other in merits) for own in merits]


def merits(table):
    """By seat. Those who stayed go by score, and those who left share the last place."""
    scores = table.view["result"]["scores"]
    return [(1, scores[number]) if number in table.stayers else (0, 0) for number in range(len(scores))]


def is_abandoned(view):
    return view["result"] is not None and view["result"]["reason"] == "abandoned"


def a_result_is_final(table, step):
    if table.status == "finished" and (step.events or step.after["result"] != step.before["result"]):
        yield "the match changed after its end"


def a_seated_hosts_abandon_is_their_loss(table, step):
    all_moved = all(seat.starter_moved or seat.starter_left for seat in table.seats if seat.person)
    if table.status == "playing" and is_abandoned(step.after) and all_moved and table.host_has_rivals:
        yield "the match has no result"


def only_its_player_a_clock_or_a_claim_gives_a_seat_up(table, step):
    late = [number for event in step.all("ClockRanOut") for number in event["data"]["seats"]]
    forfeits = late if table.clock and table.terms["clock"]["on_expiry"] == "forfeit" else []
    for number in (event["seat"] for event in step.all("Resigned")):
        if step.kind != "claim" and number not in forfeits and not table.plays(step.caller, number):
            yield f"seat {number} was given up"


def a_match_goes_on_while_two_contenders_are_left(table, step):
    stayers, is_over = len(table.stayers), table.status == "finished"
    if step.all("Resigned") and stayers and is_over != (stayers == 1):
        yield f"it is {table.status}, with {stayers} left"


def the_best_of_those_who_stayed_wins(table, run):
    result = table.view["result"]
    if is_abandoned(table.view):
        expected = []
    elif table.stayers:
        expected = [number for number, place in enumerate(ranks(merits(table))) if place == 1]
    else:
        if result["reason"] == "gems" and not result["winners"]:
            yield "it was played out, and nobody won"
        return
    if result["winners"] != expected:
        yield f"{result}, where {expected} should win"


def those_who_stayed_are_placed_above_those_who_left(table, run):
    result = table.view["result"]
    if "places" in result and (table.stayers or is_abandoned(table.view)):
        expected = None if is_abandoned(table.view) else ranks(merits(table))
        if result["places"] != expected:
            yield f"{result}, where the places are {expected}"


def every_finished_matchs_export_verifies(table, run):
    if fault := run.site.fault_in_export(run.api.need("GET", f"{table.path}/export", run.reader(table)).data):
        yield fault


ON_COMMAND = [
    a_result_is_final,
    a_seated_hosts_abandon_is_their_loss,
    only_its_player_a_clock_or_a_claim_gives_a_seat_up,
]
AFTER_STEP = [a_match_goes_on_while_two_contenders_are_left]
AT_END = [
    the_best_of_those_who_stayed_wins,
    those_who_stayed_are_placed_above_those_who_left,
    every_finished_matchs_export_verifies,
]
