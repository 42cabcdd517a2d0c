import { remembered } from '../../base/collections';
import { stableHash } from '../../base/hash';
import { baseName } from '../../base/paths';
import type { SourceText } from '../../base/source-text';
import { excerpt } from '../../base/words';
import type { CoveringTest, MutantSite, MutantStatus, MutationFacts, ReportedMutant } from '../../model/facts';
import { type Format, ReportError, type ReportSource } from '../format';
import { dropped, readJson } from '../input/json';
import { hasKey } from '../input/json-keys';
import { type JsonObject, objectOf, optionalLine, optionalObject, wrongShape } from '../input/shape';
import { detached, textChunks } from '../input/utf8';
import { mutationFacts, noTests } from './mutation-facts';
import { placeOfMeta, statisticsName } from './mutmut-place';
import { changeBetween, type PythonChange } from './python-change';
import { type PythonFunction, PythonFunctions, type PythonToken } from './python-functions';

/**
 * One of mutmut 3's `mutants/<path>.py.meta` files. It holds exit codes; the changes come from the generated file
 * beside it, which has a copy of each function for each mutant.
 */
export const mutmut: Format<MutationFacts> = {
  id: 'mutmut',
  kind: 'mutation',
  names: /\.py\.meta$/,
  sandbox: { name: 'mutants', ending: '.py.meta', mark: statisticsName, besides: ['pyproject.toml', 'setup.cfg'] },
  recognises: (head) => hasKey(head, 1, 'exit_code_by_key'),
  async read(source) {
    const meta = objectOf(await readJson(source, {}), 'the report');
    const codes = Object.entries(objectOf(meta.exit_code_by_key, '`exit_code_by_key`'));
    const { path, stats } = placeOfMeta(source, codes[0]?.[0]);
    if (path === null) return mutationFacts({ tool: 'mutmut', files: [] });
    const copies = await readCopies(codes.length > 0 ? source.sibling(baseName(path)) : null);
    const covering = new TestsByFunction(codes.some(([, code]) => code === 0) ? await readTestsByFunction(stats) : {});
    const spans = optionalObject(meta.source_span_by_key);
    const mutants = codes.map(([key, code]): MutmutMutant => {
      const copy = copies.get(key.slice(key.lastIndexOf('.') + 1)) ?? null;
      const span = spans[key];
      return {
        mutator: copy?.change.mutator ?? 'Expression',
        status: statusOf(code, key),
        line: Array.isArray(span) ? optionalLine(span[0]) : null,
        name: key,
        description: null,
        coveredBy: covering.of(functionOf(key)),
        copy,
      };
    });
    const file = { path, source: null, mutants, checksText: true, locate: (text: SourceText) => locate(mutants, text) };
    const facts = mutationFacts({ tool: 'mutmut', files: [file], tests: covering.tests });
    const leftSomeOut = facts.progress !== null && !wasInterrupted(codes, meta);
    return leftSomeOut ? { ...facts, subset: true, progress: null, partial: null } : facts;
  },
};

interface MutmutMutant extends ReportedMutant {
  readonly copy: Copy | null;
}

interface Copy {
  /** The `identityOf` the function as it was when mutmut ran. */
  readonly original: string;
  readonly change: PythonChange;
}

const statuses = new Map<number | null, MutantStatus>([
  [0, 'survived'],
  [1, 'killed'],
  [3, 'killed'],
  [5, 'uncovered'],
  [33, 'uncovered'],
  [34, 'ignored'],
  [2, 'pending'],
  [null, 'pending'],
  ...[24, -24, 36, 152, 255].map((code) => [code, 'timeout'] as const),
]);

/** Any other code is a crash or a type error, which is no verdict of the tests. */
function statusOf(code: unknown, key: string): MutantStatus {
  if (code === null || typeof code === 'number') return statuses.get(code) ?? 'invalid';
  throw wrongShape(code, `the exit code of ${excerpt(key)}`, 'a number');
}

/**
 * `mutmut run 'pkg.a.*'` leaves the other mutants without a code, as an interrupted run does. But mutmut estimates a
 * mutant's duration when it takes it up, so one with an estimate and no code was cut short. An edit clears the codes of
 * a whole function, and keeps their estimates and durations.
 */
