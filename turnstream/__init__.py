"""Turnstream's Python interface: the names that game and bot authors may rely on."""

from importlib import import_module
from typing import TYPE_CHECKING

from msgspec import Meta, Struct

from domain import questions
from domain.action import Action, Choice, Text
from domain.chance import Chance, Dice, Draw
from domain.components import Component, Id, Name, require_unique
from domain.event import Event, Notice, PrivateEvent, PublicEvent, Viewer
from domain.game import ROUND_LIMIT, Ask, Game, Options, Result, defined_in
from domain.geometry import Point, polar, svg_dots, svg_points
from domain.paths import fewest_steps, lowest_costs
from domain.pile import Pile
from domain.refusal import IllegalAction
from domain.scene import Scene
from domain.standings import leaders, win_chances, win_shares
from domain.table import Table
from domain.turn_order import clockwise, next_turn
from domain.words import capitalised, counted, listed, who

if TYPE_CHECKING:
    from turnstream.client import Client, MatchEvent, MatchView, Prompt, Refused, Unavailable
    from turnstream.conformance import Broken, check_game

__all__ = [
    "ROUND_LIMIT",
    "Action",
    "Ask",
    "Broken",
    "Chance",
    "Choice",
    "Client",
    "Component",
    "Dice",
    "Draw",
    "Event",
    "Game",
    "Id",
    "IllegalAction",
    "MatchEvent",
    "MatchView",
    "Meta",
    "Name",
    "Notice",
    "Options",
    "Pile",
    "Point",
    "PrivateEvent",
    "Prompt",
    "PublicEvent",
    "Refused",
    "Result",
    "Scene",
    "Struct",
    "Table",
    "Text",
    "Unavailable",
    "Viewer",
    "capitalised",
    "check_game",
    "clockwise",
    "counted",
    "defined_in",
    "fewest_steps",
    "leaders",
    "listed",
    "lowest_costs",
    "next_turn",
    "polar",
    "questions",
    "require_unique",
    "svg_dots",
    "svg_points",
    "who",
    "win_chances",
    "win_shares",
]


# Loaded when first used: a game needs none of them, and the web server must patch `ssl` before it loads.
_LATE = dict.fromkeys(("Client", "MatchEvent", "MatchView", "Prompt", "Refused", "Unavailable"), "client")
_LATE |= dict.fromkeys(("Broken", "check_game"), "conformance")

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _LATE:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_LATE[name]}"), name)
