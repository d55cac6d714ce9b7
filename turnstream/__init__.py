"""Turnstream's Python interface: the names that game and bot authors may rely on."""

from domain import questions
from domain.action import Action, Choice, Text
from domain.chance import Chance, Dice, Draw
from domain.event import Event, Notice, PrivateEvent, PublicEvent, Viewer
from domain.game import ROUND_LIMIT, Ask, Game, Options, Result, defined_in
from domain.pile import Pile
from domain.refusal import IllegalAction
from domain.scene import Scene
from domain.table import Table
from domain.words import counted, listed, who

__all__ = [
    "ROUND_LIMIT",
    "Action",
    "Ask",
    "Chance",
    "Choice",
    "Dice",
    "Draw",
    "Event",
    "Game",
    "IllegalAction",
    "Notice",
    "Options",
    "Pile",
    "PrivateEvent",
    "PublicEvent",
    "Result",
    "Scene",
    "Table",
    "Text",
    "Viewer",
    "counted",
    "defined_in",
    "listed",
    "questions",
    "who",
]
