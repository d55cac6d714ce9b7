"""What the routes work with. It is wired up elsewhere, and handed to the app."""

from dataclasses import dataclass

from flask import current_app

from api.limits import Limiter
from api.metrics import Metrics
from events.engine import Engine
from projections.analytics import Analytics
from projections.stored.match_list import MatchList
from workers.notices.webhook import Webhooks


@dataclass(frozen=True)
class Services:
    engine: Engine
    match_list: MatchList
    analytics: Analytics
    limiter: Limiter
    metrics: Metrics
    webhooks: Webhooks
    sends_mail: bool
    public_url: str | None


def services() -> Services:
    found: Services = current_app.extensions["turnstream"]
    return found


def engine() -> Engine:
    return services().engine
