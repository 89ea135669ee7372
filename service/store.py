"""The SQLite file that holds matches and digitized sheets. A write is on disk before it returns."""

import secrets
import sqlite3
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import ClassVar, TypeVar

from pydantic import BaseModel, Field

from sprouts_scan.errors import InputError

from .errors import Refusal, not_found

FILE_NAME = "matches.sqlite3"

# Step n brings the schema from version n to n + 1. Released steps never change.
MIGRATIONS = (
    (
        """CREATE TABLE documents (
            id TEXT PRIMARY KEY, kind TEXT NOT NULL, revision INTEGER NOT NULL,
            updated TEXT NOT NULL, body TEXT NOT NULL)""",
        "CREATE INDEX documents_by_age ON documents (kind, updated)",
        """CREATE TABLE attachments (
            document TEXT NOT NULL REFERENCES documents ON DELETE CASCADE,
            name TEXT NOT NULL, data BLOB NOT NULL, PRIMARY KEY (document, name))""",
    ),
)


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


class Store:
    def __init__(self, folder: Path) -> None:
        path = folder / FILE_NAME
        self._lock = threading.Lock()
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            path.touch(mode=0o600)
            self._database = sqlite3.connect(path, isolation_level=None, check_same_thread=False)
            self._prepare(path)
        except (OSError, sqlite3.Error) as error:
            cause = getattr(error, "strerror", None) or error
            message = f"{path} cannot be opened: {cause}. Choose another folder with --data-dir."
            raise InputError("unreadable_file", message) from None

    def _prepare(self, path: Path) -> None:
        database = self._database
        if self._version() > len(MIGRATIONS):
            database.close()
            raise InputError("newer_format", f"{path} is from a newer sprouts-scan. Upgrade to open it.")
        for setting in (
            "auto_vacuum = FULL",
            "journal_mode = WAL",
            "synchronous = FULL",
            "foreign_keys = ON",
            "secure_delete = ON",
        ):
            database.execute(f"PRAGMA {setting}")
        with database:
            database.execute("BEGIN IMMEDIATE")
            for step in MIGRATIONS[self._version() :]:
                for statement in step:
                    database.execute(statement)
            database.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")

    def _version(self) -> int:
        return self._database.execute("PRAGMA user_version").fetchone()[0]

    @contextmanager
    def _open(self) -> Iterator[sqlite3.Connection]:
        try:
            with self._lock, self._database:
                yield self._database
        except sqlite3.OperationalError as error:
            message = f"The computer's store cannot be used: {error}. Nothing was changed."
            raise Refusal(507, "store_failed", message) from error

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

    def latest(self, kind: type[_Document], limit: int, offset: int) -> list[_Document]:
        query = "SELECT body FROM documents WHERE kind = ? ORDER BY updated DESC, id LIMIT ? OFFSET ?"
        with self._open() as database:
            rows = database.execute(query, (kind.kind, limit, offset)).fetchall()
        return [kind.model_validate_json(body) for (body,) in rows]

    def attachment(self, document_id: str, name: str) -> bytes:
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
        with self._open() as database:
            database.execute("BEGIN IMMEDIATE")
            if not database.execute(statement, row).rowcount:
                raise stale()
            database.executemany(
                "INSERT INTO attachments VALUES (?, ?, ?)",
                [(document.id, name, data) for name, data in (attachments or {}).items()],
            )

    def delete(self, kind: type[Document], document_id: str) -> None:
        with self._open() as database:
            query = "DELETE FROM documents WHERE id = ? AND kind = ?"
            if not database.execute(query, (document_id, kind.kind)).rowcount:
                raise not_found(kind.kind)
            # Otherwise the photos would linger in the log.
            database.execute("PRAGMA wal_checkpoint(TRUNCATE)")

    def close(self) -> None:
        with self._lock:
            self._database.close()


def stale() -> Refusal:
    return Refusal(
        409, "stale", "The match has moved on, perhaps on another phone. Look at it and try again."
    )