function wasInterrupted(codes: readonly (readonly [string, unknown])[], meta: JsonObject): boolean {
  const [estimates, durations] = [
    optionalObject(meta.estimated_durations_by_key),
    optionalObject(meta.durations_by_key),
  ];
  const begun = new Set(codes.filter(([, code]) => code !== null).map(([key]) => functionOf(key)));
  if (Object.keys(estimates).length === 0 && begun.size > 0) return true;
  const wasTakenUp = (key: string): boolean =>
    Number(estimates[key]) > 0 && (!(key in durations) || begun.has(functionOf(key)));
  return codes.some(([key, code]) => code === 2 || (code === null && wasTakenUp(key)));
}

function functionOf(key: string): string {
  return key.replace(/__mutmut_\d+$/, '');
}

/** By the generated function's name, such as `x_fee__mutmut_3` or `xǁCartǁadd__mutmut_1`. */
async function readCopies(generated: ReportSource | null): Promise<Map<string, Copy>> {
  const copies = new Map<string, Copy>();
  let original: { stem: string; identity: string; tokens: readonly PythonToken[] } | null = null;
  const functions = new PythonFunctions(({ names, tokens }) => {
    const name = names.at(-1) ?? '';
    const stem = name.slice(0, Math.max(name.lastIndexOf('__mutmut_'), 0));
    if (name.endsWith('__mutmut_orig')) {
      const realNames = [...names.slice(0, -1), stem.slice(Math.max(stem.lastIndexOf('ǁ') + 1, 'x_'.length))];
      original = { stem, identity: identityOf({ names: realNames, tokens }), tokens };
    } else if (original?.stem === stem) {
      const change = changeBetween(original.tokens, tokens);
      if (change) copies.set(detached(name), { original: original.identity, change });
    }
  });
  // A complete file has more code after its last copy, so a copy at the very end is truncated and is left out.
  let unread = '';
  let held = 0;
  for await (const chunk of generated ? textChunks(generated) : []) {
    unread += chunk;
    // Waiting for twice as much text keeps one very long statement from being lexed again for every chunk.
    if (unread.length < 2 * held) continue;
    unread = functions.read(unread, false);
    held = unread.length;
  }
  functions.read(unread, false);
  return copies;
}

function identityOf({ names, tokens }: PythonFunction): string {
  return `${names.join('.')} ${stableHash(tokens.map(({ key }) => key).join('\n'))}`;
}

function locate(mutants: readonly MutmutMutant[], text: SourceText): (MutantSite | null)[] {
  const byIdentity = new Map<string, PythonFunction | null>();
  const functions = new PythonFunctions((found) => {
    const identity = identityOf(found);
    byIdentity.set(identity, byIdentity.has(identity) ? null : found);
  });
  functions.read(text.text, true);
  return mutants.map(({ copy }) => {
    const tokens = copy && byIdentity.get(copy.original)?.tokens;
    const [first, last] = copy && tokens ? [tokens[copy.change.first], tokens[copy.change.last]] : [];
    if (!copy || !first || !last) return null;
    return { range: { start: first.start, end: last.end }, replacement: copy.change.replacement };
  });
}

/** Every `.meta` file with a survivor reads the statistics again, so larger statistics are not read. */
const largestStats = 4 * 2 ** 20;

async function readTestsByFunction(stats: ReportSource | null): Promise<JsonObject> {
  if (!stats || stats.size > largestStats) return {};
  try {
    const plan = { members: { tests_by_mangled_function_name: {} }, each: dropped };
    return optionalObject(optionalObject(await readJson(stats, plan)).tests_by_mangled_function_name);
  } catch (error) {
    // The statistics only add the names of tests, so the verdicts stand without them.
    if (error instanceof ReportError) return {};
    throw error;
  }
}

class TestsByFunction {
  readonly tests: CoveringTest[] = [];
  private readonly indexes = new Map<string, number>();
  private readonly byFunction = new Map<string, readonly number[]>();

  constructor(private readonly idsByFunction: JsonObject) {}

  of(functionKey: string): readonly number[] {
    const ids = this.idsByFunction[functionKey];
    if (!Array.isArray(ids)) return noTests;
    const sorted = (): string[] => ids.filter((id) => typeof id === 'string').sort();
    return remembered(this.byFunction, functionKey, () => sorted().map((id) => this.indexOf(id)));
  }

  /** A pytest id is `tests/test_fee.py::TestFee::test_cap[1]`. */
  private indexOf(id: string): number {
    const split = id.indexOf('::');
    const test = split < 0 ? { name: id, path: null } : { name: id.slice(split + 2), path: id.slice(0, split) };
    return remembered(this.indexes, id, () => this.tests.push({ ...test, line: null }) - 1);
  }
}
