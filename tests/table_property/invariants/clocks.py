"""Clocks that cannot be milked."""

from tests.table_property.following import milliseconds


def times_left(table, now):
    shown = ((seat["seat"], seat["deadline"]) for seat in table.view["seats"])
    return {number: max(0, milliseconds(deadline) - now) for number, deadline in shown if deadline}


def nobody_runs_out_with_time_left(table, step):
    for event in step.all("ClockRanOut"):
        for number in event["data"]["seats"]:
            if left := table.seats[number].least_time:
                yield f"seat {number} had {left} ms"


def no_act_of_your_own_gives_you_time(table, step):
    for number, left in times_left(table, step.now).items():
        if number in table.view["waiting"]["seats"] and left > table.seats[number].most_time:
            yield f"seat {number} has {left} ms, and had {table.seats[number].most_time}"


def no_act_of_a_rivals_costs_you_time(table, step):
    for number, left in times_left(table, step.now).items():
        if number in table.view["waiting"]["seats"] and left < table.seats[number].least_time:
            yield f"seat {number} has {left} ms, and had {table.seats[number].least_time}"


def clocks_stop_for_a_pause_or_a_vote_and_nothing_else(table, step):
    running = times_left(table, step.now)
    for number in table.view["waiting"]["seats"] if table.clock else ():
        if not table.view["seats"][number]["bot"] and table.clock_runs(number) != (number in running):
            yield f"the clock of seat {number} {'runs' if number in running else 'is stopped'}"


ON_COMMAND = [nobody_runs_out_with_time_left]
AFTER_STEP = [
    no_act_of_your_own_gives_you_time,
    no_act_of_a_rivals_costs_you_time,
    clocks_stop_for_a_pause_or_a_vote_and_nothing_else,
]
