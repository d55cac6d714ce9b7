"""What the statistics ask of High Frontier."""

from domain.contract.questions import Answer, Answers, Finished, count, mean, share
from domain.games.high_frontier.components.pack import Content
from domain.games.high_frontier.events.earth_actions import AuctionWon
from domain.games.high_frontier.events.flying import (
    HazardSurvived,
    RadiationRolled,
    StackWrecked,
    TigerTeamHired,
)
from domain.games.high_frontier.events.site_actions import FactoryBuilt, SiteClaimed
from domain.games.high_frontier.state import State

FinishedMatch = Finished[State, Content]


@count("Sites claimed", by="Site", of="Claims")
def sites(match: FinishedMatch) -> Answers:
    """Where prospecting succeeded."""
    return [Answer(match.content.map.name(claim.site)) for claim in match.each(SiteClaimed)]


@share("Wins by factory site", by="Site")
def winning_sites(match: FinishedMatch) -> Answers:
    """How often a player who built a factory there went on to win. The surest come first."""
    return [
        Answer(match.content.map.name(built.site), match.won(built.seat))
        for built in match.each(FactoryBuilt)
    ]


@mean("Auction prices by deck", by="Deck", of="Mean price, WT")
def prices_by_deck(match: FinishedMatch) -> Answers:
    """By the deck of the lot's first card."""
    return [Answer(match.content.kind[won.cards[0]], won.price) for won in match.each(AuctionWon)]


@mean("Auction prices by card", by="Card", of="Mean price, WT")
def prices_by_card(match: FinishedMatch) -> Answers:
    """By the lot's first card. The dearest come first."""
    return [Answer(match.content.white[won.cards[0]].name, won.price) for won in match.each(AuctionWon)]


@count("Losses to hazards", by="Place", of="Cards lost")
def losses(match: FinishedMatch) -> Answers:
    """Cards in stacks that were wrecked, and cards burnt out by radiation."""
    for wreck in match.each(StackWrecked):
        yield Answer(match.content.map.name(wreck.place), len(wreck.parts))
    for dose in match.each(RadiationRolled):
        if dose.lost:
            yield Answer(f"{match.content.map.name(dose.place)} (radiation)", len(dose.lost))


@count("How dangers turn out", by="Outcome", of="Times")
def dangers(match: FinishedMatch) -> Answers:
    """A hazard is paid off with a tiger team, or risked. A radiation belt is always rolled for."""
    outcomes = {
        TigerTeamHired: "Hazard: tiger team",
        HazardSurvived: "Hazard: survived",
        StackWrecked: "Hazard: wrecked",
    }
    for event in match.events:
        if isinstance(event, RadiationRolled):
            yield Answer("Belt: cards lost" if event.lost else "Belt: unharmed")
        elif type(event) in outcomes:
            yield Answer(outcomes[type(event)])
