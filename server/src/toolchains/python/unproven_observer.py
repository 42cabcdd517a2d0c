"""Adds reports to a project's own tests: as a plug-in of pytest, or as `python -m unproven_observer MODULE|SCRIPT ...`.

The request is JSON in UNPROVEN_OBSERVE. It runs on the project's Python, and needs nothing installed.
PYTEST_DONT_REWRITE: pytest would warn that this module is imported before it.
"""

from __future__ import annotations

import json
import os
import shutil
import sys
import tempfile
import time
from typing import Any, Iterator

from unproven_selection import PytestSelection, hook, steer_unittest

REQUEST: dict[str, Any] = json.loads(os.environ.get("UNPROVEN_OBSERVE") or "{}")
HERE = os.path.dirname(os.path.abspath(__file__))


class Observation:
    """One start of a test runner: its note, its results and its coverage."""

    def __init__(self, name: str) -> None:
        # The workers of xdist only add to the coverage of the process that started them.
        self.is_worker = "PYTEST_XDIST_WORKER" in os.environ and "UNPROVEN_FOLDER" in os.environ
        self.coverage: Any = None
        self.note: dict[str, Any] = {"role": "runner", "name": name, "folder": os.getcwd()}
        if self.is_worker:
            self.folder = os.environ["UNPROVEN_FOLDER"]
            return
        os.makedirs(REQUEST["into"], exist_ok=True)
        self.folder = os.environ["UNPROVEN_FOLDER"] = tempfile.mkdtemp(prefix=name + "-", dir=REQUEST["into"])
        self.add_to_note(startedAt=time.time() * 1000)

    def path(self, name: str) -> str:
        return os.path.join(self.folder, name)

    def reach_path(self) -> str:
        return self.path(f"reach-{os.getpid()}")

    def add_to_note(self, **more: Any) -> None:
        self.note.update(more)
        if not self.is_worker:
            self.write("note", json.dumps(self.note))

    def write(self, name: str, text: str) -> None:
        with open(self.path(name), "w", encoding="utf-8", errors="replace") as file:
            file.write(text)

    def start_measuring(self) -> None:
        if not REQUEST["coverage"] or self.coverage is not None:
            return
        try:
            import coverage
        except ImportError:
            return self.add_to_note(lacks="coverage")
        if coverage.Coverage.current() is not None:
            return None
        own = coverage.Coverage().config
        has_sources = own.source or own.run_include or getattr(own, "source_pkgs", None) or getattr(own, "source_dirs", None)
        # Child processes read only the project's settings and this variable, and their data must fit ours.
        has_children = "multiprocessing" in (own.concurrency or ()) or getattr(own, "patch", None) or own.parallel
        data_file = self.path(os.path.join("scratch", "coverage"))
        os.makedirs(os.path.dirname(data_file), exist_ok=True)
        if has_children:
            os.environ["COVERAGE_FILE"] = data_file
        self.sources = None if has_sources else [os.path.abspath(name) for name in REQUEST.get("sources", [])] or None
        self.coverage = coverage.Coverage(
            data_file=data_file,
            data_suffix=True,
            branch=None if has_children else True,
            source=self.sources and [name if os.path.isdir(name) else os.path.basename(name)[:-3] for name in self.sources],
        )
        # A project may turn warnings into errors.
        self.coverage.set_option("run:disable_warnings", ["no-data-collected", "module-not-imported", "module-not-measured", "no-sysmon", "no-ctracer"])
        self.coverage.start()
        return None

    def stop_measuring(self) -> Any:
        measuring, self.coverage = self.coverage, None
        if measuring is not None:
            measuring.stop()
            measuring.save()
        return measuring

    def write_coverage(self, of_pytest_cov: Any = None) -> None:
        ours = self.stop_measuring()
        # A plug-in may have started pytest-cov after us, which has then seen everything in our place.
        ours = None if of_pytest_cov else ours
        if self.is_worker or not REQUEST["coverage"] or not (ours or of_pytest_cov):
            return
        import coverage

        measured = of_pytest_cov
        try:
            if ours is not None:
                measured = coverage.Coverage(data_file=self.path(os.path.join("scratch", "coverage")), data_suffix=False)
                measured.combine()
            include = ours and self.sources and [os.path.relpath(name) + "/*" * os.path.isdir(name) for name in self.sources]
            measured.json_report(outfile=self.path("coverage.json"), include=include, ignore_errors=True)
        except coverage.CoverageException as error:
            self.add_to_note(whyUnmeasured=str(error))


observation: Observation | None = None


def hide_from_tests() -> None:
    """The tests get the environment that they would have had, and a runner that a test starts is not taken for the suite."""
    for name, ours, separator in (("PYTEST_PLUGINS", __name__, ","), ("PYTHONPATH", HERE, os.pathsep)):
        rest = [part for part in os.environ.pop(name, "").split(separator) if part and os.path.normpath(part) != ours]
        if rest:
            os.environ[name] = separator.join(rest)
    for name in ("UNPROVEN_OBSERVE", "UNPROVEN_FOLDER"):
        os.environ.pop(name, None)


def import_from_source() -> None:
    """The tests must import this source, and not an installed copy of it."""
    sys.path[:0] = [os.path.abspath(folder) for folder in REQUEST.get("path", [])]


def watch_imports() -> None:
    if "serve" in REQUEST:
        import unproven_warm

        unproven_warm.watch_imports()

