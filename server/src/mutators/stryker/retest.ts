import { groupBy } from '../../base/collections';
import { ancestorsOf, isWithin, joinPath, leavesRoot, relativeTo } from '../../base/paths';
import { recordsFolder } from '../../model/stamp';
import { failure, NotRun, type RetestHost } from '../retest';
import { type Batch, type Codebase, indexesIn, type Outcomes, type Retester, type SitedMutant } from '../tool';
import { mutatorNames } from './mutators';
import { configNames } from './run';

export const strykerRetester: Retester = {
  async run(batch, project, host) {
    const configs = new Map(
      [...groupBy(batch.targets, ({ report }) => report).keys()].map((report) => [
        report,
        ownConfig(report, batch.folder, host),
      ]),
    );
    const configOf = ({ report }: SitedMutant): string | null => configs.get(report) ?? null;
    const outcomes: Outcomes = new Map();
    // Two configs in one folder may run different tests, so neither can judge the other's mutants.
    for (const [index, [config, targets]] of [...groupBy(batch.targets, configOf)].entries()) {
      const mutants = batch.mutants.filter((mutant) => configs.has(mutant.report) && configOf(mutant) === config);
      const own = await runStryker({ ...batch, targets, mutants }, config, `${host.scratch}/${index}`, project, host);
      for (const [mutant, outcome] of own) outcomes.set(mutant, outcome);
    }
    return outcomes;
  },
  command: ({ targets }, project) => [
    'npx',
    // Without it, a project that lacks Stryker gets the unrelated package `stryker`.
    '--no',
    'stryker',
    'run',
    '--mutate',
    mutateRanges(targets, project).join(','),
    '--reporters',
    'clear-text',
    '--force',
  ],
};

/** Starting another worker takes longer than testing this many mutants. */
const mutantsForOneWorker = 30;

/** Runs Stryker with a config of ours that imports the project's and sends every output to the scratch folder. */
async function runStryker(
  batch: Batch,
  own: string | null,
  output: string,
  project: Codebase,
  host: RetestHost,
): Promise<Outcomes> {
  const { targets } = batch;
  const folder = host.pathOf(batch.folder);
  const script = ancestorsOf(folder)
    .map((above) => `${above}/node_modules/@stryker-mutator/core/bin/stryker.js`)
    .find((path) => host.exists(path));
  if (script === undefined) throw new NotRun(`Stryker is not installed for ${folder}. Install the project's packages.`);
  const report = `${output}/mutation.json`;
  const config = `${output}/stryker.config.mjs`;
  host.writeText(
    config,
    configModule(loading(own, host), targets, {
      mutate: mutateRanges(targets, project),
      reporters: ['json', 'progress-append-only'],
      jsonReporter: { fileName: report },
      incremental: false,
      incrementalFile: `${output}/incremental.json`,
      inPlace: false,
      dryRunOnly: false,
      fileLogLevel: 'off',
      ...(targets.length <= mutantsForOneWorker && { concurrency: 1 }),
      // The sandbox must lie in the project, where Node finds packages that a monorepo keeps further up.
      tempDirName: relativeTo(folder, host.reserve(folder, '.stryker-tmp-')),
    }),
  );
  const { program, env } = host.node();
  const finished = await host.run({ program, args: [script, 'run', config], cwd: folder, env });
  const facts = await host.readReport(report);
  if (facts === null) {
    const summary = 'Stryker wrote no report. The tests must pass without the mutant.';
    throw failure(summary, finished, failedTests(finished.stdout));
  }
  const killersOf = killingTestFiles(host.readText(report) ?? '{}');
  const everyTest = allTestFiles(project, batch.folder);
  const outcomes: Outcomes = new Map();
  for (const file of facts.files) {
    for (const [mutant, index] of indexesIn(file, joinPath(batch.folder, file.path), batch.mutants, project)) {
      const result = file.mutants[index];
      if (result === undefined) continue;
      const killers = killersOf(file.path, index);
      const paths = killers.length > 0 ? killers : Array.from(result.coveredBy, (at) => facts.tests[at]?.path ?? '');
      const testFiles = [...new Set(paths)].map((path) => joinPath(batch.folder, path));
      const known = testFiles.length > 0 && testFiles.every((path) => project.files.has(path));
      outcomes.set(mutant, { status: result.status, testFiles: known ? testFiles : everyTest });
    }
  }
  return outcomes;
}

