"""Opens the SQLite file, brings its schema up to date, and empties its log."""

import sqlite3
from pathlib import Path

from sprouts_scan.errors import InputError

from .data_folder import PRIVATE_FILE

# How long a write waits for another program that is writing.
BUSY_TIMEOUT_MS = 5000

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
    # From version 2 on photos are files, which an earlier release would not find. `Store` moves them out.
    (),
    (
        "ALTER TABLE documents ADD COLUMN event TEXT NOT NULL DEFAULT 'first'",
        "CREATE INDEX documents_by_event ON documents (event, kind)",
        """CREATE TABLE holders (
            document TEXT NOT NULL REFERENCES documents ON DELETE CASCADE,
            phone TEXT NOT NULL, PRIMARY KEY (document, phone))""",
        """CREATE TABLE invitations (
            document TEXT PRIMARY KEY REFERENCES documents ON DELETE CASCADE, token TEXT NOT NULL UNIQUE)""",
    ),
)


def connect(path: Path) -> sqlite3.Connection:
    """Raises `InputError` for a newer schema, and `sqlite3.Error` or `OSError` if it cannot be opened."""
    path.touch(mode=PRIVATE_FILE)
    database = sqlite3.connect(
        path, timeout=BUSY_TIMEOUT_MS / 1000, isolation_level=None, check_same_thread=False
    )
    if _version(database) > len(MIGRATIONS):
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
        for version, step in list(enumerate(MIGRATIONS, 1))[_version(database) :]:
            for statement in (*step, f"PRAGMA user_version = {version}"):
                database.execute(statement)
    return database


def empty_log(database: sqlite3.Connection) -> bool:
    """False at once if it cannot be done now, as while another program is reading."""
    try:
        database.execute("PRAGMA busy_timeout = 0")
        is_blocked, _, _ = database.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
    except sqlite3.OperationalError:
        return False
    finally:
        database.execute(f"PRAGMA busy_timeout = {BUSY_TIMEOUT_MS}")
    return not is_blocked


def _version(database: sqlite3.Connection) -> int:
    return database.execute("PRAGMA user_version").fetchone()[0]
