import pytest

from domain.contract.refusal import (
    AlreadyFinished,
    InvalidRequest,
    StaleProposal,
    StaleVersion,
    UndoForbidden,
)
from domain.match import play, undo
from domain.match.engine_events import ChanceResolved, ProposalClosed, Rewound
from tests.toys.gem_bids import Bid, GemBids, GoOn, Peek, Seal
from turnstream.simulation.recording import Recording


class Played(Recording):
    def __init__(self, seats=(None, None), **terms):
        super().__init__(GemBids, seats, **terms)
        self.settle()

    @property
    def version(self):
        return self.record.version

    def bid(self, seat):
        return self.act(seat, Bid(self.match.state.players[seat].hand[0])).version

    def finish_bidding(self):
        for seat in range(len(self.record.seats)):
            self.bid(seat)
            self.act(seat, Seal())
        return self.version

    def rewind(self, seat, to):
        return self.commit(undo.rewind(self.match, self, seat, to))

    def retract(self, seat, of):
        return self.commit(undo.retract(self.match, self, seat, of))

    def vote(self, seat, approve=True):
        return self.commit(undo.vote(self.match, self, seat, self.record.proposal.id, approve))


def test_ones_own_actions_are_rewound_freely():
    match = Played()
    before, state = match.version, match.match.state
    match.bid(0)
    match.act(0, Seal())
    match.rewind(0, before)
    assert (match.match.state, match.record.proposal) == (state, None)


def test_the_action_that_ended_a_turn_is_free_until_its_dice_are_rolled():
    match = Played()
    resting = match.finish_bidding()
    match.act(0, GoOn())
    assert match.rewind(0, resting).find(Rewound)
    match.act(0, GoOn())
    match.settle()
    match.rewind(0, resting)
    assert match.record.proposal.waiting == (1,)


def test_a_rivals_action_needs_consent():
    match = Played()
    before = match.version
    match.bid(1)
    match.rewind(0, before)
    assert match.match.state.players[1].bid
    assert match.vote(1).find(Rewound) == Rewound(0, before, agreed=(1,))
    assert not match.match.state.players[1].bid


def test_a_peek_cannot_be_taken_back_alone():
    match = Played()
    resting = match.finish_bidding()
    match.act(0, Peek())
    match.rewind(0, resting)
    assert match.record.proposal.waiting == (1,)


def test_every_other_person_must_agree_but_no_bot_and_nobody_who_resigned():
    match = Played([None, None, None, "random"])
    before = match.version
    match.bid(1)
    match.rewind(0, before)
    assert match.record.proposal.waiting == (1, 2)
    assert not match.vote(1).find(Rewound)
    match.commit(play.resign(match.match, 2))
    match.rewind(0, before)
    assert match.record.proposal.waiting == (1,)
    match.vote(1)
    assert match.record.seats[2].resigned


@pytest.mark.parametrize(("seat", "why"), [(1, "declined"), (0, "withdrawn")])
def test_a_no_closes_the_proposal(seat, why):
    match = Played()
    before = match.version
    match.bid(1)
    proposal = str(match.rewind(0, before).version)
    assert match.vote(seat, approve=False).find(ProposalClosed).why == why
    with pytest.raises(StaleProposal):
        undo.vote(match.match, match, 1, proposal, True)


def test_a_proposal_lapses_when_a_person_plays_on_but_not_a_bot():
    match = Played([None, None, "random"])
    before = match.version
    match.bid(1)
    match.rewind(0, before)
    match.bid(2)
    assert match.record.proposal
    assert match.act(1, Seal()).find(ProposalClosed).why == "lapsed"
    assert match.record.proposal is None


def test_free_undo_asks_nobody():
    match = Played(undo="free")
    before = match.version
    match.finish_bidding()
    assert match.rewind(1, before).find(Rewound)


def test_no_undo_allows_neither_rewind_nor_retraction():
    match = Played(undo="none")
    before, bid = match.version, match.bid(0)
    with pytest.raises(UndoForbidden):
        match.rewind(0, before)
    with pytest.raises(UndoForbidden):
        match.retract(0, bid)


def test_redo_steps_forward_through_each_undo():
    match = Played()
    start, bid = match.version, match.bid(0)
    match.act(0, Seal())
    state = match.match.state
    match.rewind(0, bid)
    match.rewind(0, start)
    for _ in range(2):
        match.rewind(0, undo.redo_target(match.match, match))
    assert (match.match.state, match.record.undone) == (state, ())
    assert undo.redo_target(match.match, match) is None


def test_redo_of_a_roll_needs_consent_so_nobody_picks_between_two():
    match = Played()
    resting = match.finish_bidding()
    match.act(0, GoOn())
    match.settle()
    rolled = match.version
    match.rewind(0, resting)
    match.vote(1)
    match.rewind(0, rolled)
    assert match.record.proposal.waiting == (1,)


def test_dice_after_a_rewind_are_fresh():
    match = Played(undo="free")
    resting = match.finish_bidding()
    for _ in range(2):
        match.act(0, GoOn())
        match.settle()
        match.rewind(0, resting)
    numbers = [chance.n for commit in match.commits if (chance := commit.find(ChanceResolved))]
    assert numbers == list(range(1, 10))


def test_a_retraction_leaves_the_others_actions_and_prompts_standing():
    match = Played()
    own = match.bid(0)
    match.bid(1)
    prompts = [match.record.prompt_id(seat) for seat in (0, 1)]
    match.retract(0, own)
    assert [bool(player.bid) for player in match.match.state.players] == [False, True]
    assert match.record.prompt_id(0) != prompts[0]
    assert match.record.prompt_id(1) == prompts[1]


def test_only_the_latest_action_can_be_retracted_and_then_the_one_before():
    match = Played()
    bid, sealed = match.bid(0), match.act(0, Seal()).version
    with pytest.raises(StaleVersion):
        match.retract(0, bid)
    match.retract(0, sealed)
    match.retract(0, bid)
    assert undo.retractable(match.match, match, 0) is None


def test_nothing_is_retracted_once_its_phase_has_closed():
    match = Played()
    sealed = match.finish_bidding()
    match.act(0, GoOn())
    match.settle()
    with pytest.raises(StaleVersion):
        match.retract(1, sealed)


def test_a_rivals_action_cannot_be_retracted():
    match = Played()
    with pytest.raises(InvalidRequest, match="not a move of seat 0"):
        match.retract(0, match.bid(1))


def test_a_rewind_changes_every_prompt():
    match = Played()
    before, prompts = match.version, {match.record.prompt_id(seat) for seat in (0, 1)}
    match.bid(0)
    match.rewind(0, before)
    assert not prompts & {match.record.prompt_id(seat) for seat in (0, 1)}


def test_the_end_is_final():
    match = Played(undo="free")
    before = match.version
    match.play_out()
    with pytest.raises(AlreadyFinished):
        match.rewind(0, before)