@hook(hookwrapper=True)
def pytest_load_initial_conftests(early_config: Any) -> Iterator[None]:
    global observation
    if "UNPROVEN_OBSERVE" in os.environ:
        observation = observation or Observation("pytest")
        options = early_config.known_args_namespace
        if not early_config.getini("pythonpath"):
            import_from_source()
        if REQUEST["trial"] and hasattr(options, "no_cov"):
            options.cov_source = []
        if getattr(options, "cov_source", None) and not options.no_cov:
            observation.stop_measuring()
        else:
            observation.start_measuring()
        early_config.pluginmanager.register(PytestReports(observation), "unproven-reports")
        early_config.pluginmanager.register(PytestSelection(REQUEST, observation.reach_path()), "unproven-selection")
        watch_imports()
    yield


class PytestReports:
    def __init__(self, own: Observation) -> None:
        self.own = own
        self.files: set[str] = set()

    @hook(tryfirst=True)
    def pytest_configure(self, config: Any) -> None:
        self.config = config
        if REQUEST["reports"] and not getattr(config.option, "xmlpath", None):
            config.option.xmlpath = self.own.path("junit.xml")
        self.junit = os.path.abspath(config.option.xmlpath or "")
        # Without `testpaths`, pytest would enter packages that run by themselves, and mutmut's copy of every test.
        left_out = [] if config.getini("testpaths") else REQUEST.get("ignore", [])
        config.option.ignore = [*(config.option.ignore or []), *map(os.path.abspath, left_out)]

    @hook(tryfirst=True)
    def pytest_collection(self) -> None:
        hide_from_tests()

    def pytest_runtest_logreport(self, report: Any) -> None:
        self.files.add(os.path.join(str(self.config.rootdir), report.nodeid.split("::")[0]))

    @hook(tryfirst=True)
    def pytest_sessionfinish(self, exitstatus: int) -> None:
        self.own.add_to_note(status=int(exitstatus), endedAt=time.time() * 1000)
        if self.own.is_worker:
            self.own.stop_measuring()

    @hook(trylast=True)
    def pytest_unconfigure(self, config: Any) -> None:
        if self.own.is_worker:
            return
        self.own.write("files", json.dumps(sorted(self.files)))
        if os.path.isfile(self.junit) and self.junit != self.own.path("junit.xml"):
            shutil.copyfile(self.junit, self.own.path("junit.xml"))
        controller = getattr(config.pluginmanager.getplugin("_cov"), "cov_controller", None)
        self.own.write_coverage(controller and controller.cov)


def listen_to_unittest(own: Observation) -> list[str]:
    """Gives a list that fills with a JUnit element for each test, in pytest's dialect. Django's runner is unittest's."""
    import unittest
    from xml.sax.saxutils import quoteattr

    cases: list[str] = []
    make_result = unittest.TextTestRunner._makeResult

    def quoted(text: object) -> str:
        return quoteattr("".join(sign if sign >= " " else " " for sign in str(text)))

    def add(test: Any, element: str = "", message: object = "") -> None:
        test = getattr(test, "test_case", test)
        group, _, name = test.id().rpartition(".")
        if type(test).__name__ == "_FailedTest":
            group, name, message = "", test._testMethodName, str(message).strip().splitlines()[-1]
        elif " (" in test.id():
            name, group = test.id().rstrip(")").split(" (", 1)
        inside = f"<{element} message={quoted(message)}/>" if element else ""
        cases.append(f"<testcase classname={quoted(group)} name={quoted(name)}>{inside}</testcase>\n")

    listeners = {
        "addSuccess": add,
        "addExpectedFailure": lambda test, error: add(test),
        "addUnexpectedSuccess": lambda test: add(test, "failure", "It was expected to fail."),
        "addSkip": lambda test, reason: add(test, "skipped", reason),
        "addFailure": lambda test, error: add(test, "failure", error[1]),
        "addError": lambda test, error: add(test, "failure", error[1]),
        "addSubTest": lambda test, subtest, error: error and add(test, "failure", error[1]),
    }

    def listening(runner: Any) -> Any:
        # A later runner in this process is one that a test has started.
        unittest.TextTestRunner._makeResult = make_result
        result = make_result(runner)
        for name, listener in listeners.items():
            setattr(result, name, lambda *given, both=(getattr(result, name), listener): [one(*given) for one in both][0])
        return result

    unittest.TextTestRunner._makeResult = listening
    return cases


def main() -> None:
    """Runs a module or a script as Python would, measured from before its first import."""
    import runpy

    global observation
    sys.argv = sys.argv[1:]
    program = sys.argv[0]
    observation = own = Observation("django" if program.endswith(".py") else program)
    own.start_measuring()
    if program == "pytest":
        runpy.run_module(program, run_name="__main__", alter_sys=True)
        return
    hide_from_tests()
    import_from_source()
    cases, status = listen_to_unittest(own), 0
    steer_unittest(REQUEST, own.reach_path())
    watch_imports()
    try:
        if program.endswith(".py"):
            sys.path.insert(0, os.path.dirname(os.path.abspath(program)))
            runpy.run_path(program, run_name="__main__")
        else:
            runpy.run_module(program, run_name="__main__", alter_sys=True)
    except BaseException as error:
        status = int(bool(error.code)) if isinstance(error, SystemExit) else 1
        raise
    finally:
        if cases or status == 0:
            own.write("junit.xml", f'<testsuite name="pytest">\n{"".join(cases)}</testsuite>\n')
        own.add_to_note(status=status, endedAt=time.time() * 1000)
        own.write_coverage()


if __name__ == "__main__":
    # pytest imports the plug-in by its name, and must get the same module.
    import unproven_observer

    unproven_observer.main()
