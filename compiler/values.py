"""Records and patterns that cost little to declare, since declaring them is a large part of a short build.

A dataclass takes about five times as long to define as a `@value`, and a build uses only some of the
patterns that it imports.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from operator import attrgetter
from types import CodeType, FunctionType
from typing import TYPE_CHECKING, Any, TypeVar, cast, dataclass_transform

__all__ = ["cached_property", "compact", "defaults_of", "deferring_patterns", "mutable", "pattern", "replace", "value"]

T = TypeVar("T")
_compile = re.compile


@dataclass_transform(frozen_default=True, eq_default=False)
def value(cls: type[T]) -> type[T]:
    """Declare a record that is read-only to the type checker. Its defaults are plain values, never factories."""
    for name, member in _members(cls).items():
        setattr(cls, name, member)
    return cls


@dataclass_transform(eq_default=False)
def mutable(cls: type[T]) -> type[T]:
    """The same, for a record whose fields are set again."""
    return value(cls)


@dataclass_transform(frozen_default=True, eq_default=False)
def compact(cls: type[T]) -> type[T]:
    """A `@value` that is made by the thousand. It has slots, and so takes twice as long to declare."""
    own = _own_fields(cls)
    body = {name: member for name, member in vars(cls).items() if name not in (*own, "__dict__", "__weakref__")}
    body |= _members(cls) | {"__slots__": own, "__qualname__": cls.__qualname__}
    return cast("type[T]", type(cls.__name__, cls.__bases__, body))


def _members(cls: type) -> dict[str, Any]:
    own, body = _own_fields(cls), vars(cls)
    names = (*getattr(cls, "__match_args__", ()), *own)
    defaults = (*defaults_of(cls).values(), *[body[name] for name in own if name in body])
    code = _assignments(len(names)).replace(co_varnames=("self", *names), co_names=names, co_qualname=cls.__qualname__)
    return {"__init__": FunctionType(code, {}, argdefs=defaults), "__repr__": _describe, "__match_args__": names}


def defaults_of(cls: Any) -> dict[str, Any]:
    """The fields of a record that have a default."""
    defaults = getattr(cls.__init__, "__defaults__", None) or ()
    return dict(zip(cls.__match_args__[-len(defaults) :], defaults, strict=True)) if defaults else {}


def _own_fields(cls: type) -> list[str]:
    kinds = cls.__annotations__.items()
    return [name for name, kind in kinds if not (isinstance(kind, str) and kind.startswith("ClassVar"))]


@cache
def _assignments(count: int) -> CodeType:
    """The code of a constructor that stores `count` arguments. Records of one size share it, under their own names."""
    names = [f"field{index}" for index in range(count)]
    scope: dict[str, FunctionType] = {}
    exec(f"def __init__(self, {', '.join(names)}): {''.join(f'self.{name} = {name}; ' for name in names)}pass", scope)
    return scope["__init__"].__code__


def _describe(record: Any) -> str:
    shown = (f"{name}={getattr(record, name)!r}" for name in record.__match_args__ if name != "span")
    return f"{type(record).__name__}({', '.join(shown)})"


if TYPE_CHECKING:
    from dataclasses import replace
    from functools import cached_property
else:

    def replace(record: T, /, **changes: Any) -> T:
        """A copy of a record with some fields changed."""
        copy = type(record)(*_getter(type(record))(record))
        for name, changed in changes.items():
            setattr(copy, name, changed)
        return copy

    @cache
    def _getter(cls: Any) -> Callable[[Any], tuple[Any, ...]]:
        get = attrgetter(*cls.__match_args__)
        return get if len(cls.__match_args__) > 1 else lambda record: (get(record),)

    class cached_property:
        """As in `functools`, less the lock that Python 3.11 takes for every first use."""

        def __init__(self, compute: Callable[[Any], Any]) -> None:
            self._compute = compute

        def __get__(self, instance: Any, owner: type) -> Any:
            if instance is None:
                return self
            result = instance.__dict__[self._compute.__name__] = self._compute(instance)
            return result


class _Pattern:
    def __init__(self, pattern: str, flags: int = 0) -> None:
        self.pattern = pattern
        self._flags = flags

    # The functions of `re` then take it for a compiled pattern.
    __class__ = re.Pattern  # type: ignore[assignment]

    def __getattr__(self, name: str) -> Any:
        member = getattr(_compile(self.pattern, self._flags), name)
        setattr(self, name, member)
        return member


def pattern(source: str, flags: int = 0) -> re.Pattern[str]:
    """A regular expression that is compiled when one of its methods is first used."""
    return cast("re.Pattern[str]", _Pattern(source, flags))


@contextmanager
def deferring_patterns() -> Iterator[None]:
    """Libraries that are imported meanwhile get such patterns too.

    Those of a build compile about a hundred at import, and it uses a handful. This changes `re` for every thread, and
    for good in a module that imports `compile` by name, so it is only for the start of our own process.
    """
    re.compile = cast(Any, _Pattern)
    try:
        yield
    finally:
        re.compile = _compile
