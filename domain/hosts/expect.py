"""Says what shape a host expects of a JSON value, and finds where a value departs from it."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from typing import NamedTuple, TypeAlias

from plugbay.domain.diagnostics import Origin
from plugbay.domain.json_value import Json, as_object


class Mismatch(NamedTuple):
    origin: Origin
    demand: str  # completes the sentence that starts with the value's name

    @property
    def message(self) -> str:
        subject = f"`{self.origin.field}`" if self.origin.pointer else "the root value"
        return f"{subject} {self.demand}"


Shape: TypeAlias = Callable[[Json, Origin], Iterable[Mismatch]]


def first(shape: Shape, value: Json, origin: Origin) -> Mismatch | None:
    return next(iter(shape(value, origin)), None)


def value_that(holds: Callable[[Json], object], expected: str) -> Shape:
    return lambda value, origin: () if holds(value) else (Mismatch(origin, f"must be {expected}"),)


def text_like(pattern: str, expected: str) -> Shape:
    return value_that(lambda v: isinstance(v, str) and re.fullmatch(pattern, v, re.S), expected)


def one_of(*words: str) -> Shape:
    return value_that(lambda value: value in words, f"one of {', '.join(words)}")


def number_that(holds: Callable[[float], bool], expected: str) -> Shape:
    return value_that(
        lambda v: isinstance(v, int | float) and not isinstance(v, bool) and holds(v), expected
    )


ANYTHING = value_that(lambda value: True, "anything")
TEXT = value_that(lambda value: isinstance(value, str), "a string")
FLAG = value_that(lambda value: isinstance(value, bool), "true or false")
OBJECT = value_that(lambda value: isinstance(value, Mapping), "an object")
NUMBER = number_that(lambda number: True, "a number")
FILLED = text_like(".+", "a non-empty string")


def or_null(shape: Shape) -> Shape:
    return lambda value, origin: () if value is None else shape(value, origin)


def array_of(member: Shape) -> Shape:
    def check(value: Json, origin: Origin) -> Iterator[Mismatch]:
        if not isinstance(value, list):
            yield Mismatch(origin, "must be an array")
            return
        for index, each in enumerate(value):
            yield from member(each, origin.at(index))

    return check


def map_of(member: Shape, keys: Shape = ANYTHING) -> Shape:
    def check(value: Json, origin: Origin) -> Iterator[Mismatch]:
        yield from OBJECT(value, origin)
        for key, each in as_object(value).items():
            yield from keys(key, origin.at(key))
            yield from member(each, origin.at(key))

    return check


TEXTS = array_of(TEXT)
TEXT_MAP = map_of(TEXT)


def record(
    fields: Mapping[str, Shape], *, required: Collection[str] = (), closed: bool = False
) -> Shape:
    """An object with these fields. A `closed` one has no others."""

    def check(value: Json, origin: Origin) -> Iterator[Mismatch]:
        if not isinstance(value, Mapping):
            yield from OBJECT(value, origin)
            return
        yield from (Mismatch(origin.at(key), "is required") for key in required if key not in value)
        for key, each in value.items():
            if key in fields:
                yield from fields[key](each, origin.at(key))
            elif closed:
                yield Mismatch(origin.at(key), "is not allowed here")

    return check


def by_type(variants: Mapping[str, Shape], default: str | None = None) -> Shape:
    """An object whose `type` says which shape it has."""

    def check(value: Json, origin: Origin) -> Iterable[Mismatch]:
        if not isinstance(value, Mapping):
            return OBJECT(value, origin)
        type = value.get("type", default)
        if isinstance(type, str) and type in variants:
            return variants[type](value, origin)
        return one_of(*variants)(type, origin.at("type"))

    return check


def object_or(as_object: Shape, otherwise: Shape) -> Shape:
    return lambda v, origin: (as_object if isinstance(v, Mapping) else otherwise)(v, origin)


def one_or_many(member: Shape) -> Shape:
    many = array_of(member)
    return lambda value, origin: (many if isinstance(value, list) else member)(value, origin)
