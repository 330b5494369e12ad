"""Marketplaces: a row for each, which names the folder that holds its snapshot."""

import json
import os
import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from plugbay.adapters.store.codec import encode, key_bytes, location_from
from plugbay.adapters.store.database import Database
from plugbay.adapters.store.layout import writing
from plugbay.adapters.store.scratch import Scratch
from plugbay.domain.catalogs import Offer, Skipped
from plugbay.domain.errors import PlugbayError
from plugbay.domain.marketplaces import Marketplace, Shelf
from plugbay.domain.scopes import Scope

_SNAPSHOT, _CHECKOUT = "snapshot.json", "source"


class SnapshotFolders:
    def __init__(self, database: Database, scratch: Scratch) -> None:
        self._db = database
        self._scratch = scratch
        self._staged: dict[str, Path] = {}
        self._shelves: dict[str, Shelf] = {}  # a generation never changes

    def marketplace(self, scope: Scope, name: str) -> Marketplace | None:
        return next(iter(self._select("scope = ? AND name = ?", key_bytes(scope.root), name)), None)

    def marketplaces(self, scope: Scope) -> Sequence[Marketplace]:
        return self._select("scope = ?", key_bytes(scope.root))

    def path(self, marketplace: Marketplace) -> str:
        return str(self._folder(marketplace) / marketplace.generation / _SNAPSHOT)

    def shelf(self, marketplace: Marketplace) -> Shelf:
        path = self.path(marketplace)
        if path not in self._shelves:
            try:
                self._shelves[path] = _shelf_from(json.loads(Path(path).read_bytes()), Path(path))
            except (OSError, ValueError, LookupError, TypeError) as error:
                raise PlugbayError(
                    "plugin-store-read-failed",
                    f"the snapshot of marketplace `{marketplace.name}` cannot be read: {error}",
                    hint=f"Run `plugbay plugins marketplace update {marketplace.name}`.",
                ) from error
        return self._shelves[path]

    def stage(self, shelf: Shelf) -> str:
        folder, generation = self._scratch.path(), os.urandom(8).hex()
        with writing(folder):
            folder.mkdir()
            if shelf.commit:
                shutil.copytree(shelf.root, folder / _CHECKOUT, symlinks=True)
            (folder / _SNAPSHOT).write_text(encode(shelf))
        self._staged[generation] = folder
        return generation

    def save(self, marketplace: Marketplace) -> None:
        folder = self._folder(marketplace)
        before = self.marketplace(marketplace.scope, marketplace.name)
        with writing(folder):
            folder.mkdir(parents=True, exist_ok=True)
            # The last one stays: it is current until this commits, and may be in use.
            for old in list(folder.iterdir()):
                if before is None or old.name != before.generation:
                    self._scratch.discard(old)
            self._staged.pop(marketplace.generation).rename(folder / marketplace.generation)
        row = (marketplace.name, key_bytes(marketplace.scope.root), encode(marketplace))
        self._db.write("INSERT OR REPLACE INTO marketplaces VALUES (?, ?, ?)", *row)

    def forget(self, marketplace: Marketplace) -> None:
        statement = "DELETE FROM marketplaces WHERE scope = ? AND name = ?"
        self._db.write(statement, key_bytes(marketplace.scope.root), marketplace.name)

    def discard(self, marketplace: Marketplace) -> None:
        self._scratch.discard(self._folder(marketplace))

    def _folder(self, marketplace: Marketplace) -> Path:
        return self._db.layout.of(marketplace.scope) / "marketplaces" / marketplace.name

    def _select(self, condition: str, *values: object) -> list[Marketplace]:
        query = f"SELECT record FROM marketplaces WHERE {condition} ORDER BY name"
        rows = self._db.rows(query, *values)
        return [self._db.decoded(record, _marketplace_from) for (record,) in rows]


def _marketplace_from(stored: dict[str, Any]) -> Marketplace:
    parts: dict[str, Any] = {
        "scope": Scope(**stored["scope"]),
        "source": location_from(stored["source"]),
        "skipped": tuple(map(Skipped._make, stored["skipped"])),
    }
    return Marketplace(**stored | parts)


def _shelf_from(stored: dict[str, Any], path: Path) -> Shelf:
    offers = {
        name: Offer(**offer | {"source": offer["source"] and location_from(offer["source"])})
        for name, offer in stored["offers"].items()
    }
    root = str(path.with_name(_CHECKOUT)) if stored["commit"] else stored["root"]
    skipped = tuple(map(Skipped._make, stored["skipped"]))
    return Shelf(location_from(stored["source"]), root, stored["commit"], offers, skipped)
