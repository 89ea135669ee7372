"""Events and piles as they are stored."""

from contextlib import suppress
from typing import ClassVar

from pydantic import BaseModel, Field

from sprouts_scan.series.stack import PassedOver

from ..errors import Refusal
from ..store import FIRST_EVENT, Document, Store


class Event(Document):
    kind: ClassVar[str] = "event"

    name: str = "Sprouts"


class PilePage(BaseModel):
    sheet: str | None = None
    """The sheet that was made of it, unless it was passed over."""
    number: int | None = None
    passed_over: PassedOver | None = None
    players: dict[int, tuple[str, str]] = Field(default_factory=dict)
    """By the number of the game."""


class Pile(Document):
    """One file from a scanner. `pages` are those that have been read."""

    kind: ClassVar[str] = "pile"

    name: str
    page_count: int
    starting_dots: int | None
    misere: bool
    pages: list[PilePage] = Field(default_factory=list)
    failure: str | None = None


def all_events(store: Store) -> list[Event]:
    """The latest first. The first event exists from the start, and is saved when it is first asked for."""
    if not store.holds(Event, FIRST_EVENT):
        # Two screens may ask at once.
        with suppress(Refusal):
            store.save(Event(id=FIRST_EVENT))
    return [store.load(Event, one) for one in reversed(store.last_changes(Event))]


def load_event(store: Store, event_id: str) -> Event:
    if event_id == FIRST_EVENT:
        all_events(store)
    return store.load(Event, event_id)
