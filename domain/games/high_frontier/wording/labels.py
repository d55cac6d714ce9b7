"""The words on each action's button."""

from domain.contract.action import Action
from domain.games.high_frontier import actions as a
from domain.games.high_frontier.components.cards import Part
from domain.games.high_frontier.components.pack import Content
from domain.games.high_frontier.rules import (
    auction,
    dangers,
    earth_actions,
    flying,
    free_actions,
    gifts,
    site_actions,
    trades,
)
from domain.games.high_frontier.rules.rockets import capabilities_of
from domain.games.high_frontier.state import STACK_NAMES, State, required
from domain.games.high_frontier.wording.phrases import card_names, goods, tanks_text
from domain.pieces.words import counted, listed, who


def card_name(content: Content, state: State, card: str) -> str:
    """The name of a player's card, on the side that it shows."""
    parts = (stack.part(card) for player in state.players for stack in player.stacks.values())
    return content.side(next(filter(None, parts), Part(card))).name


def label(content: Content, state: State, action: Action) -> str:
    if isinstance(action, earth_actions.EarthChoice):
        return _earth(content, state, action)
    if isinstance(action, flying.Departure):
        return _departure(content, state, action)
    if isinstance(action, flying.MoveChoice):
        return _move(content, state, action)
    if isinstance(action, site_actions.SiteChoice):
        return _site(content, state, action)
    if isinstance(action, free_actions.FreeChoice):
        return _free(content, state, action)
    if isinstance(action, gifts.OfferChoice | gifts.AnswerChoice):
        return _gift(content, state, action)
    if isinstance(action, trades.TradeChoice):
        return _trade(content, state, action)
    return _answer(content, state, action)


def _earth(content: Content, state: State, action: earth_actions.EarthChoice) -> str:
    match action:
        case a.TakeIncome():
            return f"Take {earth_actions.INCOME} WT of income"
        case a.SellCard(card):
            return (
                f"Sell {content.white[card].name} for {earth_actions.SALE_PRICES[state.turn.cards_sold]} WT"
            )
        case a.Research():
            decks = earth_actions.decks_of(action)
            lot = card_names(content, (required(state.decks[deck].top) for deck in decks))
            fine = auction.penalty(content, state.active, decks)
            return f"Auction {lot}" + (f" (penalty {fine} WT)" if fine else "")
        case a.Boost(card, number):
            return (
                f"Boost {content.white[card].name} to {STACK_NAMES[number]} for {content.white[card].mass} WT"
            )


def _departure(content: Content, state: State, action: flying.Departure) -> str:
    stack, name = state.active.stacks[action.stack], STACK_NAMES[action.stack]
    if action.thruster is None:
        return f"Drive {name} to {content.map.name(action.site)}"
    engine = required(capabilities_of(content, stack.parts).engine(action.thruster, action.afterburn))
    means = card_name(content, state, action.thruster) + (" with afterburner" if action.afterburn else "")
    if isinstance(action, a.StartMove):
        return f"Move {name} on {means} (acceleration {flying.acceleration(content, stack, engine)})"
    cost = counted(engine.surface_steps(flying.gravity_wells(content.map, stack.place, action)), "step")
    end = content.map.name(flying.destination(content.map, stack.place, action))
    deed = {
        a.Land: f"Land {name} on {end}",
        a.LiftOff: f"Lift {name} off to {end}",
        a.Hop: f"Hop {name} to {end}",
        a.GroundMove: f"Fly {name} overland to {end}",
    }[type(action)]
    return f"{deed}, using {means} ({cost})"


def _move(content: Content, state: State, action: flying.MoveChoice) -> str:
    move = required(state.turn.move)
    if isinstance(action, a.EndMove):
        return f"Stop at {content.map.name(move.path[-1])}"
    engine = required(flying.moving_engine(content, state.active.stacks[move.stack], move))
    burns, steps = flying.cost_of_entering(content.map, move, engine, action.space)
    notes = [f"{counted(burns, 'burn')}, {counted(steps, 'step')}" if burns else "free"]
    if risk := dangers.risk_at(content.map, action.space):
        notes.append("hazard" if risk == "hazard" else "radiation")
    return f"Enter {content.map.name(action.space)} ({', '.join(notes)})"


