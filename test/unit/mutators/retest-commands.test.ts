import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { readReport } from '../../../server/src/formats/read-report';
import type { MutationFacts } from '../../../server/src/model/facts';
import { SourceText } from '../../../server/src/base/source-text';
import { toolOf } from '../../../server/src/mutators/registry';
import type { Command, Finished, RetestHost } from '../../../server/src/mutators/retest';
import type { SitedMutant } from '../../../server/src/mutators/tool';
import { memoryFiles } from '../../support/memory-files';
import { memorySource } from '../../support/memory-source';
import { fixtures } from '../../support/scratch';
import { mutant, syntax } from './support';

function fixture(name: string, prefix = '') {
  const entries = readdirSync(join(fixtures, name), { recursive: true, withFileTypes: true }).filter((entry) =>
    entry.isFile(),
  );
  const paths = entries.map((entry) => join(entry.parentPath, entry.name));
  const start = join(fixtures, name).length + 1;
  return Object.fromEntries(
    paths.map((path) => [prefix + path.slice(start).replaceAll('\\', '/'), readFileSync(path, 'utf8')]),
  );
}

async function factsAt(path: string, disk: Record<string, string>) {
  return path in disk
    ? ((await readReport(memorySource(path, disk[path], disk))) as { facts: MutationFacts }).facts
    : null;
}

async function reported(files: Record<string, string>, report: string, name: string) {
  const facts = (await factsAt(report, files))!;
  const [{ path, mutants }] = facts.files;
  const index = mutants.findIndex((one) => one.name === name);
  return mutant({
    ...mutants[index],
    ...facts.files[0].locate(new SourceText(files[path]))[index],
    tool: facts.tool,
    file: path,
  }) as SitedMutant;
}

/** Re-tests on a host that runs nothing: `disk` holds what the real tool once wrote. */
function retest(
  target: SitedMutant,
  files: Record<string, string>,
  disk: Record<string, string>,
  answer: Partial<Finished>,
  overrides: Partial<RetestHost> = {},
) {
  const commands: Command[] = [];
  const copies: unknown[] = [];
  const written: Record<string, string> = {};
  const host = {
    scratch: '/scratch',
    pathOf: (file: string) => `/project/${file}`,
    findProgram: (name: string, folders: string[]) => `${folders[0] ?? '/bin'}/${name}`,
    variable: () => undefined,
    readText: (path: string) => disk[path] ?? null,
    readReport: (path: string) => factsAt(path, disk),
    writeText: (path: string, text: string) => void (written[path] = text),
    copyFolder: async (from, to, leavesOut) => void copies.push([from, to, ['mutants', 'src'].filter(leavesOut)]),
    run: async (command: Command) => ({ exitCode: 0, stdout: [], stderr: [], ...(commands.push(command) && answer) }),
    argumentsIn: () => [],
    ...overrides,
  };
  const batch = { folder: '', targets: [target], mutants: [target] };
  const verdict = toolOf(target.tool)!
    .retester.run(batch, { files: memoryFiles(files), syntax }, host as RetestHost)
    .then((outcomes) => outcomes.get(target)!);
  return { verdict, commands, copies, written };
}

