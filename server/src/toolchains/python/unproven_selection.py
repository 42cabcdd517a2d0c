"""Limits pytest and unittest to selected tests, traces them, or hands them to the warm runner.

PYTEST_DONT_REWRITE
"""

from __future__ import annotations

import os
import sys
import unittest
from typing import Any, Callable, Iterator

# Imported before pytest-cov starts, which would otherwise count the module.
from unproven_reach import Tracer

ROOT = os.environ.get("UNPROVEN_ROOT", "")


def hook(**options: bool) -> Any:
    """As `pytest.hookimpl`, which a project without pytest cannot import."""

    def mark(function: Any) -> Any:
        function.pytest_impl = options
        return function

    return mark


def path_of(name: dict[str, Any]) -> str:
    return os.path.normpath(os.path.join(ROOT, name["file"]))


def chooser(tests: list[Any], name_of: Callable[[Any], tuple[str, list[str]]]) -> Callable[[list[Any]], list[list[Any]]]:
    """Returns a function from test names to the matching tests, in that order, each as a list of its parametrized cases."""
    by_file: dict[str, list[tuple[list[str], Any]]] = {}
    for test in tests:
        file, titles = name_of(test)
        by_file.setdefault(os.path.normpath(file), []).append((titles, test))

    def choose(names: list[Any]) -> list[list[Any]]:
        found: dict[tuple[str, ...], dict[int, Any]] = {}
        for name in names:
            for titles, test in by_file.get(path_of(name), []):
                if titles[: len(name["titles"])] == name["titles"]:
                    found.setdefault((name["file"], *titles), {})[id(test)] = test
        return [list(rows.values()) for rows in found.values()]
    return choose


def name_of_item(item: Any) -> tuple[str, list[str]]:
    return str(getattr(item, "path", None) or item.fspath), item.nodeid.split("[")[0].split("::")[1:]


class PytestSelection:
    def __init__(self, request: dict[str, Any], reach_path: str) -> None:
        self.request, self.reach_path = request, reach_path
        self.is_narrow = "only" in request or "serve" in request
        self.tracer: Any = None
        self.reports: list[Any] = []

    @hook(tryfirst=True)
    def pytest_cmdline_main(self, config: Any) -> None:
        option = config.option
        if self.request["trial"]:
            # One file that cannot be loaded must not hide what the others say.
            option.continue_on_collection_errors = True
            option.maxfail = 1 if self.request.get("bail") else 0
        if self.is_narrow and getattr(option, "numprocesses", None):
            option.numprocesses = 0
        if "serve" in self.request:
            option.tbstyle = "native"
        if "only" in self.request and hasattr(sys.modules["pytest"], "version_tuple"):
            config.pluginmanager.register(PytestFiles(self.request["only"]))

    @hook(trylast=True)
    def pytest_collection_modifyitems(self, items: list[Any]) -> None:
        if "only" in self.request:
            wanted = {id(row) for test in chooser(items, name_of_item)(self.request["only"]) for row in test}
            items[:] = [item for item in items if id(item) in wanted]

    # As the innermost wrapper, it ends before pytest-cov stops measuring.
    @hook(hookwrapper=True, trylast=True)
    def pytest_runtestloop(self, session: Any) -> Iterator[None]:
        if "serve" in self.request:
            from unproven_warm import serve

            serve(self.request["serve"], chooser(session.items, name_of_item), self.run)
        if self.request["coverage"]:
            self.tracer = Tracer()
        yield
        if self.tracer is not None:
            self.tracer.finish(self.reach_path)
        if self.is_narrow and not session.items:
            # The selected tests may all belong to another command, so collecting none must not fail.
            session.testscollected = 1

    @hook(hookwrapper=True)
    def pytest_runtest_protocol(self, item: Any) -> Iterator[None]:
        yield
        if self.tracer is not None:
            self.tracer.end_test(*name_of_item(item))

    def pytest_runtest_logreport(self, report: Any) -> None:
        if "serve" in self.request:
            self.reports.append(report)

    def run(self, items: list[Any]) -> dict[str, Any]:
        passed = 0
        for row, (item, following) in enumerate(zip(items, [*items[1:], None])):
            self.reports = []
            item.config.hook.pytest_runtest_protocol(item=item, nextitem=following)
            for report in (report for report in self.reports if report.failed):
                # Its fixtures may have started something.
                if hasattr(sys.modules["pytest"], "version_tuple"):
                    item.session._setupstate.teardown_exact(None)
                path, titles = name_of_item(item)
                module = os.path.splitext(item.nodeid.split("::")[0])[0].replace("/", ".")
                return {**failure(path, ".".join([module, *titles[:-1]]), item.name, report.longreprtext), "row": row}
            passed += any(report.when == "call" and report.passed for report in self.reports)
        return {"ending": "passed", "passed": passed}


