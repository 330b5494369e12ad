"""The files of a translated package."""

import os
import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress

from plugbay.adapters.formats.readers import front_matter
from plugbay.adapters.formats.writers.text import json_bytes, markdown_bytes, yaml_bytes
from plugbay.adapters.streams import chunks_of, create, is_executable, opened
from plugbay.application.ports.packages import PackageSource, Unreadable
from plugbay.domain.json_value import Json, JsonObject
from plugbay.domain.store.trees import check_layout
from plugbay.domain.translation.documents import SKILL_SETTINGS
from plugbay.domain.translation.hooks import Handler
from plugbay.domain.translation.translation import Contents, Translation

_DOCUMENT_START = re.compile(r"\A(?:[ \t]*(?:[#%].*)?\n)*+---(?=\s)")


def contents_of(source: PackageSource, paths: Sequence[str]) -> Contents:
    """What `translate` must know about a package's files. `paths` names them all."""
    settings = (path for path in paths if f"/{path}".casefold().endswith(f"/{SKILL_SETTINGS}"))
    return Contents(paths, {path: _yaml_file(source, path) for path in settings})


def generated_files(translation: Translation) -> dict[str, bytes]:
    """By path: all that is written rather than copied."""
    locations = translation.target.locations
    documents: dict[str, Json] = dict(translation.manifests)
    if translation.hooks:
        documents[locations["hooks"]] = _hooks_file(translation.hooks)
    if translation.servers:
        documents[locations["mcpServers"]] = {"mcpServers": translation.servers}
    return {
        **{page.path: markdown_bytes(page) for page in translation.pages},
        **{path: yaml_bytes(value) for path, value in translation.skill_settings.items()},
        **{path: json_bytes(value) for path, value in documents.items()},
    }


def write_package(translation: Translation, source_root: str, folder: str) -> None:
    write_files(generated_files(translation), translation.kept, source_root, folder)


def write_files(
    generated: Mapping[str, bytes], kept: Mapping[str, str], source_root: str, folder: str
) -> None:
    """Into a folder that is new or empty. The files under `source_root` must not be links."""
    paths = {*generated, *kept}
    check_layout(paths)
    for parent in {os.path.dirname(path) for path in paths}:
        os.makedirs(f"{folder}/{parent}", exist_ok=True)
    for path, content in generated.items():
        create(f"{folder}/{path}", [content], executable=content.startswith(b"#!/"))
    for path, original in kept.items():
        if path not in generated:
            with opened(f"{source_root}/{original}") as (descriptor, status):
                create(f"{folder}/{path}", chunks_of(descriptor), executable=is_executable(status))


def _hooks_file(handlers: Iterable[Handler]) -> Json:
    """One group per handler, so that a handler's place in its event is its group's."""
    events: dict[str, list[Json]] = {}
    for handler in handlers:
        matcher = {} if handler.matcher is None else {"matcher": handler.matcher}
        events.setdefault(handler.event, []).append({**matcher, "hooks": [handler.fields]})
    return {"hooks": events}


def _yaml_file(source: PackageSource, path: str) -> JsonObject:
    with suppress(Unreadable):
        text = _DOCUMENT_START.sub("", source.text(path))
        return front_matter.split(f"---\n{text}\n---\n", lambda values: None).metadata
    return {}
