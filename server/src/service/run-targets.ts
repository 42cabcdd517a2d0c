// Which lines a narrow run mutates.
import { countsOnAnyLine } from '../analysis/gate/merge-base';
import { append, byText, groupBy, numbersFrom } from '../base/collections';
import { isWithin } from '../base/paths';
import type { Policy } from '../config/policy';
import { isMeasurable } from '../languages/code';
import { refusal, type Refusal } from '../model/plan';
import type { LineRange } from '../model/run';
import { isMutatedByFunction } from '../mutators/plan-run';
import type { Narrowing, Target } from '../mutators/run';
import { belongsToTests } from '../results/test-files';
import { baseChangeOf } from '../runs/mutation/base-change';
import { bluntedReach, withHeirs } from '../runs/mutation/blunted-reach';
import { asNoVerdict } from '../runs/trials/no-verdict';
import { Trial, type TrialWatcher } from '../runs/trials/trial';
import { changesSince } from '../workspace/history/git-changes';
import type { Project } from '../workspace/project';

/** A file or a folder, from the root. */
export interface WantedPath {
  readonly path: string;
  /** Only for a file. */
  readonly lines?: LineRange;
}

/** With a ref, targets the changed statements and the code that blunted tests ran. Runs tests only with `watcher`. */
export async function targetsOf(
  project: Project,
  policy: Policy,
  paths: readonly WantedPath[],
  ref: string | undefined,
  watcher?: TrialWatcher | 'only-changed',
): Promise<Narrowing | Refusal> {
  const { files } = project;
  const wanted = new Map<string, Set<number> | null>();
  const candidates = files
    .inScope()
    .filter((file) => isMeasurable(file) && !belongsToTests(file) && !policy.excludes(file));
  if (paths.length === 0) for (const file of candidates) wanted.set(file, null);
  for (const { path, lines } of paths) {
    const lineCount = files.has(path) ? files.text(path)?.lineCount : undefined;
    if (lines !== undefined && (lineCount === undefined || lines.first > lineCount))
      return refusal(`${path} has no line ${lines.first}.`);
    if (lineCount !== undefined && belongsToTests(path))
      return refusal(`${path} belongs to the tests, which are never mutated. Name the code that it tests.`);
    const numbers = lines && numbersFrom(lines.first, Math.min(lines.last, lineCount ?? 0));
    for (const file of lineCount === undefined ? candidates.filter((one) => isWithin(path, one)) : [path]) {
      const known = wanted.get(file);
      wanted.set(file, numbers === undefined || known === null ? null : new Set([...(known ?? []), ...numbers]));
    }
  }
  const changes = ref === undefined ? null : await changesSince(ref, project.git, files, undefined);
  if (changes !== null && 'error' in changes) return refusal(changes.error, 'cannot-judge');
  const changed = await changes?.among([...wanted.keys()].filter((file) => !changes.isIgnored(file)));

  const doubted =
    changes === null || watcher === 'only-changed' ? null : await bluntedLines(project, changes.commit, watcher);
  if (doubted !== null && 'refused' in doubted) return doubted;
  const targets: Target[] = [];
  for (const [file, asked] of [...wanted].sort(([a], [b]) => byText(a, b))) {
    const change = changed?.get(file);
    const own = change?.changesCode === true ? change.affected : [];
    const affected =
      changed === undefined || change?.isNew === true ? null : new Set([...own, ...(doubted?.get(file) ?? [])]);
    if (affected?.size === 0) continue;
    const numbers =
      asked !== null && affected !== null ? [...asked].filter((line) => affected.has(line)) : (asked ?? affected);
    const lines = numbers === null ? null : rangesOf(numbers);

    const functions = isMutatedByFunction(file) ? await functionsOf(project, file, lines) : [];
    if (lines?.length !== 0) targets.push({ file, lines, functions, isNamed: paths.some(({ path }) => path === file) });
  }
  return { targets, changedSince: changes?.base.commit ?? null };
}

/** Today's lines of the mutants that the change may have left without a killer. */
async function bluntedLines(
  project: Project,
  commit: string,
  watcher?: TrialWatcher,
): Promise<Map<string, number[]> | Refusal> {
  const linesOf = async (trial: Trial): Promise<Map<string, number[]>> => {
    const change = await baseChangeOf(trial, commit);
    const lines = new Map<string, number[]>();
    const reached = withHeirs(await bluntedReach(trial, change, watcher !== undefined), change);
    for (const [file, own] of groupBy(reached, ([path]) => path)) {
      const version = await trial.versionOf(file);
      const units =
        version?.units.filter((unit) => unit.isFunction && own.some(([, name]) => name === unit.name)) ?? [];
      const lineAt = (offset: number): number => version?.text.lineAt(offset) ?? 1;
      lines.set(
        file,
        units.flatMap(({ start, end }) => numbersFrom(lineAt(start), lineAt(end - 1))),
      );
    }
    // Survivors that an earlier run blamed on the change. The tests have changed since, and may kill them again.
    await project.refreshResults(trial.suite);
    const analysis = await project.analysis();
    for (const file of project.results.byFile.keys())
      for (const finding of (await analysis.file(file))?.findings ?? [])
        if (finding.mutant?.verdict?.isDue === true && finding.span !== null && countsOnAnyLine(finding, commit))
          append(lines, file, finding.span.start.line);
    return lines;
  };
  const watching = watcher ?? { signal: new AbortController().signal };
  return Trial.use(project, { isFresh: true }, watching, linesOf).catch((error: unknown) =>
    refusal(watching.signal.aborted ? 'The run was cancelled.' : asNoVerdict(error).message, 'cannot-judge'),
  );
}

async function functionsOf(
  { files, syntax }: Project,
  file: string,
  lines: Target['lines'],
): Promise<Target['functions']> {
  const text = files.text(file);
  if (text === null) return [];
  return (await syntax.outline(file, text)).functions.map(({ name, range }) => {
    const [first, last] = [text.lineAt(range.start), text.lineAt(range.end - 1)];
    return { name, first, last, isWanted: lines?.some((some) => some.first <= last && first <= some.last) ?? true };
  });
}

function rangesOf(numbers: Iterable<number>): LineRange[] {
  const ranges: { first: number; last: number }[] = [];
  for (const line of [...numbers].sort((a, b) => a - b)) {
    const open = ranges.at(-1);
    if (open?.last === line - 1) open.last = line;
    else ranges.push({ first: line, last: line });
  }
  return ranges;
}