/** Under its heading Stryker indents each test's name once, and that test's error twice. */
function failedTests(output: readonly string[]): string[] {
  const heading = output.findIndex((line) => line.includes('failed in the initial test run:'));
  const lines = heading < 0 ? [] : output.slice(heading + 1);
  return lines
    .filter((line, at) => /^ \S/.test(line) && /^ {2}\S/.test(lines[at + 1] ?? ''))
    .map((line) => line.trim());
}

function mutateRanges(targets: readonly SitedMutant[], project: Codebase): string[] {
  return [...new Set(targets.map((target) => mutateRange(target, project)))];
}

/** `path:line:column-line:column`, with columns from 0 and lines as JavaScript counts them. */
function mutateRange({ file, range, toolFolder }: SitedMutant, { files }: Codebase): string {
  const text = files.text(file)?.text ?? '';
  const position = (offset: number, slack: number): string => {
    const lines = text.slice(0, offset).split(/\r\n|[\r\n\u2028\u2029]/);
    return `${lines.length}:${(lines.at(-1)?.length ?? 0) + (lines.length === 1 ? slack : 0)}`;
  };
  const path = relativeTo(toolFolder, file).replace(/[[*?(]/g, '[$&]');
  // For Stryker a byte order mark takes a column of the first line.
  return `${path}:${position(range.start, 0)}-${position(range.end, 1)}`;
}

/** The config file that the report was made with, or else the one that Stryker would choose. */
function ownConfig(report: string, toolFolder: string, host: RetestHost): string | null {
  const named = /"configFile": ?"([^"\\]+)"/.exec(host.readText(host.pathOf(report)) ?? '')?.[1];
  const files = [...(named === undefined ? [] : [named]), ...configNames].map((name) => joinPath(toolFolder, name));
  const file = files.find((one) => !leavesRoot(one) && host.exists(host.pathOf(one)));
  return file === undefined ? null : host.pathOf(file);
}

/** An expression for the project's own options. */
function loading(path: string | null, host: RetestHost): string {
  if (path === null) return '{}';
  if (path.endsWith('.json')) return `JSON.parse(${JSON.stringify(host.readText(path))})`;
  return `(await import(${JSON.stringify(host.urlOf(path))})).default`;
}

function configModule(own: string, targets: readonly SitedMutant[], overrides: Record<string, unknown>): string {
  // A range holds every mutant inside it, which for a block is the whole body.
  const excludedMutations = mutatorNames.filter((name) => !targets.some(({ mutator }) => mutator === name));
  return `const own = ${own};
export default {
  ...own,
  ...${JSON.stringify(overrides)},
  mutator: { ...own.mutator, excludedMutations: ${JSON.stringify(excludedMutations)} },
  thresholds: { ...own.thresholds, break: null },
  ignorePatterns: [...(own.ignorePatterns ?? []), own.tempDirName ?? '.stryker-tmp', '${recordsFolder}'],
};
`;
}

interface Killers {
  readonly files?: Record<string, { readonly mutants?: readonly { readonly killedBy?: readonly string[] }[] }>;
  readonly testFiles?: Record<string, { readonly tests?: readonly { readonly id: string }[] }>;
}

/** The files of the tests that killed a file's mutant. A timeout has none. */
function killingTestFiles(report: string): (path: string, index: number) => string[] {
  const { files = {}, testFiles = {} } = JSON.parse(report) as Killers;
  const fileById = new Map(
    Object.entries(testFiles).flatMap(([path, { tests = [] }]) => tests.map(({ id }) => [id, path] as const)),
  );
  return (path, index) => (files[path]?.mutants?.[index]?.killedBy ?? []).map((id) => fileById.get(id) ?? '');
}

function allTestFiles({ files }: Codebase, folder: string): string[] {
  const looksLikeTest = /(?:^|\/)(?:tests?|specs?|__tests__)\/|[.-](?:test|spec)\.[cm]?[jt]sx?$|\.feature$/;
  return files.all().filter((file) => isWithin(folder, file) && looksLikeTest.test(file));
}
