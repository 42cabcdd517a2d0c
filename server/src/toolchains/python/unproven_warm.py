"""Keeps the collected tests. For each request it forks, and gives the changed function its new code."""

from __future__ import annotations

import gc
import inspect
import json
import os
import select
import signal
import socket
import sys
from types import CodeType, FunctionType
from typing import Any, Callable, Iterator

Reply = dict  # type: ignore[type-arg]

# The ids of the code objects that ran before the tests, as on import. Swapping one would not undo its effects.
early: set[int] = set()


def watch_imports() -> None:
    sys.settrace(lambda frame, event, argument: early.add(id(frame.f_code)))


class Unsure(Exception):
    """Only a fresh process can test this change."""


def inner(code: CodeType) -> list[CodeType]:
    return [value for value in code.co_consts if isinstance(value, CodeType)]


def own_parts(code: CodeType) -> Any:
    constants = [repr(value) for value in code.co_consts if not isinstance(value, CodeType)]
    return code.co_code, constants, code.co_names, code.co_varnames, len(inner(code))


def all_parts(code: CodeType) -> Any:
    return own_parts(code), [all_parts(one) for one in inner(code)]


def changed_functions(old: CodeType, new: CodeType) -> Iterator[tuple[CodeType, CodeType]]:
    """The outermost ones. A default value or a decorator is a part of the code around its function."""
    if not old.co_flags & inspect.CO_OPTIMIZED:
        if own_parts(old) != own_parts(new):
            raise Unsure
        for pair in zip(inner(old), inner(new)):
            yield from changed_functions(*pair)
    elif all_parts(old) != all_parts(new):
        if old.co_name.startswith("<") or old.co_freevars != new.co_freevars:
            raise Unsure
        yield old, new


class Swapper:
    def __init__(self) -> None:
        self.functions: dict[str, list[FunctionType]] = {}
        for one in gc.get_objects():
            if type(one) is FunctionType:
                self.functions.setdefault(one.__code__.co_filename, []).append(one)
        self.known: dict[str, tuple[CodeType, list[FunctionType]]] = {}

    def swaps(self, path: str, original: str) -> list[tuple[FunctionType, CodeType]]:
        """The changed text is on the disk, where a module that is imported later finds it."""
        if path not in self.known:
            names = [name for name in self.functions if os.path.basename(name) == os.path.basename(path)]
            live = [one for name in names if os.path.realpath(name) == os.path.realpath(path) for one in self.functions[name]]
            self.known[path] = compile(original, path, "exec", dont_inherit=True), live
        before, live = self.known[path]
        with open(path, "rb") as file:
            after = compile(file.read(), path, "exec", dont_inherit=True)
        swaps = []
        for old, new in changed_functions(before, after):
            own = [one for one in live if (one.__code__.co_name, one.__code__.co_firstlineno) == (old.co_name, old.co_firstlineno)]
            # An import hook may have rewritten the function.
            if (live and not own) or any(id(one.__code__) in early or one.__code__.co_code != old.co_code for one in own):
                raise Unsure
            swaps += [(one, new) for one in own]
        return swaps


def in_fork(work: Callable[[], Reply], seconds: float, channel: socket.socket) -> Reply:
    reading, writing = os.pipe()
    child = os.fork()
    if child == 0:
        try:
            channel.close()
            os.write(writing, json.dumps(work()).encode())
        finally:
            os._exit(0)
    os.close(writing)
    # The channel only becomes readable meanwhile when Unproven has gone.
    ready = select.select([reading, channel], [], [], seconds)[0]
    text = os.read(reading, 1 << 16) if reading in ready else None
    os.kill(child, signal.SIGKILL)
    os.waitpid(child, 0)
    os.close(reading)
    return {"ending": "hung"} if text is None else json.loads(text or '{"ending": "failed"}')


def serve(address: str, choose: Callable[[list[Any]], list[list[Any]]], run: Callable[[list[Any]], Reply]) -> None:
    """`choose` gives the rows of each named test, and `run` runs rows up to the first failure. This never returns."""
    sys.settrace(None)
    swapper = Swapper()
    # A garbage collection in each fork would copy every page.
    gc.freeze()
    channel = socket.socket(socket.AF_UNIX)
    channel.connect(address)
    # A row that has killed one mutant is likely to kill the next, so it runs before the test's other rows.
    killers: set[int] = set()
    for line in channel.makefile(encoding="utf-8"):
        request = json.loads(line)
        rows = [row for test in choose(request["tests"]) for row in sorted(test, key=lambda one: id(one) not in killers)]

        def attempt(some: list[Any]) -> Reply:
            def work() -> Reply:
                for function, code in swaps:
                    function.__code__ = code
                return run(some)

            return in_fork(work, request["seconds"], channel)
        try:
            swaps = swapper.swaps(**request["change"]) if request["change"] else []
            reply = attempt(rows)
            if "row" in reply and request["change"] and "row" in attempt([rows[reply["row"]]]):
                reply["wasRepeated"] = True
                killers.add(id(rows[reply["row"]]))
        except (Unsure, SyntaxError, ValueError, SyntaxWarning, DeprecationWarning):
            reply = {"ending": "unsure"}
        channel.sendall(json.dumps(reply).encode() + b"\n")
    os._exit(0)
