"""Every event of the engine's that a match's log can hold."""

from domain.contract.game import defined_in
from domain.match import engine_events, server_events, table_events

ENGINE_EVENTS = defined_in(engine_events.EngineEvent, engine_events, table_events, server_events)
