"""Putting off what a library imports at once but seldom uses."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from importlib.machinery import ModuleSpec
from importlib.util import find_spec
from types import ModuleType


class _StandIn(ModuleType):
    def __init__(self, spec: ModuleSpec) -> None:
        super().__init__(spec.name)
        self.__spec__ = spec

    def __getattr__(self, name: str) -> object:
        self.withdraw()  # it may be used while it still stands in, by the block or by another thread
        return getattr(import_module(self.__name__), name)

    def withdraw(self) -> None:
        if sys.modules.get(self.__name__) is self:
            sys.modules.pop(self.__name__, None)


@contextmanager
def deferred(*names: str) -> Iterator[None]:
    """Code that imports one of these modules in the block gets a stand-in, which loads it on first use."""
    stand_ins = [_StandIn(spec) for name in names if name not in sys.modules and (spec := find_spec(name))]
    for stand_in in stand_ins:
        sys.modules.setdefault(stand_in.__name__, stand_in)  # another thread may have loaded it meanwhile
    try:
        yield
    finally:
        for stand_in in stand_ins:
            stand_in.withdraw()


@contextmanager
def hidden(name: str) -> Iterator[None]:
    """Code that looks for this optional module in the block does without it, unless it is loaded already."""
    sys.modules.setdefault(name, None)  # type: ignore[arg-type]
    try:
        yield
    finally:
        if sys.modules.get(name) is None:
            sys.modules.pop(name, None)
