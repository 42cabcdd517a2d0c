import { readdirSync, readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { readReport } from '../../../server/src/formats/read-report';
import { type PlacedTest, TestLocator } from '../../../server/src/locate/tests';
import type { ReportedTest, TestFacts } from '../../../server/src/model/facts';
import { folderOf } from '../../../server/src/base/paths';
import type { ProjectFiles } from '../../../server/src/model/project-files';
import { memoryFiles } from '../../support/memory-files';
import { memorySource } from '../../support/memory-source';
import { fixtures } from '../../support/scratch';
import { syntax } from '../languages/support';

/** A full path resolves to its longest ending that exists, and an import path by the root's go.mod. */
export function locatorFor(files: ProjectFiles, reportFolder = '') {
  const module = /^module (\S+)/m.exec(files.text('go.mod')?.text ?? '')?.[1];
  const endings = (path: string) => path.split('/').map((_, index, parts) => parts.slice(index).join('/'));
  return new TestLocator({
    files,
    syntax,
    reportFolder,
    resolve: (path) => endings(path).find((file) => files.has(file)) ?? null,
    goPackageFolder: (path) => (module && path.startsWith(module) ? path.slice(module.length + 1) : null),
  });
}

export function skipped(name: string, more: Partial<ReportedTest> = {}): ReportedTest {
  const unknown = { titles: null, group: null, path: null, line: null, reason: null, marker: null, language: null };
  return { outcome: 'skipped', name, suites: [], logged: [], ...unknown, ...more };
}

/** `id @line marked code [the constructs' labels]`, or the reason why it has no place. */
export function describePlace(files: ProjectFiles, placed: PlacedTest | { unplaced: string }) {
  if ('unplaced' in placed) return placed.unplaced;
  const text = files.text(placed.file);
  const labels = placed.constructs.map(
    ({ file, construct }) => (file === placed.file ? '' : `${file} `) + construct.label,
  );
  return `${placed.test} @${text.lineAt(placed.range.start)} ${text.slice(placed.range)} [${labels.join(', ')}]`;
}

export async function readFixture(project: string, report: string) {
  const root = join(fixtures, project);
  const paths = readdirSync(root, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name));
  const contents = Object.fromEntries(
    paths.map((path) => [relative(root, path).replaceAll('\\', '/'), readFileSync(path, 'utf8')]),
  );
  const result = await readReport(memorySource(report, contents[report]));
  if (result.status !== 'read') throw new Error(`${report}: ${result.message}`);
  const files = memoryFiles(contents);
  return { files, tests: (result.facts as TestFacts).tests, locator: locatorFor(files, folderOf(report)) };
}

export async function placeFixture(project: string, report: string) {
  const { files, tests, locator } = await readFixture(project, report);
  const places = [];
  for (const test of tests) if (test.outcome === 'skipped') places.push(await locator.place(test));
  return { files, places, described: [...new Set(places.map((placed) => describePlace(files, placed)))].sort() };
}
