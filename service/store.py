"""Matches and sheets, in a SQLite file with their photos beside it. A write is on disk before it returns."""

import secrets
import sqlite3
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import ClassVar, TypeVar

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


_Document = TypeVar("_Document", bound=Document)


class StoreFailure(Refusal):
    def __init__(self, cause: str, outcome: str = "Nothing was changed.") -> None:
        super().__init__(507, "store_failed", f"The computer's store cannot be used: {cause}. {outcome}")
        self.cause = cause


class Store:
    def __init__(self, folder: Path) -> None:
        self._folder, self._photos = folder, PhotoFiles(folder)
        self._lock, self._closed = threading.Lock(), False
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

    def load(self, kind: type[_Document], document_id: str) -> _Document:
        query = "SELECT body FROM documents WHERE id = ? AND kind = ?"
        return kind.model_validate_json(self._one(kind.kind, query, document_id, kind.kind)[0])

    def revision(self, kind: type[Document], document_id: str) -> int:
        query = "SELECT revision FROM documents WHERE id = ? AND kind = ?"
        return self._one(kind.kind, query, document_id, kind.kind)[0]

    def holds(self, kind: type[Document], document_id: str) -> bool:
        query = "SELECT count(*) FROM documents WHERE id = ? AND kind = ?"
        return bool(self._one(kind.kind, query, document_id, kind.kind)[0])

    def latest(self, kind: type[_Document], limit: int, offset: int) -> list[_Document]:
        query = "SELECT body FROM documents WHERE kind = ? ORDER BY updated DESC, id LIMIT ? OFFSET ?"
        with self._open() as database:
            rows = database.execute(query, (kind.kind, limit, offset)).fetchall()
        return [kind.model_validate_json(body) for (body,) in rows]

    def ids_with(self, kind: type[Document], field: str, value: str) -> list[str]:
        query = "SELECT id FROM documents WHERE kind = ? AND json_extract(body, ?) = ?"
        with self._open() as database:
            return [found for (found,) in database.execute(query, (kind.kind, f"$.{field}", value))]

    def attachment(self, document_id: str, name: str) -> bytes:
        is_photo = name.startswith(PHOTO_PREFIX)
        if is_photo and (jpeg := self._photos.read(document_id, name.removeprefix(PHOTO_PREFIX))):
            return jpeg
        query = "SELECT data FROM attachments WHERE document = ? AND name = ?"
        return self._one("photo", query, document_id, name)[0]

    def save(self, document: Document, attachments: Mapping[str, bytes] | None = None) -> None:
        """Saves all or nothing, and nothing if another process has saved the document since it was loaded."""
        document.revision += 1
        document.updated = now()
        row = {
            "id": document.id,
            "kind": document.kind,
            "revision": document.revision,
            "updated": document.updated.isoformat(timespec="microseconds"),
            "body": document.model_dump_json(by_alias=True),
        }
        statement = (
            "INSERT INTO documents VALUES (:id, :kind, :revision, :updated, :body)"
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
            if not (self._closed or empty_log(self._database)):
                retry = threading.Timer(LOG_RETRY_S, self._forget_deleted)
                retry.daemon = True
                retry.start()

    def close(self) -> None:
        self._forget_deleted()
        with self._lock:
            self._closed = True
            self._database.close()


def stale() -> Refusal:
    return Refusal(
        409, "stale", "The match has moved on, perhaps on another phone. Look at it and try again."
    )
