import { remembered } from '../../base/collections';
import { excerpt, someOf } from '../../base/words';
import type { ReportedTest, TestFacts } from '../../model/facts';
import { type Format, ReportError } from '../format';
import { parseOrUndefined } from '../input/json';
import { readLines } from '../input/lines';
import { isObject, type JsonObject, optionalString } from '../input/shape';
import { goLoggedLines } from './go-output';
import { TestList } from './markers';
import { reportedTest, testFacts } from './test-facts';

/** The events of `go test -json`. With `2>&1`, the go command's own messages stand between them. */
export const goTest: Format<TestFacts> = {
  id: 'go-test-json',
  kind: 'tests',
  foundAs: /^go-test.*\.json$/,
  names: /^go-test\.json$/,
  recognises: (head) =>
    /^\{.{0,500}"Action": ?"(?:start|run|output|pass|fail|skip|build-output|build-fail)"/m.test(head) &&
    /"(?:Package|ImportPath|Test)":/.test(head),
  async read(source) {
    const run = new GoRun();
    await readLines(source, (line, number, ended) => run.addLine(line.trimStart(), number, ended));
    return run.finish();
  },
};

interface OpenPackage {
  /** It had a `start` event. Go 1.20 and later send one, and then always send a final event for the package too. */
  announced: boolean;
  output: string;
  hasTests: boolean;
  hasFailedTest: boolean;
  /** The output so far of each test that has not ended. */
  readonly running: Map<string, string>;
}

const outcomes = new Map<unknown, ReportedTest['outcome']>([
  ['pass', 'passed'],
  ['bench', 'passed'],
  ['fail', 'failed'],
  ['skip', 'skipped'],
]);

class GoRun {
  private readonly tests = new TestList();
  private readonly packages = new Map<string, OpenPackage>();
  private readonly unbuilt = new Set<string>();
  private readonly failedOutsideTests: string[] = [];
  private problem: string | null = null;

  addLine(line: string, number: number, ended: boolean): void {
    const event = line.startsWith('{') ? parseOrUndefined(line) : undefined;
    if (isObject(event) && typeof event.Action === 'string') this.addEvent(event);
    else if (/^FAIL\s\S+ \[(?:build|setup) failed\]$/.test(line)) this.unbuilt.add(line.split(/\s/)[1] ?? '');
    else if (!ended || /^\{|"\}$|\d\}$|"Action"|\0/.test(line)) {
      this.problem ??= `line ${number}: "${excerpt(line, 40)}" is not an event${ended ? '' : ', so the report was cut short'}`;
    }
  }

  finish(): TestFacts {
    const unfinished = [...this.packages].filter(([, open]) => open.announced || open.running.size > 0);
    if (unfinished.length > 0) {
      const names = someOf(unfinished.map(([name]) => name));
      this.problem ??= `the events for ${names} have no end, so the run is still going or the report was cut short`;
    }
    const tests = this.tests.all();
    const failures = [
      ...(this.unbuilt.size > 0 ? [`The build failed for ${someOf([...this.unbuilt])}.`] : []),
      ...(this.failedOutsideTests.length > 0 ? [`${someOf(this.failedOutsideTests)} failed outside any test.`] : []),
    ];
    if (this.problem !== null && tests.length + failures.length === 0) throw new ReportError(this.problem);
    return testFacts({ tests, failures, partial: this.problem });
  }

  private addEvent(event: JsonObject): void {
    if (event.Action === 'build-fail') {
      this.unbuilt.add((optionalString(event.ImportPath) ?? 'a package').replace(/ \[.*|\.test$/, ''));
    }
    if (event.ImportPath !== undefined) return;
    const name = optionalString(event.Package) ?? '';
    const open = remembered(this.packages, name, () => ({
      announced: false,
      output: '',
      hasTests: false,
      hasFailedTest: false,
      running: new Map<string, string>(),
    }));
    const test = optionalString(event.Test);
    const output = optionalString(event.Output) ?? '';
    const outcome = outcomes.get(event.Action);
    if (test === null) {
      open.announced ||= event.Action === 'start';
      open.output += output;
      if (outcome) this.endPackage(name, open, outcome === 'failed', event.FailedBuild !== undefined);
    } else if (outcome) this.endTest(name, open, test, outcome);
    // Output can still come for a test that has ended.
    else if (event.Action === 'run' || output !== '') open.running.set(test, (open.running.get(test) ?? '') + output);
  }

  private endTest(group: string, open: OpenPackage, name: string, outcome: ReportedTest['outcome']): void {
    const output = open.running.get(name) ?? '';
    open.running.delete(name);
    open.hasTests = true;
    open.hasFailedTest ||= outcome === 'failed';
    const logged = outcome === 'skipped' ? goLoggedLines(output) : undefined;
    const reason = logged?.at(-1)?.message || null;
    this.tests.add(reportedTest({ outcome, name, group: group || null, logged, reason, language: 'go' }), output);
  }

  /** A `skip` here means that the package has no tests, which is no skipped test. */
  private endPackage(name: string, open: OpenPackage, failed: boolean, failedToBuild: boolean): void {
    for (const [test, output] of open.running) {
      // A timeout or a crash leaves tests without an end. In a package that passed, only a benchmark has none.
      if (failed && output.includes('=== RUN')) this.endTest(name, open, test, 'failed');
      else if (output.includes('=== RUN') && !test.startsWith('Benchmark')) {
        this.problem ??= `${excerpt(test)} in ${excerpt(name)} starts but never ends, so events were lost`;
      } else open.output += output;
    }
    this.tests.addOutput(open.output, { group: name || null, language: 'go' });
    this.packages.delete(name);
    // `m.Run()` always prints PASS, even when a filter leaves it nothing to run. `go test -list` prints names.
    if (
      !failed &&
      !open.hasTests &&
      /^ok\s/m.test(open.output) &&
      !/^PASS|no tests to run|^Test\w*$/m.test(open.output)
    ) {
      const reason = 'it left before `m.Run()`, so none of the tests of its package ran';
      this.tests.add(reportedTest({ outcome: 'skipped', name: 'TestMain', group: name, reason, language: 'go' }), '');
    }
    if (failedToBuild || /\[(?:build|setup) failed\]/.test(open.output)) this.unbuilt.add(name);
    else if (failed && !open.hasFailedTest) this.failedOutsideTests.push(name);
  }
}
