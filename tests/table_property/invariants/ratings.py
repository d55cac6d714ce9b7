"""Which matches are rated, and what each does to the leaderboard."""

from openskill.models import PlackettLuce

from tests.table_property.invariants.results import is_abandoned, merits, ranks

_MODEL = PlackettLuce()


def why_unrated(table):
    seats = table.seats
    reasons = {
        "its terms": table.terms["undo"] == "free" or table.terms["visibility"] == "private",
        "a seat that no person began in": not all(seat.starter for seat in seats),
        "a starter who never moved": not all(seat.starter_moved for seat in seats),
        "everyone having left": not table.people,
        "a starter whom the host replaced": any(seat.starter_replaced for seat in seats),
        "having been abandoned": is_abandoned(table.view),
    }
    return next((reason for reason, holds in reasons.items() if holds), None)


def the_view_says_whether_the_match_is_rated(table, step):
    view = table.view
    is_settled = table.status == "finished" or all(seat.starter_moved for seat in table.seats)
    if "rated" in view and is_settled and view["rated"] != (why_unrated(table) is None):
        yield f"it says {view['unrated']!r}, and the policy says {why_unrated(table)!r}"
    if "rated" in view and view["rated"] == bool(view["unrated"]):
        yield "`rated` and `unrated` disagree"


def an_unrated_match_moves_no_rating(table, run):
    if (why := why_unrated(table)) and (wrong := _wrong_rows(run)):
        yield f"it is unrated for {why}: {wrong}"


def a_rated_match_counts_and_whoever_left_it_loses(table, run):
    if why_unrated(table):
        return
    both = zip(table.seats, merits(table), strict=True)
    # If every starter has left, the last to do so outlasted the others.
    last = max(s.starter_left_at for s in table.seats) if all(s.starter_left for s in table.seats) else 0
    places = ranks([merit if seat.starter_left_at == last else (-1, 0) for seat, merit in both])
    histories = [run.ratings[seat.starter] for seat in table.seats]
    rated = _MODEL.rate([history[-1:] or [_MODEL.rating()] for history in histories], ranks=places)
    for history, team in zip(histories, rated, strict=True):
        history.extend(team)
    if wrong := _wrong_rows(run):
        yield f"its starters are placed {places}: {wrong}"


def _wrong_rows(run):
    """Once the leaderboard is wrong, later matches of the run cannot be judged by it."""
    if run.ratings_differ:
        return None
    rows = {row["player"]: row for row in run.leaderboard()}
    for person in (each for each in run.people if not each.is_deleted):
        own, row = run.ratings[person], rows.get(person.id, {"matches": 0})
        if row["matches"] != len(own) or (own and abs(row["mu"] - own[-1].mu) > 0.06):
            run.ratings_differ = True
            return f"{person} has {row}, and should have {[round(each.mu, 2) for each in own]}"
    return None


AFTER_STEP = [the_view_says_whether_the_match_is_rated]
AT_END = [an_unrated_match_moves_no_rating, a_rated_match_counts_and_whoever_left_it_loses]
