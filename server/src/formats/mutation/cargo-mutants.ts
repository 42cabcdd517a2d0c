import { append, groupBy, remembered } from '../../base/collections';
import { baseName } from '../../base/paths';
import type { SourceText, Span } from '../../base/source-text';
import { count } from '../../base/words';
import type { MutantSite, MutantStatus, MutatedFile, MutationFacts } from '../../model/facts';
import type { Format, ReportSource } from '../format';
import { readJson } from '../input/json';
import { hasKey } from '../input/json-keys';
import { placed } from '../input/lines';
import {
  arrayOf,
  countOf,
  type JsonObject,
  lineOf,
  objectOf,
  optionalObject,
  optionalString,
  stringOf,
  wordOf,
} from '../input/shape';
import { detached, readStart } from '../input/utf8';
import { limits } from '../limits';
import { type CarriedMutant, locateCarried, readCarried } from './cargo-iterate';
import { indexOfCodePointColumn } from './columns';
import { type MutantOnLine, mutationFacts, noTests } from './mutation-facts';
import { QuotedLines } from './quoted-lines';

/** `mutants.out`, given by its `outcomes.json`, or by its `mutants.json` until there is one. */
export const cargoMutants: Format<MutationFacts> = {
  id: 'cargo-mutants',
  kind: 'mutation',
  outputFolder: { name: 'mutants.out', files: ['outcomes.json', 'mutants.json'], mark: 'missed.txt' },
  recognises: (head, source) =>
    isOutcomes(head) ||
    (/^\s*\[/.test(head) && hasKey(head, 2, 'genre', 'diff', 'package') && hasKey(head, 2, 'span', 'function')) ||
    (baseName(source.path) === 'mutants.json' && head.trim() === '[]') ||
    (/(?:^|\/)mutants\.out\/(?:outcomes|mutants)\.json$/.test(source.path) && head.trim() !== ''),
  async read(source) {
    const givenOutcomes =
      baseName(source.path) === 'outcomes.json' || isOutcomes((await readStart(source, 65_536)).text);
    const run = new CargoMutantsRun();
    const list = givenOutcomes ? source.sibling('mutants.json') : source;
    const outcomes = givenOutcomes ? source : source.sibling('outcomes.json');
    const within = (file: ReportSource) => (error: unknown) => {
      throw file === source ? error : placed(error, `in ${baseName(file.path)} beside it`);
    };
    if (list) await run.readList(list).catch(within(list));
    if (outcomes) await run.readOutcomes(outcomes).catch(within(outcomes));
    await run.readDiffFiles(source);
    return run.facts(await readCarried(source, run.mutants));
  },
};

function isOutcomes(head: string): boolean {
  return hasKey(head, 1, 'outcomes') && (hasKey(head, 3, 'scenario') || hasKey(head, 1, 'total_mutants'));
}

interface CargoMutant extends MutantOnLine {
  /** Columns count code points. */
  readonly span: Span;
  readonly replacement: string;
  status: MutantStatus;
  name: string | null;
  description: string | null;
  /** Set while the diff is still to be read from a file of its own, as before 26.2, or from the log, as before 24.11. */
  diffPath: string | null;
  quoted: boolean;
}

/** `Success` is a mutant that was only built, with `--check`; `Failure` is one whose test run told nothing. */
const statuses = new Map<unknown, MutantStatus>([
  ['CaughtMutant', 'killed'],
  ['MissedMutant', 'survived'],
  ['Timeout', 'timeout'],
  ['Unviable', 'invalid'],
  ['Success', 'pending'],
  ['Failure', 'pending'],
]);

class CargoMutantsRun {
  readonly mutants: CargoMutant[] = [];
  private readonly awaitingOutcome = new Map<string, CargoMutant[]>();
  private readonly quotes = new Map<string, QuotedLines>();
  private problem: string | null = null;
  private unfinished = false;

  async readList(source: ReportSource): Promise<void> {
    const add = (value: unknown): null => {
      const mutant = parseMutant(value, `mutant ${this.mutants.length + 1}`);
      const { diff } = optionalObject(value);
      if (typeof diff === 'string') this.addDiff(mutant, diff);
      this.mutants.push(mutant);
      append(this.awaitingOutcome, keyOf(mutant), mutant);
      return null;
    };
    arrayOf(await readJson(source, { each: { shrink: add } }), 'the list of mutants');
  }

  async readOutcomes(source: ReportSource): Promise<void> {
    let number = 0;
    const outcomes = { each: { shrink: (value: unknown) => this.addOutcome(value, `outcome ${++number}`) } };
    const report = objectOf(await readJson(source, { members: { outcomes } }), 'the report');
    const listed = arrayOf(report.outcomes, '`outcomes`');
    this.unfinished = report.end_time === null;
    const compare = (key: string, found: number, noun: string): void => {
      const stated = report[key];
      if (typeof stated !== 'number' || stated <= found) return;
      this.problem ??= `\`${key}\` counts ${count(stated, noun)}, but \`outcomes\` lists ${found}`;
    };
    compare('missed', listed.filter((status) => status === 'survived').length, 'missed mutant');
    compare('total_mutants', listed.filter((status) => status !== null).length, 'mutant');
  }

  async readDiffFiles(source: ReportSource): Promise<void> {
    for (const mutant of this.mutants) {
      const file = mutant.diffPath === null ? null : source.sibling(mutant.diffPath);
      if (file === null) continue;
      const isLog = file.path.endsWith('.log');
      const { text } = await readStart(file, isLog ? logHeadBytes : limits.pieceBytes);
      this.addDiff(mutant, isLog ? diffInLog(text) : text);
    }
  }

  facts(carried: readonly CarriedMutant[]): MutationFacts {
    const [testedIn, carriedIn] = [groupBy(this.mutants, ({ path }) => path), groupBy(carried, ({ path }) => path)];
    const files = [...new Set([...testedIn.keys(), ...carriedIn.keys()])].map((path): MutatedFile => {
      const [tested, earlier] = [testedIn.get(path) ?? [], carriedIn.get(path) ?? []];
      const quotes = this.quotes.get(path) ?? new QuotedLines();
      return {
        path,
        source: null,
        mutants: [...tested, ...earlier],
        checksText: tested.every(({ span }) => quotes.has(span.start.line, span.end.line)),
        locate: (text) => [...locate(tested, quotes, text), ...earlier.map((one) => locateCarried(one, text))],
      };
    });
    const assumed = carried.filter((one) => one.assumed).length;
    const done = this.mutants.filter(({ status }) => status !== 'pending').length;
    return mutationFacts({
      tool: 'cargo-mutants',
      files,
      // The folder does not show whether the run was whole, a shard or filtered, so a missing mutant may not be killed.
      mayBePart: true,
      ...(assumed > 0 && {
        caveat: `--iterate passed over ${count(assumed, 'mutant')} that had been caught or had not compiled, and does not say which. All count as killed, so the score may be too high; a run without --iterate gives the true one.`,
      }),
      partial: this.problem,
      progress: this.unfinished ? { done, total: this.mutants.length } : null,
    });
  }

  private addOutcome(value: unknown, what: string): MutantStatus | null {
    const outcome = objectOf(value, what);
    if (outcome.scenario === 'Baseline') {
      if (outcome.summary !== 'Success') {
        this.problem = 'the baseline failed: the tests do not pass without mutants, so no mutant was judged';
      }
      return null;
    }
    const parsed = parseMutant(objectOf(outcome.scenario, `\`scenario\` of ${what}`).Mutant, what);
    const mutant = this.awaitingOutcome.get(keyOf(parsed))?.shift() ?? parsed;
    if (mutant === parsed) this.mutants.push(mutant);
    mutant.status = wordOf(outcome.summary, `\`summary\` of ${what}`, statuses);
    const diffPath = optionalString(outcome.diff_path);
    if (!mutant.quoted && diffPath !== null && /^diff[/\\][^/\\]+\.diff$/.test(diffPath)) {
      mutant.diffPath = diffPath.replace('\\', '/');
    }
    const log = /(?:^|[/\\])log[/\\]([^/\\]+\.log)$/.exec(optionalString(outcome.log_path) ?? '')?.[1];
    if (!mutant.quoted && diffPath === null && log !== undefined) mutant.diffPath = `log/${log}`;
    return mutant.status;
  }

  private addDiff(mutant: CargoMutant, diff: string): void {
    remembered(this.quotes, mutant.path, () => new QuotedLines()).addDiff(diff);
    mutant.quoted = true;
    // Before 26.1 a mutant has no name, but its diff's header is the description.
    const header = mutant.name === null ? /^\+\+\+ (.+)/m.exec(diff)?.[1] : undefined;
    if (header === undefined) return;
    mutant.description = detached(header);
    mutant.name = `${mutant.path}:${mutant.line}:${mutant.span.start.column}: ${mutant.description}`;
  }
}

const logHeadBytes = 256 * 1024;

/** A log starts with the diff, and each of its later parts with `***`. */
function diffInLog(log: string): string {
  const start = /^\*\*\* mutation diff:\r?\n/m.exec(log);
  const rest = start === null ? '' : log.slice(start.index + start[0].length);
  const end = rest.indexOf('\n*** ');
  return end < 0 ? '' : rest.slice(0, end);
}

function parseMutant(value: unknown, what: string): CargoMutant {
  const mutant = objectOf(value, `the mutant of ${what}`);
  const span = objectOf(mutant.span, `\`span\` of ${what}`);
  const position = (given: JsonObject): Span['start'] => ({
    line: lineOf(given.line, `a line of ${what}`),
    column: countOf(given.column, `a column of ${what}`),
  });
  const start = position(optionalObject(span.start));
  const name = optionalString(mutant.name);
  const prefix = name === null ? null : /:\d+(?::\d+)?: /.exec(name);
  return {
    path: stringOf(mutant.file, `\`file\` of ${what}`),
    mutator: stringOf(mutant.genre, `\`genre\` of ${what}`),
    line: start.line,
    span: { start, end: position(optionalObject(span.end)) },
    replacement: stringOf(mutant.replacement, `\`replacement\` of ${what}`),
    coveredBy: noTests,
    status: 'pending',
    name,
    description: name !== null && prefix ? name.slice(prefix.index + prefix[0].length) : name,
    diffPath: null,
    quoted: false,
  };
}

function keyOf({ path, span: { start, end }, mutator, replacement }: CargoMutant): string {
  return `${path}:${start.line}:${start.column}:${end.line}:${end.column}:${mutator}:${replacement}`;
}

function locate(mutants: readonly CargoMutant[], quotes: QuotedLines, text: SourceText): (MutantSite | null)[] {
  const shiftOf = quotes.shiftsIn(text);
  return mutants.map(({ span, replacement, mutator, description }) => {
    const shift = quotes.has(span.start.line, span.end.line) ? shiftOf(span.start.line, span.end.line) : 0;
    if (shift === null) return null;
    const offsetOf = ({ line, column }: Span['start']): number => {
      if (line < 1 || line + shift > text.lineCount) return Number.NaN;
      return text.lineStart(line + shift) + (indexOfCodePointColumn(text.lineText(line + shift), column) ?? Number.NaN);
    };
    const range = { start: offsetOf(span.start), end: offsetOf(span.end) };
    if (!(range.start <= range.end)) return null;
    // Without a diff, an operator's description is the only evidence.
    const operator = mutator.endsWith('Operator')
      ? /^(?:replace|delete) (\S+)/.exec(description ?? '')?.[1]
      : undefined;
    return operator === undefined || operator === text.slice(range) ? { range, replacement } : null;
  });
}
