"""JSON, TOML, YAML and Markdown."""

import json
import re
from collections.abc import Mapping

import yaml

from plugbay.domain.json_value import Json, JsonObject
from plugbay.domain.translation.documents import Page

# Every YAML version reads these as text. Anything else goes in double quotes, on one line.
_PLAIN = re.compile(r"[A-Za-z][\w-]*(?:,? [\w.-]+)*\.?", re.ASCII)
_UNLIMITED_WIDTH = 2**30


class _Dumper(yaml.CSafeDumper):
    def ignore_aliases(self, data: object) -> bool:
        return True

    def represent_text(self, text: str) -> yaml.ScalarNode:
        is_plain = _PLAIN.fullmatch(text) and "---" not in text
        return self.represent_scalar("tag:yaml.org,2002:str", text, "" if is_plain else '"')


_Dumper.add_representer(str, _Dumper.represent_text)


def json_bytes(value: Json) -> bytes:
    return _encoded(json.dumps(value, indent=2, ensure_ascii=False, default=dict) + "\n")


def toml_bytes(fields: Mapping[str, str]) -> bytes:
    """A JSON string is a TOML string too, once DEL is escaped."""
    lines = (f"{key} = {json.dumps(text, ensure_ascii=False)}\n" for key, text in fields.items())
    return _encoded("".join(lines).replace("\x7f", "\\u007f"))


def yaml_bytes(value: JsonObject) -> bytes:
    return _encoded(_yaml(value))


def markdown_bytes(page: Page) -> bytes:
    head = page.head
    if head is None:
        # Claude Code ends front matter at any `---`, even inside a value.
        block = re.sub("(?<=-)-(?=-)", r"\\x2d", _yaml(page.metadata))
        head = f"---\n{block}---\n" if page.metadata else ""
    return _encoded(head + page.body)


def _yaml(value: JsonObject) -> str:
    return yaml.dump(
        dict(value), Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=_UNLIMITED_WIDTH
    )


def _encoded(text: str) -> bytes:
    return text.encode(errors="replace")  # a path that is not UTF-8 has no spelling in these files
