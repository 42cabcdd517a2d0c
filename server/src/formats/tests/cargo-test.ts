import { baseName } from '../../base/paths';
import { count, excerpt } from '../../base/words';
import type { ReportedTest, TestFacts } from '../../model/facts';
import { type Format, ReportError } from '../format';
import { readLines } from '../input/lines';
import { optionalLine } from '../input/shape';
import { logLine, mayBeLog } from '../input/terminal';
import { detached } from '../input/utf8';
import { TestList } from './markers';
import { reportedTest, testFacts } from './test-facts';

const names = /^cargo-test.*\.log$/;

/** What `cargo test` prints. Only its standard error says which crate a test is in. */
export const cargoTest: Format<TestFacts> = {
  id: 'cargo-test',
  kind: 'tests',
  foundAs: names,
  names,
  foundAmongReports: /\.log$/,
  // Compiler warnings can fill the first 64 KiB, so the file's name alone is enough.
  recognises: (head, source) =>
    (mayBeLog(head, source.path) &&
      /^(?:\S{20,30}Z )?running \d+ tests?\r?$|Finished.{0,20} `test` profile/m.test(head)) ||
    (names.test(baseName(source.path)) && head.trim() !== ''),
  async read(source) {
    const log = new CargoLog();
    await readLines(source, (line, number, ended) => log.addLine(logLine(line), number, ended));
    return log.finish();
  },
};

/** The tests of one executable, from `running N tests` to `test result:`. */
interface TestBinary {
  readonly announced: number;
  readonly group: string | null;
  readonly tests: ReportedTest[];
  readonly outputs: Map<string, string>;
  /** The test whose name was printed but not yet its verdict, as with `--nocapture`. */
  awaited: string | null;
  /** The test whose captured output is being shown. */
  shown: string | null;
}

const verdicts = new Map<unknown, ReportedTest['outcome']>([
  ['ok', 'passed'],
  ['bench:', 'passed'],
  ['FAILED', 'failed'],
  ['ignored', 'skipped'],
]);

const mostUnnamedPasses = 100_000;

class CargoLog {
  private readonly tests = new TestList();
  private readonly failures = new Set<string>();
  private batch: TestBinary | null = null;
  private batches = 0;
  private unnamedPasses = 0;
  private group: string | null = null;
  private endsInHeading = false;
  private problem: string | null = null;

  addLine(line: string, number: number, ended: boolean): void {
    const text = line.trim();
    const result = /^test result: \w+\. (\d+) passed; (\d+) failed; (\d+) ignored(?:; (?=\d+ measured))?(\d*)/.exec(
      text,
    );
    const announced = /^running (\d+) tests?$/.exec(text);
    const isHeading = /^(?:Running .*(?:\.rs|[/\\]deps[/\\])|Doc-tests \S+$)/.test(text);
    this.endsInHeading = isHeading;
    if (line.includes('\0')) this.problem ??= `line ${number}: it holds bytes that are not text`;
    if (result) return this.endBatch(result.slice(1).map(Number), number);
    if (!ended) this.problem ??= `line ${number}: the line has no end, so the log was cut short`;
    if (isHeading || (announced && !this.batch?.shown)) this.abandonBatch(`line ${number}`);
    if (isHeading) this.group = detached(text);
    else if (this.batch) this.addToBatch(this.batch, text);
    else if (announced) this.startBatch(Number(announced[1]));
    else this.tests.addOutput(text, { language: 'rust' });

    if (this.batch?.shown) return;
    if (text.startsWith('error: could not compile'))
      this.failures.add(`The build failed: ${excerpt(text.slice(7), 120)}.`);
    if (text.startsWith("process didn't exit successfully")) this.failures.add('A test executable crashed.');
  }

  finish(): TestFacts {
    this.abandonBatch('the last line');
    if (this.endsInHeading) this.problem ??= 'the last line announces tests that never start, so the log was cut short';
    if (this.batches === 0 && this.failures.size === 0) {
      throw new ReportError(
        this.problem ?? 'no line says `running N tests`, so it is cut short or not from `cargo test`',
      );
    }
    return testFacts({ tests: this.tests.all(), failures: [...this.failures], partial: this.problem });
  }

