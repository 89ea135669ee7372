"""Matches and sheets, in a SQLite file with their photos beside it. A write is on disk before it returns."""

import secrets
import sqlite3
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from copy import copy
from datetime import UTC, datetime
from pathlib import Path
from typing import ClassVar

from pydantic import BaseModel, Field

from sprouts_scan.errors import InputError
from sprouts_scan.files import cause_of

from .data_folder import PhotoFiles, keep_reserve, make_private, release_reserve
from .database import connect, empty_log
from .errors import Refusal, not_found

FILE_NAME = "matches.sqlite3"
PHOTO_PREFIX = "photo/"
"""Begins the name of an attachment that is kept as a file."""
# What is deleted stays in the log while another program reads. Emptying the log is tried again this often.
LOG_RETRY_S = 0.5
FIRST_EVENT = "first"
"""The event of whatever was saved before the organiser started one."""

_OWN = "(:phone IS NULL OR EXISTS (SELECT 1 FROM holders WHERE document = id AND phone = :phone))"
_LATEST_EVENT = "SELECT id FROM documents WHERE kind = 'event' ORDER BY rowid DESC LIMIT 1"


def new_id() -> str:
    """128 random bits, so that a link cannot be guessed."""
    return secrets.token_hex(16)


def now() -> datetime:
    return datetime.now(UTC)


class Document(BaseModel):
    """A thing that is saved whole. Its photos and geometry are attachments, loaded only when needed."""

    kind: ClassVar[str]

    id: str = Field(default_factory=new_id)
    revision: int = 0
    created: datetime = Field(default_factory=now)
    updated: datetime = Field(default_factory=now)


class StoreFailure(Refusal):
    def __init__(self, cause: str, outcome: str = "Nothing was changed.") -> None:
        super().__init__(507, "store_failed", f"The computer's store cannot be used: {cause}. {outcome}")
        self.cause = cause


