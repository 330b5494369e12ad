"""The SQLite file: opening it, its schema, and transactions."""

import json
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from plugbay.adapters.store.layout import Layout, write_failed, writing
from plugbay.domain import limits
from plugbay.domain.errors import PlugbayError

VERSION = 1

Value = TypeVar("Value")

# A scope is a project's root as bytes, or empty for the user. Paths are relative to the home.
_SCHEMA = """
CREATE TABLE copies (
    plugin TEXT, tree TEXT, folder TEXT NOT NULL UNIQUE, contents TEXT NOT NULL,
    PRIMARY KEY (plugin, tree));
CREATE TABLE installs (
    plugin TEXT, scope BLOB, tree TEXT NOT NULL, previous_tree TEXT, record TEXT NOT NULL,
    PRIMARY KEY (plugin, scope),
    FOREIGN KEY (plugin, tree) REFERENCES copies,
    FOREIGN KEY (plugin, previous_tree) REFERENCES copies);
CREATE TABLE compatibility_names (
    plugin TEXT, scope BLOB, name TEXT,
    PRIMARY KEY (plugin, scope, name),
    FOREIGN KEY (plugin, scope) REFERENCES installs ON DELETE CASCADE);
CREATE INDEX compatibility_names_by_name ON compatibility_names (name);
CREATE TABLE decisions (
    sequence INTEGER PRIMARY KEY, plugin TEXT NOT NULL, scope BLOB NOT NULL, tree TEXT NOT NULL,
    fingerprint TEXT NOT NULL, kind TEXT NOT NULL, capability BLOB NOT NULL,
    verdict TEXT NOT NULL, decided_at TEXT NOT NULL,
    FOREIGN KEY (plugin, scope) REFERENCES installs ON DELETE CASCADE);
CREATE INDEX decisions_by_install ON decisions (plugin, scope);
CREATE TABLE deployments (
    plugin TEXT, host TEXT, scope BLOB, tree TEXT NOT NULL, record TEXT NOT NULL,
    PRIMARY KEY (plugin, host, scope),
    FOREIGN KEY (plugin, tree) REFERENCES copies);
CREATE TABLE marketplaces (name TEXT PRIMARY KEY, record TEXT NOT NULL);
CREATE TABLE trusted_workspaces (scope BLOB PRIMARY KEY)
"""


class Database:
    """It keeps a rollback journal, not a write-ahead log, so that reading creates no file."""

    def __init__(self, layout: Layout, read_only: bool = False) -> None:
        self.layout = layout
        self._read_only = read_only
        self._connection: sqlite3.Connection | None = None
        self._has_schema = False

    def rows(self, query: str, *values: object) -> list[Any]:
        with self._errors(writes=False):
            if not self._has_schema and not (self._exists() and self._check_version()):
                return []
            return self._connect().execute(query, values).fetchall()

    def decoded(self, stored: str, build: Callable[[Any], Value]) -> Value:
        try:
            return build(json.loads(stored))
        except (ValueError, LookupError, TypeError) as error:
            raise self._invalid(f"holds a damaged record: {error!r}") from error

    def write(self, statement: str, *values: object) -> None:
        with self._errors(writes=True):
            self._connect().execute(statement, values)

    @contextmanager
    def transaction(self) -> Iterator[None]:
        if self._connection is not None and self._connection.in_transaction:
            with self._between("SAVEPOINT part", "RELEASE part", "ROLLBACK TO part"):
                yield
            return
        if not self._has_schema:
            self._create()
        with self._between("BEGIN IMMEDIATE", "COMMIT", "ROLLBACK"):
            yield

    def close(self) -> None:
        if self._connection is not None:
            self._connection.close()
            self._connection = None

    @contextmanager
    def _between(self, begin: str, commit: str, undo: str) -> Iterator[None]:
        self.write(begin)
        try:
            yield
            self.write(commit)
        except BaseException:
            if self._connect().in_transaction:  # after a full disk, SQLite has undone it all
                self.write(undo)
            raise

    def _create(self) -> None:
        if not self._read_only:
            with writing(self.layout.plugins):
                self.layout.create()
        with self._errors(writes=True), self._between("BEGIN IMMEDIATE", "COMMIT", "ROLLBACK"):
            if not self._check_version():
                for statement in (*_SCHEMA.split(";"), f"PRAGMA user_version = {VERSION}"):
                    self.write(statement)
        self._has_schema = True

    def _exists(self) -> bool:
        return self.layout.database.exists()

    def _connect(self) -> sqlite3.Connection:
        if self._connection is None:
            address = f"{self.layout.database.as_uri()}?mode={'ro' if self._read_only else 'rwc'}"
            self._connection = sqlite3.connect(
                address, uri=True, isolation_level=None, timeout=limits.STORE_WAIT_SECONDS
            )
            self._connection.execute("PRAGMA foreign_keys = ON")
        return self._connection

    def _check_version(self) -> bool:
        """False for a file that is still empty."""
        (version,) = self._connect().execute("PRAGMA user_version").fetchone()
        if version not in (0, VERSION):
            raise self._invalid(
                f"has format version {version}, and this Plugbay reads version {VERSION}",
                "Upgrade Plugbay, or set PLUGBAY_HOME to another folder.",
            )
        self._has_schema = bool(version)
        return self._has_schema

    def _invalid(self, problem: str, hint: str | None = None) -> PlugbayError:
        return PlugbayError(
            "plugin-store-format-invalid",
            f"plugin store `{self.layout.database}` {problem}",
            hint=hint or "Restore it from a backup, or move it away and install the plugins again.",
        )

    @contextmanager
    def _errors(self, *, writes: bool) -> Iterator[None]:
        try:
            yield
        except sqlite3.OperationalError as error:
            if writes:
                raise write_failed(self.layout.database, error) from error
            raise PlugbayError(
                "plugin-store-read-failed",
                f"failed to read plugin store `{self.layout.database}`: {error}",
                hint="Check its permissions. After a crash, `plugbay plugins list` recovers it.",
            ) from error
        except sqlite3.IntegrityError as error:
            raise write_failed(self.layout.database, "another command changed it") from error
        except sqlite3.DatabaseError as error:
            raise self._invalid(f"is damaged: {error}") from error
