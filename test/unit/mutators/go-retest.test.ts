import { describe, expect, test } from 'vitest';
import { goRetester } from '../../../server/src/mutators/gremlins/retest';
import type { Finished } from '../../../server/src/mutators/retest';
import type { SitedMutant } from '../../../server/src/mutators/tool';
import { goTest, passesIn, testBinary } from './go-answers';
import { codebase, fixtureText, mutantsIn, retestWith } from './stand-in-host';

const [file, shelfTest, otherTest] = ['shelf/shelf.go', 'shelf/shelf_test.go', 'shelf/other_test.go'];
const source = fixtureText(`go-stock/${file}`);
const profile = fixtureText('go-stock/coverage.out');
const project = {
  'go.mod': fixtureText('go-stock/go.mod'),
  [file]: source,
  [shelfTest]: fixtureText(`go-stock/${shelfTest}`),
  [otherTest]: 'func TestReorderTwice(t *testing.T) {}',
  'till/till_test.go': '',
};
const mutants = await mutantsIn('gremlins.json', fixtureText('go-stock/gremlins.json'), file, source);
const [boundary, unreached, three] = [mutants[0], mutants[10], mutants.slice(0, 3)];
const wholeModule = { '.gremlins.yml': 'unleash:\n  integration: true\n' };

interface Go {
  readonly files?: Record<string, string>;
  readonly folder?: string;
  readonly installed?: string[];
  readonly blocks?: string;
  readonly clean?: Partial<Finished>;
  /** The answer for a mutant that is built by itself. */
  readonly alone?: Partial<Finished>;
  readonly build?: Partial<Finished>;
  readonly leavesBinary?: boolean;
  /** The shared binary's answers, by the value of its variable. It passes for any other. */
  readonly switched?: Record<string, Partial<Finished>>;
}

/** `runs` names each command's purpose, and `overlays` has the texts that each build was given. */
async function retest(targets: SitedMutant[], go: Go = {}) {
  const { folder = '', installed = ['go'], blocks = profile, leavesBinary = true } = go;
  const runs: string[] = [];
  const overlays: Record<string, string>[] = [];
  const result = await retestWith(
    goRetester,
    { folder, targets, mutants: targets },
    {
      files: { ...project, ...go.files },
      installed,
      answer({ program, args, env }, host) {
        const flag = (name: string) => args.find((arg) => arg.startsWith(`-${name}=`))?.slice(name.length + 2);
        const ran = (run: string, answer: Partial<Finished>) => (runs.push(run), answer);
        if (program !== 'go') return ran(env.UNPROVEN_MUTANT, go.switched?.[env.UNPROVEN_MUTANT] ?? testBinary.passes);
        if (flag('overlay') === undefined) {
          host.writeText(flag('coverprofile'), blocks);
          return ran('clean', go.clean ?? goTest.passes);
        }
        const laid = Object.entries<string>(JSON.parse(host.readText(flag('overlay'))).Replace);
        overlays.push(Object.fromEntries(laid.map(([name, path]) => [name, host.readText(path)])));
        if (!args.includes('-c')) return ran('alone', go.alone ?? goTest.passes);
        if (leavesBinary) host.writeText(flag('o'), '');
        return ran('build', go.build ?? {});
      },
    },
  );
  const lines = result.commands.map(({ cwd, program, args }) => `${cwd}: ${[program, ...args].join(' ')}`);
  return { ...result, runs: runs.join(' '), overlays, lines };
}

describe('a mutant by itself', () => {
  test('is laid over its file after a clean run, in the folder of its module', async () => {
    const target = { ...boundary, file: `svc/${file}` };
    const { lines, overlays } = await retest([target], { folder: 'svc', files: { [target.file]: source } });
    expect(lines).toEqual([
      '/project/svc: go test -vet=off -count=1 -coverprofile=/scratch/cover.out ./shelf',
      '/project/svc: go test -vet=off -count=1 -overlay=/scratch/overlay.json -failfast -timeout=11s ./shelf',
    ]);
    expect(overlays).toEqual([{ [file]: source.replace('held >= minimum', 'held  >  minimum') }]);
  });

  test.for([
    ['passes', 'survived'],
    ['fails', 'killed'],
    ['panics', 'killed'],
    ['exits', 'killed'],
    ['hangs', 'timeout'],
    ['doesNotBuild', 'invalid'],
    ['isEndedBySignal', 'pending'],
  ] as const)('whose run %s is %s', async ([answer, status]) => {
    expect((await retest([boundary], { alone: goTest[answer] })).statuses).toEqual([status]);
  });

  test.for([
    ['fails', {}, [shelfTest]],
    ['failsInSubtest', {}, [shelfTest]],
    ['exits', {}, [shelfTest, otherTest]],
    ['exits', wholeModule, [shelfTest, otherTest, 'till/till_test.go']],
  ] as const)('whose run %s, with %j, owes its kill to %j', async ([answer, files, expected]) => {
    expect((await retest([boundary], { alone: goTest[answer], files })).testFiles).toEqual(expected);
  });

  test('gets ten seconds and five times those of the clean run', async () => {
    expect((await retest([boundary], { clean: passesIn(4.1) })).lines[1]).toContain(' -timeout=31s ');
  });

  const namesake = 'example.com/stock/v2/till/shelf.go:27.37,29.2 1 1\n';
  test.for([
    ['in a block that never ran', {}, 'uncovered'],
    ['in a file that was not built', { blocks: 'mode: set\n' }, 'uncovered'],
    ['outside every block', { blocks: profile.replace(/.*:27\..*\n/, '') }, 'survived'],
    ['that a test notices all the same', { alone: goTest.fails }, 'killed'],
    ['whose lines ran only in a namesake of its file', { files: wholeModule, blocks: profile + namesake }, 'uncovered'],
  ] as const)('%s has its own verdict', async ([, go, status]) => {
    expect((await retest([unreached], go)).statuses).toEqual([status]);
  });

  test("at the module's top is not taken for a namesake in a folder", async () => {
    const blocks = namesake + profile.replaceAll(file, 'shelf.go');
    const files = { ...wholeModule, 'shelf.go': source };
    expect((await retest([{ ...unreached, file: 'shelf.go' }], { files, blocks })).statuses).toEqual(['uncovered']);
  });

  test('without a known replacement is not run', async () => {
    const result = await retest([{ ...boundary, replacement: null }], { alone: goTest.fails });
    expect(result).toMatchObject({ runs: 'clean', statuses: [undefined] });
  });
});

