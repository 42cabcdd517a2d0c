import { ancestorsOf, isWithin, joinPath, leavesRoot, relativeTo } from '../../base/paths';
import type { MutationFacts } from '../../model/facts';
import { failure, type MutantOutcome, NotRun, type RetestHost } from '../retest';
import { type Codebase, indexOfMutant, type SitedMutant } from '../tool';
import { mutatorNames } from './mutators';

/** Runs Stryker with a config of ours that imports the project's and sends every output to the scratch folder. */
export async function retestWithStryker(
  mutant: SitedMutant,
  project: Codebase,
  host: RetestHost,
): Promise<MutantOutcome> {
  const folder = host.pathOf(mutant.toolFolder);
  const script = ancestorsOf(folder)
    .map((above) => `${above}/node_modules/@stryker-mutator/core/bin/stryker.js`)
    .find((path) => host.exists(path));
  if (script === undefined) throw new NotRun(`Stryker is not installed for ${folder}. Install the project's packages.`);
  const report = `${host.scratch}/mutation.json`;
  const config = `${host.scratch}/stryker.config.mjs`;
  host.writeText(
    config,
    configModule(loading(ownConfig(mutant, host), host), mutant.mutator, {
      mutate: [mutateRange(mutant, project)],
      reporters: ['json', 'progress-append-only'],
      jsonReporter: { fileName: report },
      incremental: false,
      incrementalFile: `${host.scratch}/incremental.json`,
      inPlace: false,
      dryRunOnly: false,
      fileLogLevel: 'off',
      concurrency: 1,
      // The sandbox must lie in the project, where Node finds packages that a monorepo keeps further up.
      tempDirName: relativeTo(folder, host.reserve(folder, '.stryker-tmp-')),
    }),
  );
  const { program, env } = host.node();
  const finished = await host.run({ program, args: [script, 'run', config], cwd: folder, env });
  const facts = await host.readReport(report);
  if (facts === null) throw failure('Stryker wrote no report. The tests must pass without the mutant.', finished);
  const file = facts.files.find(({ path }) => joinPath(mutant.toolFolder, path) === mutant.file);
  const result = file?.mutants[indexOfMutant(file, mutant, project)];
  if (result === undefined) throw new NotRun('Stryker no longer makes this mutant. Run it in full for a new report.');
  const paths = killingTestFiles(host.readText(report) ?? '{}') ?? coveringTestFiles(facts, result.coveredBy);
  const testFiles = paths.map((path) => joinPath(mutant.toolFolder, path));
  const known = testFiles.length > 0 && testFiles.every((path) => project.files.has(path));
  return { status: result.status, testFiles: known ? testFiles : allTestFiles(project, mutant.toolFolder) };
}

/** `path:line:column-line:column`, with columns from 0 and lines as JavaScript counts them. */
export function mutateRange({ file, range, toolFolder }: SitedMutant, { files }: Codebase): string {
  const text = files.text(file)?.text ?? '';
  const position = (offset: number, slack: number): string => {
    const lines = text.slice(0, offset).split(/\r\n|[\r\n\u2028\u2029]/);
    return `${lines.length}:${(lines.at(-1)?.length ?? 0) + (lines.length === 1 ? slack : 0)}`;
  };
  const path = relativeTo(toolFolder, file).replace(/[[*?(]/g, '[$&]');
  // For Stryker a byte order mark takes a column of the first line.
  return `${path}:${position(range.start, 0)}-${position(range.end, 1)}`;
}

const configNames = ['', '.'].flatMap((dot) =>
  ['conf', 'config'].flatMap((word) => ['json', 'js', 'mjs', 'cjs'].map((end) => `${dot}stryker.${word}.${end}`)),
);

/** The config file that the report was made with, or else the one that Stryker would choose. */
function ownConfig({ report, toolFolder }: SitedMutant, host: RetestHost): string | null {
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

function configModule(own: string, mutator: string, overrides: Record<string, unknown>): string {
  // A range holds every mutant inside it, which for a block is the whole body.
  const excludedMutations = mutatorNames.filter((name) => name !== mutator);
  return `const own = ${own};
export default {
  ...own,
  ...${JSON.stringify(overrides)},
  mutator: { ...own.mutator, excludedMutations: ${JSON.stringify(excludedMutations)} },
  thresholds: { ...own.thresholds, break: null },
  ignorePatterns: [...(own.ignorePatterns ?? []), own.tempDirName ?? '.stryker-tmp'],
};
`;
}

interface Killers {
  readonly files?: Record<string, { readonly mutants?: readonly { readonly killedBy?: readonly string[] }[] }>;
  readonly testFiles?: Record<string, { readonly tests?: readonly { readonly id: string }[] }>;
}

/** Null unless every tested mutant of the run names its killer, as a timeout does not. */
function killingTestFiles(report: string): string[] | null {
  const { files = {}, testFiles = {} } = JSON.parse(report) as Killers;
  const ids = Object.values(files).flatMap(({ mutants = [] }) => mutants.flatMap(({ killedBy = [] }) => killedBy));
  const paths = Object.keys(testFiles).filter((path) => testFiles[path]?.tests?.some(({ id }) => ids.includes(id)));
  return paths.length === 0 || report.includes('"status":"Timeout"') ? null : paths;
}

function coveringTestFiles({ tests }: MutationFacts, coveredBy: ArrayLike<number>): string[] {
  return [...new Set(Array.from(coveredBy, (index) => tests[index]?.path ?? ''))];
}

function allTestFiles({ files }: Codebase, folder: string): string[] {
  const looksLikeTest = /(?:^|\/)(?:tests?|specs?|__tests__)\/|[.-](?:test|spec)\.[cm]?[jt]sx?$|\.feature$/;
  return files.all().filter((file) => isWithin(folder, file) && looksLikeTest.test(file));
}
