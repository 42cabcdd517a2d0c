import { cpSync } from 'node:fs';
import fc from 'fast-check';
import { afterEach, expect, test, vi } from 'vitest';
import { json } from '../../../server/src/present/outputs/json';
import { Project } from '../../../server/src/workspace/project';
import { judged } from '../../support/cli';
import { scratch } from '../../support/scratch';
import { anySteps, Repository, reportPath, type Step, unitOf } from './histories';

/** Coverage between two mutation reports that embed different source. It takes hundreds of runs to draw. */
const news = ['good', 'bad', 'good'] as const;
const rewrittenSource: Step[] = [
  { after: 'moment', report: 'stryker', saw: 1, news },
  { after: 'moment', report: 'lcov', saw: 'disk', news },
  { after: 'moment', report: 'stryker', saw: 'disk', news },
];

afterEach(() => {
  vi.useRealTimers();
  vi.unstubAllEnvs();
});

test('after any steps, a running server agrees with a fresh command', async () => {
  await forAnyHistory(25, async ({ repository, cache, served }) => {
    const copy = scratch();
    cpSync(cache, copy, { recursive: true });
    expect(served, 'with the same cache').toEqual(verdictOf(await check(repository, cache)));
    expect(served, 'with a copy of the cache').toEqual(verdictOf(await check(repository, copy)));
  });
});

test('what a server stored never puts a current mark elsewhere than an embedded source does', async () => {
  await forAnyHistory(20, async ({ repository, cache }) => {
    const [covered, mutated] = [repository.timeOf(reportPath('lcov')), repository.timeOf(reportPath('stryker'))];
    if (mutated === undefined) return;
    // The embedded source speaks for coverage only when the two reports were written together.
    const together = covered !== undefined && Math.abs(covered - mutated) <= 1000;
    const kinds = ['survivor', 'uncovered-mutant', ...(together ? ['uncovered'] : [])];
    const [stored, empty] = [await check(repository, cache), await check(repository, scratch())];
    for (const kind of kinds) {
      const marks = (result) => result.of(kind).filter(({ file }) => file === unitOf('ts').path);
      const current = marks(stored).flatMap(({ line, outdated }) => (outdated ? [] : [line]));
      const lines = marks(empty).map(({ line }) => line);
      expect(lines, `the lines of ${kind} with an empty cache`).toEqual(expect.arrayContaining(current));
    }
  });
});

async function forAnyHistory(
  numRuns: number,
  assert: (end: { repository: Repository; cache: string; served: unknown }) => Promise<void>,
) {
  const start = Math.floor(Date.now() / 1000) * 1000 - 5 * 86_400_000;
  vi.useFakeTimers({ toFake: ['Date'], now: start });
  const template = Repository.create();
  const property = fc.asyncProperty(anySteps, fc.boolean(), async (steps: Step[], commitsReports) => {
    vi.setSystemTime(start);
    const repository = template.copy({ commitsReports });
    const cache = scratch();
    vi.stubEnv('UNPROVEN_CACHE_DIR', cache);
    const server = new Project(repository.folder, { live: true });
    let served = await settle(server);
    for (const step of steps) {
      repository.take(step);
      served = await settle(server);
    }
    await assert({ repository, cache, served });
  });
  await fc.assert(property, { numRuns, examples: [[rewrittenSource, false]] });
}

/** As the server does, it looks again when its patience with a deleted report runs out. */
async function settle(server: Project) {
  await server.refresh();
  while (server.store.dueAt !== null) {
    await server.verdict();
    vi.setSystemTime(Math.max(server.store.dueAt, Date.now()) + 5);
    await server.refresh();
  }
  const context = { files: server.files, colors: false, repositoryPrefix: '', now: Date.now() };
  return verdictOf(JSON.parse([...json(await server.verdict(), context)].join('')));
}

function check(repository: Repository, cache: string) {
  vi.stubEnv('UNPROVEN_CACHE_DIR', cache);
  return judged(repository.folder);
}

function verdictOf({ outcome, findings, tests, coverage, mutation, outdatedReports, setAside }) {
  return { outcome, findings, tests, coverage, mutation, outdatedReports, setAside };
}