class PytestFiles:
    """Keeps pytest from importing the test files that were not selected."""

    def __init__(self, names: list[Any]) -> None:
        self.wanted = [path_of(name) + os.sep for name in names]

    def pytest_ignore_collect(self, collection_path: Any) -> bool | None:
        is_wanted = any(path.startswith(str(collection_path) + os.sep) for path in self.wanted)
        return None if is_wanted or collection_path.name in ("__init__.py", "conftest.py") else True


def failure(path: str, group: str, name: str, message: str) -> dict[str, Any]:
    failed = {"path": path, "group": group, "name": name, "language": "python"}
    return {"ending": "failed", "failed": failed, "message": message[-2000:]}


def cases_of(suite: Any) -> list[Any]:
    return [suite] if isinstance(suite, unittest.TestCase) else [case for inner in suite for case in cases_of(inner)]


def name_of_case(case: Any) -> tuple[str, list[str]]:
    file = getattr(sys.modules.get(type(case).__module__), "__file__", None) or ""
    return os.path.abspath(file), [type(case).__name__, case._testMethodName]


def run_cases(cases: list[Any]) -> dict[str, Any]:
    result = unittest.TestResult()
    result.failfast = True
    unittest.TestSuite(cases).run(result)
    for test, message in [*result.failures, *result.errors]:
        case = getattr(test, "test_case", test)
        if not isinstance(case, unittest.TestCase):
            return {"ending": "failed"}
        return failure(name_of_case(case)[0], *case.id().rsplit(".", 1), message)
    return {"ending": "passed" if result.wasSuccessful() else "failed", "passed": result.testsRun - len(result.skipped)}


def steer_unittest(request: dict[str, Any], reach_path: str) -> None:
    """Patches unittest's runner, which Django uses too, to select, trace or serve tests."""
    run, stop_test = unittest.TextTestRunner.run, unittest.TestResult.stopTest

    def steered(runner: Any, suite: Any) -> Any:
        # A later runner in this process is one that a test has started.
        unittest.TextTestRunner.run = run
        runner.failfast = runner.failfast or bool(request.get("bail"))
        if "serve" in request or "only" in request:
            cases = cases_of(suite)
            choose = chooser(cases, name_of_case)
            if "serve" in request:
                from unproven_warm import serve

                serve(request["serve"], choose, run_cases)
            wanted = {id(row) for test in choose(request["only"]) for row in test}
            kept = [case for case in cases if id(case) in wanted or type(case).__name__ == "_FailedTest"]
            suite = unittest.TestSuite(kept)
        if not request["coverage"]:
            return run(runner, suite)
        tracer = Tracer()

        def traced(result: Any, case: Any) -> None:
            stop_test(result, case)
            if isinstance(case, unittest.TestCase):
                tracer.end_test(*name_of_case(case))

        unittest.TestResult.stopTest = traced
        try:
            return run(runner, suite)
        finally:
            unittest.TestResult.stopTest = stop_test
            tracer.finish(reach_path)

    unittest.TextTestRunner.run = steered