class Store:
    def __init__(self, folder: Path) -> None:
        self._folder, self._photos = folder, PhotoFiles(folder)
        self._lock, self._closed = threading.Lock(), threading.Event()
        self._phone: str | None = None
        make_private(folder)
        try:
            release_reserve(folder)
            self._database = connect(folder / FILE_NAME)
            self._move_photos_out()
        except (OSError, sqlite3.Error) as error:
            cause = f"{folder / FILE_NAME} cannot be opened: {cause_of(error)}."
            raise InputError("unreadable_file", f"{cause} Choose another folder with --data-dir.") from None
        self._forget_deleted()
        keep_reserve(folder)

    def seen_by(self, phone: str | None) -> Store:
        """The same store, in which that phone holds what it creates and lists only what it holds."""
        view = copy(self)
        view._phone = phone
        return view

    def _move_photos_out(self) -> None:
        """Those of version 1, one at a time. Any that there is no room for stay readable where they are."""
        database = self._database
        query = "SELECT rowid, document, name FROM attachments WHERE name LIKE ? ORDER BY rowid DESC"
        with suppress(InputError, sqlite3.OperationalError):
            for row, document_id, name in database.execute(query, (f"{PHOTO_PREFIX}%",)).fetchall():
                ((jpeg,),) = database.execute("SELECT data FROM attachments WHERE rowid = ?", (row,))
                self._photos.write(document_id, name.removeprefix(PHOTO_PREFIX), jpeg)
                database.execute("DELETE FROM attachments WHERE rowid = ?", (row,))
                empty_log(database)

    @contextmanager
    def _open(self) -> Iterator[sqlite3.Connection]:
        try:
            with self._lock, self._database:
                yield self._database
        except (sqlite3.OperationalError, OSError, InputError) as error:
            # A file's error names its path, which is no business of a phone's. Its cause is enough.
            raise StoreFailure(cause_of(error.__cause__ or error)) from error

    def _one(self, what: str, query: str, *values: str) -> tuple:
        with self._open() as database:
            row = database.execute(query, values).fetchone()
        if row is None:
            raise not_found(what)
        return row

    def _rows(self, query: str, **values: object) -> list[tuple]:
        with self._open() as database:
            return database.execute(query, {"phone": self._phone, **values}).fetchall()

    def load[Kind: Document](self, kind: type[Kind], document_id: str) -> Kind:
        query = "SELECT body FROM documents WHERE id = ? AND kind = ?"
        return kind.model_validate_json(self._one(kind.kind, query, document_id, kind.kind)[0])

    def revision(self, kind: type[Document], document_id: str) -> int:
        query = "SELECT revision FROM documents WHERE id = ? AND kind = ?"
        return self._one(kind.kind, query, document_id, kind.kind)[0]

    def holds(self, kind: type[Document], document_id: str) -> bool:
        query = "SELECT count(*) FROM documents WHERE id = ? AND kind = ?"
        return bool(self._one(kind.kind, query, document_id, kind.kind)[0])

    def latest[Kind: Document](self, kind: type[Kind], limit: int, offset: int) -> list[Kind]:
        query = f"""SELECT body FROM documents WHERE kind = :kind AND {_OWN}
                    ORDER BY updated DESC, id LIMIT :limit OFFSET :offset"""
        rows = self._rows(query, kind=kind.kind, limit=limit, offset=offset)
        return [kind.model_validate_json(body) for (body,) in rows]

    def last_changes(self, kind: type[Document], event: str | None = None) -> dict[str, str]:
        """When each was saved, by id and oldest document first. With `event`, only those that belong to it."""
        query = """SELECT id, updated FROM documents WHERE kind = :kind AND event = coalesce(:event, event)
                   ORDER BY rowid"""
        return dict(self._rows(query, kind=kind.kind, event=event))

    def ids_with(self, kind: type[Document], field: str, value: str) -> list[str]:
        query = (
            f"SELECT id FROM documents WHERE kind = :kind AND json_extract(body, :path) = :value AND {_OWN}"
        )
        return [found for (found,) in self._rows(query, kind=kind.kind, path=f"$.{field}", value=value)]

    def is_own(self, kind: type[Document], document_id: str) -> bool:
        """Whether the phone holds it. The organiser holds everything."""
        query = f"SELECT {_OWN} FROM documents WHERE id = :id AND kind = :kind"
        if not (rows := self._rows(query, id=document_id, kind=kind.kind)):
            raise not_found(kind.kind)
        return bool(rows[0][0])

    def invitation(self, document_id: str) -> str:
        """The token with which another phone comes to hold it. It lasts until `shut_out`."""
        adding = "INSERT OR IGNORE INTO invitations SELECT id, :token FROM documents WHERE id = :id"
        self._rows(adding, id=document_id, token=secrets.token_urlsafe(16))
        return self._one("invitation", "SELECT token FROM invitations WHERE document = ?", document_id)[0]

    def accept_invitation(self, token: str, phone: str) -> None:
        """One that has ended gives nothing."""
        query = (
            "INSERT OR IGNORE INTO holders SELECT document, :invited FROM invitations WHERE token = :token"
        )
        self._rows(query, token=token, invited=phone)

    def shut_out(self, document_id: str) -> None:
        for table in ("invitations", "holders"):
            self._rows(f"DELETE FROM {table} WHERE document = :id", id=document_id)

    def attachment(self, document_id: str, name: str) -> bytes:
        is_photo = name.startswith(PHOTO_PREFIX)
        if is_photo and (jpeg := self._photos.read(document_id, name.removeprefix(PHOTO_PREFIX))):
            return jpeg
        query = "SELECT data FROM attachments WHERE document = ? AND name = ?"
        return self._one("photo", query, document_id, name)[0]

    def save(
        self, document: Document, attachments: Mapping[str, bytes] | None = None, *, event: str | None = None
    ) -> None:
        """Saves all or nothing, and nothing if another process has saved the document since it was loaded.

        A new document belongs to `event`, or else to the one that was started last.
        """
        document.revision += 1
        document.updated = now()
        row = {
            "id": document.id,
            "kind": document.kind,
            "revision": document.revision,
            "updated": document.updated.isoformat(timespec="microseconds"),
            "body": document.model_dump_json(by_alias=True),
            "event": event,
        }
        statement = (
            f"""INSERT INTO documents VALUES (:id, :kind, :revision, :updated, :body,
                coalesce(:event, ({_LATEST_EVENT}), '{FIRST_EVENT}'))"""
            if document.revision == 1
            else """UPDATE documents SET revision = :revision, updated = :updated, body = :body
                    WHERE id = :id AND revision = :revision - 1"""
        )
        written = []
        try:
            with self._open() as database:
                database.execute("BEGIN IMMEDIATE")
                if not database.execute(statement, row).rowcount:
                    raise stale()
                if self._phone and document.revision == 1:
                    database.execute("INSERT INTO holders VALUES (?, ?)", (document.id, self._phone))
                for name, data in (attachments or {}).items():
                    if name.startswith(PHOTO_PREFIX):
                        written.append(name.removeprefix(PHOTO_PREFIX))
                        self._photos.write(document.id, written[-1], data)
                    else:
                        database.execute(
                            "INSERT INTO attachments VALUES (?, ?, ?)", (document.id, name, data)
                        )
        except StoreFailure:
            for photo_id in written:
                self._photos.remove(document.id, photo_id)
            raise

    def delete(self, kind: type[Document], document_id: str) -> None:
        """The photos go first: that makes room for the rest, and a crash cannot leave them behind."""
        photo_count, key = 0, (document_id, kind.kind)
        try:
            with self._open() as database:
                database.execute("BEGIN IMMEDIATE")
                if not database.execute("SELECT 1 FROM documents WHERE id = ? AND kind = ?", key).fetchall():
                    raise not_found(kind.kind)
                release_reserve(self._folder)
                photo_count = self._photos.remove(document_id)
                database.execute("DELETE FROM documents WHERE id = ? AND kind = ?", key)
        except StoreFailure as failure:
            if photo_count:
                outcome = f"The photos are deleted, but not the rest of the {kind.kind}. Delete it again."
                raise StoreFailure(failure.cause, outcome) from failure
            raise
        self._forget_deleted()
        keep_reserve(self._folder)

    def _forget_deleted(self) -> None:
        with self._lock:
            if not (self._closed.is_set() or empty_log(self._database)):
                retry = threading.Timer(LOG_RETRY_S, self._forget_deleted)
                retry.daemon = True
                retry.start()

    def close(self) -> None:
        self._forget_deleted()
        with self._lock:
            self._closed.set()
            self._database.close()


def stale() -> Refusal:
    return Refusal(
        409, "stale", "The match has moved on, perhaps on another phone. Look at it and try again."
    )
