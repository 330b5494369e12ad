"""Changes a JSON document and leaves the layout of all that did not change."""

import json
import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from plugbay.domain.json_value import Json, JsonObject, canonical

_GAP = re.compile(r"[\s,:\ufeff]*")
_INDENT = re.compile(r"\n([ \t]*)\Z")
_DECODER = json.JSONDecoder()


class _Member(NamedTuple):
    gap: str  # what precedes its key, with the comma
    key: str
    head: str  # its key and the colon
    text: str
    value: Json


def rewritten(text: str, wanted: JsonObject) -> str:
    """`text` holds one object. Adding members and then removing them gives it back."""
    start, end = text.index("{"), text.rindex("}") + 1
    newline = "\r\n" if "\r\n" in text else "\n"
    return text[:start] + _object(text[start:end], wanted, newline) + text[end:]


def _object(text: str, wanted: JsonObject, margin: str) -> str:
    """`margin` is the line break and indentation of the object's closing brace."""
    members = list(_members(text))
    if not (members and wanted):
        return text if not (members or wanted) else _dumped(wanted, margin)
    first = members[0].gap
    indent = _INDENT.search(first)
    inner = margin.rstrip(" \t") + indent[1] if indent else margin
    pieces = [
        (each.gap, each.head + _value(each, wanted[each.key], inner))
        for each in members
        if each.key in wanted
    ]
    present = {member.key for member in members}
    pieces += [
        (f",{first}", f"{json.dumps(key)}: {_dumped(value, inner)}")
        for key, value in wanted.items()
        if key not in present
    ]
    body = first + pieces[0][1] + "".join(gap + piece for gap, piece in pieces[1:])
    return "{" + body + text[len(text[:-1].rstrip()) :]


def _value(member: _Member, wanted: Json, margin: str) -> str:
    if canonical(member.value) == canonical(wanted):
        return member.text
    if isinstance(member.value, Mapping) and isinstance(wanted, Mapping):
        return _object(member.text, wanted, margin)
    return _dumped(wanted, margin)


def _dumped(value: Json, margin: str) -> str:
    return json.dumps(value, indent=2, default=dict).replace("\n", margin)


def _members(text: str) -> Iterator[_Member]:
    position = 1
    while text[key_start := _after_gap(text, position)] != "}":
        key, key_end = _DECODER.raw_decode(text, key_start)
        start = _after_gap(text, key_end)
        value, end = _DECODER.raw_decode(text, start)
        yield _Member(text[position:key_start], key, text[key_start:start], text[start:end], value)
        position = end


def _after_gap(text: str, position: int) -> int:
    gap = _GAP.match(text, position)
    return gap.end() if gap else position
