import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { cpSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join, relative } from 'node:path';
import type { TestContext } from 'vitest';
import { readReport } from '../../server/src/formats/read-report';
import type { ReportSource } from '../../server/src/formats/format';
import type { MutationFacts } from '../../server/src/model/facts';
import { SourceText } from '../../server/src/base/source-text';
import { findProgram } from '../../server/src/workspace/process/processes';
import { needComponent } from '../support/components';
import { scratch } from '../support/scratch';
import { mutant } from '../unit/mutators/support';

const repository = join(import.meta.dirname, '../..');
export const cli = join(repository, 'dist/cli.js');

/** A scratch copy of one of `projects/`, once the program that it needs is known to be there. */
export function projectFor(context: TestContext, program: string, name: string) {
  needComponent(context, program, findProgram(program, []) !== null, 'npm run test:tools installs it');
  const folder = scratch();
  cpSync(join(import.meta.dirname, 'projects', name), folder, { recursive: true });
  return folder;
}

/** Lends a project our own Stryker and vitest. Each package is linked by itself, so that caches land in the project. */
export function lendPackages(folder: string) {
  mkdirSync(join(folder, 'node_modules'));
  for (const name of ['@stryker-mutator', 'vitest']) {
    symlinkSync(join(repository, 'node_modules', name), join(folder, 'node_modules', name), 'junction');
  }
  return join(folder, 'node_modules/@stryker-mutator/core/bin/stryker.js');
}

export const environment = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^(VITEST|NODE_ENV$)/.test(name)),
);

export function run(folder: string, program: string, args: string[], input?: string) {
  return spawnSync(program, args, { cwd: folder, encoding: 'utf8', env: environment, input, maxBuffer: 2 ** 28 });
}

export function unproven(folder: string, ...args: string[]) {
  const { status, stdout, stderr } = run(folder, process.execPath, [cli, ...args]);
  return { status, output: stdout + stderr };
}

export function findings(
  folder: string,
): { id: string; kind: string; state: string; line: number; mutant?: Record<string, string> }[] {
  return JSON.parse(run(folder, process.execPath, [cli, 'check', '--format', 'json']).stdout).findings;
}

/** The open survivor with this replacement, if `check` has one. */
export function survivor(folder: string, replacement: string, line?: number) {
  return findings(folder).find(
    (one) =>
      one.kind === 'survivor' &&
      one.state === 'open' &&
      one.mutant?.replacement === replacement &&
      (line ?? one.line) === one.line,
  );
}

/** Every file and folder of a project with a hash of its content, apart from installed packages and our records. */
export function contents(folder: string) {
  return readdirSync(folder, { withFileTypes: true })
    .filter(({ name }) => name !== 'node_modules' && name !== '.unproven')
    .flatMap((entry): string[] => {
      const path = join(folder, entry.name);
      if (entry.isDirectory()) return [`${entry.name}/`, ...contents(path).map((inner) => `${entry.name}/${inner}`)];
      return [`${relative(folder, path)} ${createHash('sha1').update(readFileSync(path)).digest('hex')}`];
    });
}

/** The mutants of a report's one file, placed in `text`, all as survivors. */
export async function mutantsIn(report: ReportSource, file: string, text: string) {
  const { facts } = (await readReport(report)) as { facts: MutationFacts };
  const sites = facts.files[0].locate(new SourceText(text));
  return facts.files[0].mutants.map(({ mutator, name, description }, index) => {
    const { range, replacement } = sites[index]!;
    const original = text.slice(range.start, range.end);
    return mutant({ id: name!, tool: facts.tool, file, mutator, name, description, range, original, replacement });
  });
}
