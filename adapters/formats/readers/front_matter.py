"""YAML front matter as JSON data.

Values are built from the parser's events because PyYAML's own loader has no limit on nesting or
alias expansion, and follows YAML 1.1, where `no` is false and `2024-01-01` is a date. The hosts
read both as text.
"""

import json
import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

import yaml

from plugbay.domain import limits
from plugbay.domain.components import FrontMatter
from plugbay.domain.json_value import Json, JsonObject

_OPENING = re.compile(r"\s*---[ \t]*\n")
_CLOSING = re.compile(r"^---[ \t]*(?:\n|\Z)", re.MULTILINE)
_TOP_LEVEL_PAIR = re.compile(r"^([\w-]+):[ \t]+(\S.*(?:\n[ \t]+\S.*)*)", re.MULTILINE)
_NESTED_MAP = re.compile(r"^[\w-]+:[ \t]*\n(?: +\S.*\n)+", re.MULTILINE)
_NESTED_PAIR = re.compile(r"^( +[\w-]+):[ \t]+(\S.*)", re.MULTILINE)
_TAB_INDENTED = re.compile(r"^\t.*", re.MULTILINE)
_NUMBER = re.compile(r"-?(?:0|[1-9][0-9]{0,17})(?:\.[0-9]{1,17})?")
_WORDS: dict[str, Json] = {
    spelling: value
    for word, value in {"true": True, "false": False, "null": None, "~": None, "": None}.items()
    for spelling in (word, word.title(), word.upper())
}


class Split(NamedTuple):
    state: FrontMatter
    metadata: JsonObject
    body_start: int = 0
    problem: str | None = None  # why it is not strict YAML
    line: int = 1
    loose: tuple[str, ...] = ()


class _Refused(yaml.YAMLError):
    pass


def split(text: str, spend: Callable[[int], None]) -> Split:
    """`spend` is told of each value that is parsed, and may raise to stop the work."""
    opening = _OPENING.match(text)
    if not opening:
        return Split(FrontMatter.ABSENT, {})
    closing = _CLOSING.search(text, opening.end())
    if not closing:
        return Split(FrontMatter.UNCLOSED, {}, problem="it does not end with ---")
    block = text[opening.end() : closing.start()]
    try:
        return Split(FrontMatter.STRICT, _load(block, spend), closing.end())
    except _Refused as error:
        return Split(FrontMatter.BROKEN, {}, closing.end(), str(error))
    except yaml.YAMLError as error:
        problem, line = _explain(error)
    line += opening[0].count("\n")
    try:
        repaired, loose = _with_loose_values_quoted(block, spend)
        metadata = _load(_TAB_INDENTED.sub(lambda line: line[0].expandtabs(2), repaired), spend)
        loose += _TAB_INDENTED.findall(block)
    except yaml.YAMLError:
        return Split(FrontMatter.BROKEN, {}, closing.end(), problem, line)
    return Split(FrontMatter.LOOSE, metadata, closing.end(), problem, line, tuple(loose))


def _with_loose_values_quoted(block: str, spend: Callable[[int], None]) -> tuple[str, list[str]]:
    """The block, and the entries that needed it."""
    loose = []

    def repair(pair: re.Match[str]) -> str:
        if _is_yaml(pair[0], spend):
            return pair[0]
        loose.append(pair[0])
        return _quoted(pair)

    block = _TOP_LEVEL_PAIR.sub(repair, block)
    return _NESTED_MAP.sub(lambda nested: _NESTED_PAIR.sub(repair, nested[0]), block), loose


def _explain(error: yaml.YAMLError) -> tuple[str, int]:
    if isinstance(error, yaml.MarkedYAMLError) and error.problem and error.problem_mark:
        return error.problem, error.problem_mark.line + 1
    return str(error).partition("\n")[0], 1


def _is_yaml(pair: str, spend: Callable[[int], None]) -> bool:
    try:
        _load(pair, spend)
    except yaml.YAMLError:
        return False
    return True


def _quoted(pair: re.Match[str]) -> str:
    text = " ".join(line.strip() for line in pair[2].split("\n"))
    return f"{pair[1]}: {json.dumps(text, ensure_ascii=False)}"


def _load(block: str, spend: Callable[[int], None]) -> JsonObject:
    if len(block) > limits.FRONT_MATTER_BYTES:
        raise _Refused(f"it exceeds {limits.FRONT_MATTER_BYTES} bytes")
    events = yaml.parse(block, yaml.CSafeLoader)
    builder = _Builder(events.__next__)
    try:
        values = [builder.value(each, 0) for each in events if isinstance(each, yaml.NodeEvent)]
    finally:
        spend(builder.values)
    match values:
        case [] | [None]:
            return {}
        case [dict() as metadata]:
            return metadata
    raise _Refused("it is not a mapping of keys to values")


class _Builder:
    def __init__(self, next_event: Callable[[], yaml.Event]) -> None:
        self._next_event = next_event
        self._anchored: dict[str, tuple[Json, int, int]] = {}
        self.values = 0
        self._characters = 0

    def value(self, event: yaml.NodeEvent, depth: int) -> Json:
        if depth > limits.FRONT_MATTER_DEPTH:
            raise _Refused(f"it nests deeper than {limits.FRONT_MATTER_DEPTH} levels")
        if isinstance(event, yaml.AliasEvent):
            return self._alias(event.anchor or "")
        values, characters = self.values, self._characters
        built = self._build(event, depth)
        if event.anchor:
            cost = self.values - values, self._characters - characters
            self._anchored[event.anchor] = built, *cost
        return built

    def _build(self, event: yaml.NodeEvent, depth: int) -> Json:
        if isinstance(event, yaml.ScalarEvent):
            self._count(1, len(event.value))
            return _plain(event.value) if event.implicit[0] else event.value
        self._count(1, 0)
        members = [self.value(member, depth + 1) for member in self._members()]
        if isinstance(event, yaml.SequenceStartEvent):
            return members
        keys = (key if isinstance(key, str) else json.dumps(key) for key in members[::2])
        return dict(zip(keys, members[1::2], strict=True))

    def _members(self) -> Iterator[yaml.NodeEvent]:
        while isinstance(event := self._next_event(), yaml.NodeEvent):
            yield event

    def _alias(self, anchor: str) -> Json:
        if anchor not in self._anchored:
            raise yaml.YAMLError(f"the alias `*{anchor}` is not defined")
        built, values, characters = self._anchored[anchor]
        self._count(values, characters)
        return built

    def _count(self, values: int, characters: int) -> None:
        self.values += values
        self._characters += characters
        if self.values > limits.FRONT_MATTER_VALUES:
            raise _Refused(f"it holds more than {limits.FRONT_MATTER_VALUES} values")
        if self._characters > limits.FRONT_MATTER_BYTES:
            raise _Refused(f"its aliases expand past {limits.FRONT_MATTER_BYTES} bytes")


def _plain(text: str) -> Json:
    if _NUMBER.fullmatch(text):
        return float(text) if "." in text else int(text)
    return _WORDS.get(text, text)