def _site(content: Content, state: State, action: site_actions.SiteChoice) -> str:
    match action:
        case a.Refuel(card):
            tanks = site_actions.mined(
                content, required(site_actions.stack_holding(state.active, card)), card
            )
            return f"Mine {tanks_text(tanks)} with {card_name(content, state, card)}"
        case a.RefuelAtFactory(number, count):
            return f"Fill {STACK_NAMES[number]} with {tanks_text(count)} from the factory"
        case a.ClaimSite(site, card):
            size = content.map.site[site].size
            odds = "certain" if size >= dangers.DIE_FACES else f"roll {size} or less"
            return f"Claim {content.map.name(site)} with {card_name(content, state, card)} ({odds})"
        case a.BuildFactory(project=project):
            cards = site_actions.cards_to_build(content, state.active, action)
            means = listed(card_name(content, state, card) for card in cards)
            if project:
                return f"Build a factory and a project from {means}, giving up your crew"
            return f"Build a factory from {means}"
        case a.BuildProject(site):
            return f"Build a project at {content.map.name(site)}, giving up your crew"
        case a.Produce(card, site, number):
            name = content.card[card].black.name
            return f"Produce {name} into {STACK_NAMES[number]} at {content.map.name(site)}"


def _portion(tanks: int | None) -> str:
    return "all the fuel" if tanks is None else tanks_text(tanks)


def _free(content: Content, state: State, action: free_actions.FreeChoice) -> str:
    match action:
        case a.CreateStack(place):
            return f"Begin an empty stack at {content.map.name(place)}"
        case a.RemoveStack(number):
            return f"Remove the empty stack {STACK_NAMES[number]}"
        case a.TransferCard(card, target):
            return f"Transfer {card_name(content, state, card)} to {STACK_NAMES[target]}"
        case a.TransferFuel(number, target, tanks):
            return f"Pump {_portion(tanks)} from {STACK_NAMES[number]} to {STACK_NAMES[target]}"
        case a.Jettison(number, tanks):
            return f"Jettison {_portion(tanks)} from {STACK_NAMES[number]}"
        case a.Lighten(number, mass):
            return f"Jettison fuel until {STACK_NAMES[number]} counts as mass {mass}"
        case a.LoadFuel(number, count):
            return f"Load {count} WT into {STACK_NAMES[number]} as fuel"
        case a.UnloadFuel(number, count):
            return f"Unload {tanks_text(count)} from {STACK_NAMES[number]} as WT"
        case a.Decommission(card):
            return f"Decommission {card_name(content, state, card)} to hand"
        case a.Discard(card):
            return _discard(content, state, card)


def _discard(content: Content, state: State, card: str) -> str:
    name = card_name(content, state, card)
    if content.is_crew(card):
        return f"Give up the {name} for good, and take a reserve crew"
    return f"Discard {name} {'to cut your penalty by 1 WT' if state.auction else 'for nothing'}"


def _gift(content: Content, state: State, action: gifts.OfferChoice | gifts.AnswerChoice) -> str:
    match action:
        case a.OfferCard(card, seat):
            return f"Offer {card_name(content, state, card)} to {who(seat)} as a gift"
        case a.OfferFuel(number, seat, tanks):
            return f"Offer {_portion(tanks)} from {STACK_NAMES[number]} to {who(seat)}"
        case a.AcceptOffer(number):
            fee = f" for {gifts.CARD_FEE} WT" if required(state.turn.offer).card else ""
            return f"Accept it into {STACK_NAMES[number]}{fee}"
        case a.RefuseOffer():
            return "Refuse"


def _trade(content: Content, state: State, action: trades.TradeChoice) -> str:
    match action:
        case a.BeginTrade(seat):
            return f"Begin an offer to {who(seat)}"
        case a.SendTrade():
            return "Send the offer"
        case a.CancelTrade():
            return "Drop the offer"
        case a.AcceptTrade():
            return "Accept the trade"
        case a.DeclineTrade():
            return "Decline"
    term = trades.terms_in(content, state)[action]
    verb = "Give" if term.giver == state.turn.seat else "Ask for"
    source = f" from {STACK_NAMES[term.stack]}" if term.stack else ""
    return f"{verb} {goods(content, [term], term.giver)}{source}"


def _answer(content: Content, state: State, action: Action) -> str:
    match action:
        case a.Bid(amount):
            return f"Bid {amount} WT"
        case a.BidUpTo(limit):
            return f"Set a binding limit of {limit} WT"
        case a.Pass():
            return "Pass"
        case a.HireTigerTeam():
            return f"Hire a tiger team for {dangers.TIGER_TEAM_COST} WT"
        case a.RiskHazard():
            return "Roll for the hazard"
        case a.KeepToken(value):
            return f"Keep the {value} VP token"
        case a.DiscardTopCard(deck):
            return f"Discard {content.white[required(state.decks[deck].top)].name} from the {deck} deck"
    return "End turn" if state.turn.earth_action else "End turn without an Earth action"
