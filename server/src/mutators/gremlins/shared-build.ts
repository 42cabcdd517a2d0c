import { groupBy } from '../../base/collections';
import { stableHash } from '../../base/hash';
import { joinPath, relativeTo } from '../../base/paths';
import type { RetestHost } from '../retest';
import type { Codebase, SitedMutant } from '../tool';
import { type GoRun, readGoRun } from './go-output';
import { switchedSource, switchFile, switchVariable } from './switched-source';

export interface PackageRun {
  /** The module's folder, and the package's. */
  readonly folder: string;
  readonly tested: string;
  readonly mutants: readonly SitedMutant[];
  /** The time for one run of the tests, as Go writes it. */
  readonly limit: string;
  readonly runGo: (...flags: string[]) => Promise<GoRun>;
}

/** With fewer, the shared build and its own clean run save nothing. */
const fewestMutants = 3;

/**
 * Tests many mutants of a package with one build. Those that it leaves out are to be built one by one: all of them when
 * one does not compile, or when the tests notice the copies themselves.
 */
export async function runSwitched(
  { folder, tested, mutants, limit, runGo }: PackageRun,
  { files, syntax }: Codebase,
  host: RetestHost,
): Promise<Map<SitedMutant, GoRun>> {
  const runs = new Map<SitedMutant, GoRun>();
  const replace: Record<string, string> = {};
  const lay = (file: string, text: string): void => {
    const path = `${host.scratch}/switched/${file}`;
    host.writeText(path, text);
    replace[relativeTo(folder, file)] = path;
  };
  const switched: SitedMutant[] = [];
  const changes = mutants.filter(({ replacement }) => replacement !== null);
  for (const [file, own] of groupBy(changes, (mutant) => mutant.file)) {
    const source = files.text(file);
    const made = source && (await syntax.withTree(file, source, (root) => switchedSource(root, source, own)));
    const packageName = /^package\s+(\S+)/m.exec(source?.text ?? '')?.[1];
    if (!made || packageName === undefined) continue;
    lay(file, made.text);
    lay(joinPath(tested, 'unproven_mutant.go'), switchFile(packageName));
    switched.push(...made.switched);
  }
  if (switched.length < fewestMutants) return runs;

  const [overlay, program] = [`${host.scratch}/switched.json`, `${host.scratch}/switched-${stableHash(tested)}.exe`];
  host.writeText(overlay, JSON.stringify({ Replace: replace }));
  const built = await runGo(`-overlay=${overlay}`, '-c', `-o=${program}`);
  if (built.output.exitCode !== 0 || !host.exists(program)) return runs;
  const test = async (id: string): Promise<GoRun> => {
    const args = ['-test.paniconexit0', '-test.failfast', `-test.timeout=${limit}`];
    return readGoRun(await host.run({ program, args, cwd: host.pathOf(tested), env: { [switchVariable]: id } }));
  };
  if ((await test('none')).status !== 'survived') return runs;
  for (const mutant of switched) {
    const run = await test(mutant.id);
    // A binary that ends without a word, as by `log.Fatal`, is left to `go test` to judge.
    if (run.status !== 'pending') runs.set(mutant, run);
  }
  return runs;
}
