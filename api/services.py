"""What the routes work with. It is wired up elsewhere, and handed to the app."""

from dataclasses import dataclass

from flask import current_app

from events.engine import Engine
from projections.analytics import Analytics
from projections.match_list import MatchList


@dataclass(frozen=True)
class Services:
    engine: Engine
    match_list: MatchList
    analytics: Analytics


def services() -> Services:
    found: Services = current_app.extensions["turnstream"]
    return found


def engine() -> Engine:
    return services().engine