describe('three mutants of a package', () => {
  test("share one build, whose binary runs in the package's folder", async () => {
    const { lines, runs, statuses, overlays } = await retest(three, { switched: { 1: testBinary.fails } });
    expect([runs, statuses]).toEqual(['clean build none 0 1 2', ['survived', 'killed', 'survived']]);
    expect(lines.slice(1, 3).map((line) => line.replace(/switched-\w+/, 'binary'))).toEqual([
      '/project: go test -vet=off -overlay=/scratch/switched.json -c -o=/scratch/binary.exe ./shelf',
      '/project/shelf: /scratch/binary.exe -test.paniconexit0 -test.failfast -test.timeout=11s',
    ]);
    expect(overlays).toEqual([
      {
        [file]: expect.stringContaining(
          'if unprovenMutant == "2" { return minimum  +  held } else { return minimum - held }',
        ),
        'shelf/unproven_mutant.go': expect.stringMatching(/^package shelf\n[^]*Getenv\("UNPROVEN_MUTANT"\)/),
      },
    ]);
  });

  const allFail = { none: testBinary.fails, 0: testBinary.fails, 1: testBinary.fails, 2: testBinary.fails };
  test.for([
    ['the shared build fails', { build: goTest.doesNotBuild }, 'clean build alone alone alone'],
    ['it leaves no binary', { leavesBinary: false }, 'clean build alone alone alone'],
    ['the tests notice the copies themselves', { switched: allFail }, 'clean build none alone alone alone'],
    ['the binary ends without a verdict', { switched: { 1: testBinary.exits } }, 'clean build none 0 1 2 alone'],
    ['the whole module tests them', { files: wholeModule }, 'clean alone alone alone'],
  ] as const)('are built singly, and none is killed, when %s', async ([, go, runs]) => {
    expect(await retest(three, go)).toMatchObject({ runs, statuses: ['survived', 'survived', 'survived'] });
  });

  const start = source.indexOf(':= 0') + ':= '.length;
  const declared = { ...boundary, id: 'declared', range: { start, end: start + 1 }, replacement: '1' };
  test.for([
    [3, 'clean build none 0 1 2 alone'],
    [2, 'clean alone alone alone'],
  ] as const)('do not include one in a declaration: beside %i others, the runs are %s', async ([others, runs]) => {
    expect((await retest([declared, ...three.slice(0, others)])).runs).toBe(runs);
  });
});

describe('what is tested', () => {
  const both = [boundary, { ...boundary, file: 'till/till.go' }];
  test.for([
    ['', ['./shelf', './till']],
    ['unleash:\n  tags: "db,slow"\n  integration: false\n', ['-tags=db,slow ./shelf', '-tags=db,slow ./till']],
    ['unleash:\n  # tags: db\n  integration: true\n', ['-coverpkg=./... ./...']],
  ] as const)('with the settings %j, the clean runs are %j', async ([settings, expected]) => {
    const { lines } = await retest(both, { files: { '.gremlins.yaml': settings, 'till/till.go': source } });
    const clean = lines.filter((line) => line.includes('-coverprofile'));
    expect(clean.map((line) => line.replaceAll(/^.*-vet=off |-count=1 \S+ /g, ''))).toEqual(expected);
  });

  test.for([
    [{ installed: [] as string[] }, 'Go is not installed, or `go` is not on the PATH.'],
    [{ clean: goTest.fails }, 'The test TestReorder fails on the code as it is. Tests must pass without a mutant.'],
    [{ clean: goTest.doesNotBuild }, 'The package must build and its tests pass without a mutant.'],
    [{ clean: goTest.isEndedBySignal }, 'The package must build and its tests pass without a mutant.'],
  ] as const)('nothing, with %j', async ([go, message]) => {
    await expect(retest([boundary], { ...go, alone: goTest.fails })).rejects.toThrow(message);
  });

  test.for([
    [{ 'go.mod': '', 'svc/go.mod': '' }, 'svc'],
    [{}, 'reported'],
  ] as const)('among %j, the module of a file in svc/ is %j', ([files, folder]) => {
    const target = { ...boundary, file: `svc/${file}`, toolFolder: 'reported' };
    expect(goRetester.folderOf(target, codebase(files))).toBe(folder);
  });

  test.for([
    [['svc/a/b/x.go'], './a/b'],
    [['svc/a/b/x.go', 'svc/a/bc/y.go'], './a'],
    [['svc/a/x.go', 'svc/main.go'], './'],
  ] as const)('the command to type for %j names %s', ([files, path]) => {
    const targets = files.map((one) => ({ ...boundary, file: one }));
    expect(goRetester.command({ folder: 'svc', targets, mutants: [] }, codebase({})).join(' ')).toBe(
      `gremlins unleash ${path} --output gremlins-retest.json --timeout-coefficient 100`,
    );
  });
});
