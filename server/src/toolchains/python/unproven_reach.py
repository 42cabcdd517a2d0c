"""Notes which functions each test ran, from the lines that coverage.py gathers anyway."""

from __future__ import annotations

import ast
import json
import sys
import time
from typing import Any


class FunctionLines(dict):  # type: ignore[type-arg]
    """Maps a line or arc that coverage.py recorded in one file to the first line of the enclosing function, or 0."""

    def __init__(self, path: str) -> None:
        try:
            with open(path, "rb") as file:
                nodes = list(ast.walk(ast.parse(file.read())))
        except (OSError, SyntaxError, ValueError):
            nodes = []
        functions = [node for node in nodes if isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef))]
        # An outer function comes first, and so is written last.
        self.starts = {
            line: node.lineno for node in reversed(functions) for line in range(node.body[0].lineno, (node.end_lineno or 0) + 1)
        }

    def __missing__(self, measured: Any) -> int:
        # An arc is a pair of lines. The tracer that is written in C packs one into a number, with the first line lowest.
        line = abs(measured[0]) if isinstance(measured, tuple) else measured & 0xFFFFF
        self[measured] = start = self.starts.get(line, 0)
        return start


class Tracer:
    """Empties coverage.py's in-memory sets after each test, and refills them at the end. Its dynamic contexts would
    write to its database after each test."""

    def __init__(self) -> None:
        current = getattr(getattr(sys.modules.get("coverage"), "Coverage", None), "current", lambda: None)()
        data = getattr(getattr(current, "_collector", None), "data", None)
        self.data: dict[str, Any] = data if isinstance(data, dict) else {}
        self.borrowed: dict[str, set[Any]] = {}
        self.tables: dict[str, FunctionLines] = {}
        self.traces: dict[tuple[str, ...], dict[str, Any]] = {}
        self.since = time.perf_counter()
        self.borrow()

    def borrow(self) -> dict[str, set[Any]]:
        taken = {path: own.copy() for path, own in self.data.copy().items() if own and isinstance(own, set)}
        for path, own in taken.items():
            self.borrowed.setdefault(path, set()).update(own)
            self.data[path].difference_update(own)
        if hasattr(sys, "monitoring"):
            # Otherwise each line is reported only the first time that it runs.
            sys.monitoring.restart_events()
        return taken

    def end_test(self, file: str, titles: list[str]) -> None:
        trace = self.traces.setdefault((file, *titles), {"file": file, "titles": titles, "milliseconds": 0, "reached": {}})
        trace["milliseconds"] += (time.perf_counter() - self.since) * 1000
        for path, own in self.borrow().items():
            if path not in self.tables:
                self.tables[path] = FunctionLines(path)
            trace["reached"].setdefault(path, set()).update(map(self.tables[path].__getitem__, own))
        self.since = time.perf_counter()

    def finish(self, path: str) -> None:
        """Call it before coverage.py stops."""
        for measured, own in self.borrowed.items():
            self.data[measured].update(own)
        if not self.borrowed:
            return
        self.borrowed = {}
        with open(path, "a", encoding="utf-8") as file:
            for trace in self.traces.values():
                file.write(json.dumps(trace, default=lambda lines: sorted(lines - {0})) + "\n")