  private startBatch(announced: number): void {
    this.batch = { announced, group: this.group, tests: [], outputs: new Map(), awaited: null, shown: null };
    this.batches++;
    // One crate's doctests may come in two batches.
    if (!this.group?.startsWith('Doc-tests')) this.group = null;
  }

  private addToBatch(batch: TestBinary, text: string): void {
    const heading = /^---- (.+) stdout ----$/.exec(text);
    if (heading) batch.shown = heading[1] ?? null;
    const split = text.startsWith('test ') && batch.shown === null ? `${text} `.indexOf(' ... ') : -1;
    if (split >= 0)
      batch.awaited = detached(text.slice('test '.length, split).replace(/ - (?:should panic|compile(?: fail)?)$/, ''));
    const rest = split < 0 ? text : text.slice(split + ' ... '.length);
    const [, word, reason] = /^(ok$|ok(?= <)|bench:|FAILED|ignored(?=$|,))(?:, (.*))?/.exec(rest) ?? [];
    const outcome = verdicts.get(word);
    const owner = batch.shown ?? batch.awaited;
    if (outcome && batch.awaited !== null) {
      batch.tests.push(testOf(batch.awaited, outcome, batch.group, outcome === 'skipped' ? reason : undefined));
      batch.awaited = null;
    }
    if (!rest.includes('-SKIP ')) return;
    if (owner === null) this.tests.addOutput(rest, { group: batch.group, language: 'rust' });
    else batch.outputs.set(owner, `${batch.outputs.get(owner) ?? ''}${rest}\n`);
  }

  private endBatch([passed = 0, failed = 0, ignored = 0, measured = 0]: readonly number[], number: number): void {
    const { batch } = this;
    const complain = (cause: string): void => void (this.problem ??= `line ${number}: ${cause}`);
    if (!batch) return complain('a result has no `running N tests` before it, so lines were lost');
    const named = (outcome: string): number => batch.tests.filter((test) => test.outcome === outcome).length;
    if (passed + failed + ignored + measured < batch.announced && failed === 0) {
      complain(`${count(batch.announced, 'test')} started, but the result counts ${passed + ignored + measured}`);
    }
    if (named('skipped') < ignored) {
      complain(
        `the result counts ${ignored} ignored, but ${named('skipped')} are named; run \`cargo test\` without \`-q\``,
      );
    }
    if (named('failed') < failed) this.failures.add(`${count(failed, 'test')} failed in ${batch.group ?? 'a crate'}.`);
    // `-q` prints a dot for a pass, and a test's own output can split its line. Such tests still ran.
    for (let left = passed - named('passed'); left > 0 && this.unnamedPasses < mostUnnamedPasses; left--) {
      batch.tests.push(testOf(`unnamed test ${++this.unnamedPasses}`, 'passed', batch.group));
    }
    this.keepBatch(batch);
  }

  private abandonBatch(place: string): void {
    if (!this.batch) return;
    const started = `\`running ${count(this.batch.announced, 'test')}\``;
    this.problem ??= `${place}: ${started} has no \`test result\`, so the run crashed or the log was cut short`;
    this.keepBatch(this.batch);
  }

  private keepBatch({ tests, outputs, group }: TestBinary): void {
    for (const test of tests) this.tests.add(test, outputs.get(test.name) ?? '');
    for (const output of outputs.values()) this.tests.addOutput(output, { group, language: 'rust' });
    this.batch = null;
  }
}

function testOf(name: string, outcome: ReportedTest['outcome'], group: string | null, reason?: string): ReportedTest {
  // A doctest is `src/lib.rs - item (line 7)`.
  const line = name.includes(' - ') ? optionalLine(Number(/\(line (\d+)\)$/.exec(name)?.[1])) : null;
  return reportedTest({
    outcome,
    name,
    group: line === null && group?.startsWith('Doc-tests') ? null : group,
    path: line === null ? null : name.slice(0, name.indexOf(' - ')),
    line,
    reason: reason ? detached(reason) : null,
    language: 'rust',
  });
}
