"""Switches plugins on and off in a project's `config.toml`, and changes no other byte.

tomlkit moves blank lines, and can move keys when `plugins` is dotted. So each switch is a table
of two lines at the end of the text, and the result is parsed to prove that it is the only change.
"""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from difflib import SequenceMatcher

from plugbay.adapters.hosts.settings import parsed_toml, save, text_of, toml_at
from plugbay.domain.deploy.settings import SettingsUnreadable
from plugbay.domain.json_value import Json, JsonObject, as_object


def set_switches(path: str, switches: Mapping[str, bool | None]) -> None:
    """None deletes a switch. Setting switches and then deleting them gives the text back."""
    before = text = text_of(path) or ""
    for id, enabled in switches.items():
        text = _with_switch(text, id, enabled)
    with suppress(ValueError):
        after = parsed_toml(text.removeprefix("\ufeff"))
        if _switched(after, {}) == _switched(toml_at(path), switches):
            if text != before:
                save(path, text)
            return
    raise SettingsUnreadable(path, 'its `plugins` must be written as tables: `[plugins."name"]`')


@contextmanager
def form_kept(path: str) -> Iterator[None]:
    """Undoes what Codex changes besides values when it rewrites its settings."""
    before = text_of(path)
    try:
        yield
    finally:
        after = text_of(path)
        if before and after and after != before:
            save(path, _in_form_of(before, after))


def with_comments_of(before: str, after: str) -> str:
    """TOML editors delete with a table the comments around it, which may be about another."""
    old, new = before.split("\n"), after.split("\n")
    bare_old, bare_new = ([line.strip() for line in each] for each in (old, new))
    lost = {line for line in Counter(bare_old) - Counter(bare_new) if line.startswith("#")}
    if not lost:
        return after
    lines = []
    for change, start, end, first, last in SequenceMatcher(None, bare_old, bare_new).get_opcodes():
        if change != "equal":
            lines += [line for line in old[start:end] if line.strip() in lost]
        lines += new[first:last]
    return "\n".join(lines)


def _in_form_of(model: str, text: str) -> str:
    bom = "\ufeff" * model.startswith("\ufeff")
    text = with_comments_of(model.removeprefix(bom), text.removeprefix("\ufeff"))
    if "[hooks.state]" not in model:
        text = re.sub(r"^\[hooks\.state\]\n\n(?=\[hooks\.state\.)", "", text, flags=re.MULTILINE)
    if not model.endswith("\n"):
        text = text.removesuffix("\n")
    if model.count("\r\n") == model.count("\n") > 0:
        text = re.sub(r"\r?\n", "\r\n", text)
    return bom + text


def _with_switch(text: str, id: str, enabled: bool | None) -> str:
    table = re.compile(
        rf"""(?P<break>\r?\n)?^[ \t]*\[plugins\.["']{re.escape(id)}["']\]"""
        r"(?P<comments>(?:\s|#.*)*+)"
        r"enabled[ \t]*=[ \t]*(?P<value>true|false)[ \t]*(?:\r?\n)?",
        re.MULTILINE,
    )
    found, value = table.search(text), str(enabled).lower()
    if found is None:
        added = "" if enabled is None else f'\n[plugins."{id}"]\nenabled = {value}\n'
        return text + (added.replace("\n", "\r\n") if "\r\n" in text else added)
    if enabled is not None:
        return text[: found.start("value")] + value + text[found.end("value") :]
    head, tail = text[: found.start()], text[found.end() :]
    if "#" in found["comments"]:
        tail = found["comments"].lstrip() + tail
    would_join = head[-1:] not in ("", "\n") and tail[:1] not in ("", "\r", "\n")
    return head + (found["break"] if would_join else "") + tail


def _switched(config: JsonObject, switches: Mapping[str, bool | None]) -> dict[str, Json]:
    plugins = {id: dict(as_object(table)) for id, table in as_object(config.get("plugins")).items()}
    for id, enabled in switches.items():
        table = plugins.setdefault(id, {})
        table.pop("enabled", None)
        table.update({} if enabled is None else {"enabled": enabled})
    return {**config, "plugins": {id: table for id, table in plugins.items() if table}}