describe('cargo-mutants', async () => {
  const files = fixture('rust-tariff');
  const disk = fixture('rust-tariff', '/scratch/');
  const name = 'src/lib.rs:22:11: replace * with + in fare';
  const target = await reported(files, 'mutants.out/outcomes.json', name);
  const listed = { stdout: ['a struct field', name, 'another'] };
  const lastLog = `/scratch/mutants.out/${JSON.parse(files['mutants.out/outcomes.json']).outcomes.find(({ scenario }) => scenario.Mutant?.name === name).log_path}`;

  test("runs the mutant alone, by today's name, with the output in the scratch folder", async () => {
    const { verdict, commands, written } = retest({ ...target, name: 'src/lib.rs:1:1: old' }, files, disk, listed);
    expect(await verdict).toMatchObject({ status: 'killed' });
    expect(written).toEqual({ '/scratch/mutants.out/caught.txt': 'a struct field\nanother' });
    const selection = ['mutants', '--workspace', '--re', '^src/lib\\.rs:'];
    expect(commands).toMatchObject([
      { program: '/bin/cargo-mutants', cwd: '/project/', args: [...selection, '--list'] },
      {
        args: [...selection, '--iterate', '--baseline', 'run', '--caught', '--output', '/scratch'],
        env: { CARGO_TARGET_DIR: 'target' },
      },
    ]);
  });

  test.for([
    ['test tests::long_ride ... FAILED\ntest weekend ... ok', ['src/lib.rs']],
    ['        FAIL [   0.004s] tariff::gate weekend', ['tests/gate.rs']],
    ['test weekend - should panic ... FAILED', ['tests/gate.rs']],
    ['test src/zone.rs - zone::surcharge (line 3) ... FAILED', ['src/zone.rs']],
    ['test weekend ... FAILED\ntest made::by_a_macro ... FAILED', ['src/lib.rs', 'tests/gate.rs']],
    ['', ['src/lib.rs', 'tests/gate.rs']],
  ] as const)('after the log %j, the kill rests on %j', async ([log, expected]) => {
    const { testFiles } = await retest(target, files, { ...disk, [lastLog]: log }, listed).verdict;
    expect(testFiles.toSorted()).toEqual(expected);
  });

  test('gives no verdict without the tool, the mutant or a passing baseline', async () => {
    await expect(retest(target, files, disk, listed, { findProgram: () => null }).verdict).rejects.toThrow(
      'not installed',
    );
    await expect(retest(target, files, disk, { exitCode: 1, stderr: ['bad config'] }).verdict).rejects.toMatchObject({
      message: expect.stringContaining('could not list'),
      log: ['bad config'],
    });
    expect(await retest(target, files, disk, { stdout: [] }).verdict).toBeUndefined();
    const outcomes = '{"outcomes":[{"scenario":"Baseline","summary":"Failure"}],"total_mutants":0}';
    await expect(
      retest(target, files, { ...disk, '/scratch/mutants.out/outcomes.json': outcomes }, listed).verdict,
    ).rejects.toThrow('pass without one');
  });
});

describe('mutmut', async () => {
  const files = fixture('py-fines');
  const disk = fixture('py-fines', '/scratch/project/');
  const key = 'fines.late.x_fine__mutmut_4';
  const target = await reported(files, 'mutants/src/fines/late.py.meta', key);

  test("runs the project's own, in a copy without its results", async () => {
    const { verdict, commands, copies } = retest(target, { ...files, 'tests/test_other.py': '' }, disk, {});
    expect(await verdict).toEqual({ status: 'killed', testFiles: ['tests/test_late.py'] });
    expect(copies).toEqual([['/project/', '/scratch/project', ['mutants']]]);
    expect(commands).toMatchObject([
      { program: '/project/.venv/bin/mutmut', cwd: '/scratch/project', args: ['run', '--max-children', '1', key] },
    ]);
  });

  test('runs again when the key now names another mutant', async () => {
    const stale = 'fines.late.x_fine__mutmut_2';
    const { verdict, commands } = retest({ ...target, name: stale }, files, disk, {});
    expect(await verdict).toMatchObject({ status: 'killed' });
    expect(commands.map(({ args }) => args.at(-1))).toEqual([stale, key]);
  });

  test('without statistics the kill rests on every test', async () => {
    const { verdict } = retest(
      target,
      { ...files, 'conftest.py': '' },
      { ...disk, '/scratch/project/mutants/mutmut-stats.json': '{}' },
      {},
    );
    expect((await verdict).testFiles).toEqual(['tests/test_late.py', 'conftest.py']);
  });

  test('gives no verdict without the tool, the mutant or a clean run, or with results kept elsewhere', async () => {
    await expect(retest(target, files, disk, {}, { findProgram: () => null }).verdict).rejects.toThrow('not installed');
    await expect(retest(target, files, {}, { exitCode: 1 }).verdict).rejects.toThrow('tested no mutant');
    expect(await retest({ ...target, replacement: 'other' }, files, disk, {}).verdict).toBeUndefined();
    await expect(retest(target, files, disk, { exitCode: 1 }).verdict).rejects.toThrow('must pass without one');
    await expect(
      retest(target, { ...files, 'setup.cfg': '[mutmut]\nmutants_dir = ../out' }, disk, {}).verdict,
    ).rejects.toThrow('outside the project');
  });
});
