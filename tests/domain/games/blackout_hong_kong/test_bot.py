from collections import Counter

from tests.domain.games.blackout_hong_kong.positions import dealt, play_until, position


def test_the_standard_bot_plays_every_part_of_the_game():
    table = play_until(dealt(), lambda state: False)
    done = Counter(name.split()[0] for name in table.game.tally(table.events, table.waiting))
    assert min(done["completed"], done["took"], done["secured"]) >= 4
    assert min(table.waiting.scores) >= 80


def test_prospects_favour_the_leader_more_as_the_end_nears():
    table = position(vp=10)
    early = table.game.prospects(table.state)[0]
    table.state.last_round = 1
    assert 0.5 < early < table.game.prospects(table.state)[0] < 1
