// Which tests run which function. This only decides the order of tests: it is never enough to call a mutant a survivor.
import { append, remembered } from '../base/collections';
import { lastPart } from '../base/words';
import type { FileVersion, TestName, Unit } from '../model/results';
import type { KnownTest, Suite } from './suite';

/** What one test, or all tests of one file, ran. */
export interface Trace extends TestName {
  readonly milliseconds: number;
  /** By file: lines that ran, names of functions that ran, or `*` for any function. A file that was only loaded has none. */
  readonly reached: Readonly<Record<string, readonly (number | string)[]>>;
  /** Whether the file is unchanged since the trace was recorded. */
  isAsTraced(file: string): boolean;
}

export class ReachMap {
  private readonly byTestFile = new Map<string, Trace[]>();
  private readonly bySource = new Map<string, Trace[]>();
  private readonly known = new WeakMap<object, readonly Trace[]>();
  private readonly untracedIn = new WeakMap<object, readonly KnownTest[]>();

  constructor(
    traces: readonly Trace[],
    private readonly suite: Suite,
  ) {
    for (const trace of traces
      .filter(({ file }) => suite.byFile.has(file))
      .sort((a, b) => a.milliseconds - b.milliseconds)) {
      append(this.byTestFile, trace.file, trace);
      for (const source of Object.keys(trace.reached)) append(this.bySource, source, trace);
    }
  }

  /** The quickest first. Code outside functions is reached by every test that gets to its file. */
  reaching(version: FileVersion, unit: Unit | undefined): readonly Trace[] {
    const inFile = this.bySource.get(version.file) ?? [];
    if (unit?.isFunction !== true) return inFile;
    return remembered(this.known, unit, () => inFile.filter((trace) => reaches(trace, version, unit)));
  }

  /** The tests that may have changed since they were traced, or never were. Any of them may reach the file. */
  untraced(source: string): readonly KnownTest[] {
    const files = this.suite.filesFor(source);
    return remembered(this.untracedIn, files, () =>
      files.flatMap(({ file, tests }) => {
        const traces = this.byTestFile.get(file) ?? [];
        return tests.filter((test) => !traces.some((trace) => trace.isAsTraced(file) && names(trace, test)));
      }),
    );
  }

  /** Whether the test's file has traces, but none of them covers this test. */
  isNew(test: TestName): boolean {
    return this.byTestFile.get(test.file)?.every((trace) => !names(trace, test)) ?? false;
  }

  /** All tests that may reach a unit. Empty, meaning unknown, when no trace reaches it or it is not a function. */
  suspects(version: FileVersion, unit: Unit | undefined): TestName[] {
    const traced = this.reaching(version, unit);
    return traced.length === 0 || unit?.isFunction !== true ? [] : [...traced, ...this.untraced(version.file)];
  }
}

function names({ titles }: Trace, test: TestName): boolean {
  return titles.every((title, at) => test.titles[at] === title);
}

export function reaches(trace: Trace, { file, text }: FileVersion, unit: Unit): boolean {
  const marks = trace.reached[file];
  if (marks === undefined) return false;
  const lines = marks.filter((mark) => typeof mark === 'number');
  if (lines.length > 0 && trace.isAsTraced(file)) {
    const [first, last] = [text.lineAt(unit.start), text.lineAt(unit.end)];
    return lines.some((line) => first <= line && line <= last);
  }
  // Line numbers are useless once the file has changed. A constructor is traced under the name of its class.
  const own = lastPart(unit.name.replace(/\.constructor$/, ''));
  return (lines.length > 0 && lines.length === marks.length) || marks.includes(own) || marks.includes('*');
}
