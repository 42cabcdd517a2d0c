import { describe, expect, it } from 'vitest';
import { runNews } from '../../../server/src/analysis/runs/run-news';
import { shardFaults } from '../../../server/src/analysis/runs/shards';
import { leadKind, standingSteps } from '../../../server/src/analysis/runs/standing';

const report = (kind, from?: string) => ({ kind, source: from && { path: from } });
const step = (parts = {}) => ({
  id: 'a',
  name: 'npm test',
  folder: 'web',
  kinds: ['tests'],
  given: false,
  outcome: 'done',
  failure: null,
  subset: false,
  reports: [],
  ...parts,
});
const stamp = (startedAt: string, parts = {}) => ({
  id: 'run',
  startedAt,
  state: 'complete',
  whole: null,
  request: null,
  steps: [],
  leftOut: [],
  tree: {},
  rewritten: {},
  ...parts,
});
const mutation = { kinds: ['mutation'] };

it('a step is about its tests, unless it has none', () => {
  const kinds = [['coverage', 'tests'], ['coverage'], []].map((own) => leadKind({ kinds: own }));
  expect(kinds).toEqual(['tests', 'coverage', 'tests']);
});

describe('what a later run leaves of a step', () => {
  const reports = [report('tests'), report('coverage')];
  const written = { reports };
  const [all, nothing] = ['decides tests coverage', ''];
  const again = (...parts: object[]) => ({ steps: parts.map(step) });
  const other = (parts = {}) => again({ id: 'b', ...parts });
  const whole = (folder = '', kinds = ['tests', 'coverage']) => ({ whole: { folder, kinds } });
  const narrow = { ...mutation, subset: true, reports: [report('mutation')] };
  const own = { given: true, reports: [report('tests', 'junit.xml'), report('coverage')] };

  it.each([
    ['another step', written, other(written), all],
    ['the same step', written, again(written), nothing],
    ['the same step among others', written, again({ id: 'b' }, written), nothing],
    ['a failure without reports', written, again({ outcome: 'failed' }), 'tests coverage'],
    [
      'a failure with some',
      written,
      again({ outcome: 'failed', reports: [report('tests'), report(null)] }),
      'coverage',
    ],
    ['a pass that was not asked to measure', written, again({}), 'coverage'],
    ['a pass, after an unreadable report', { reports: [report(null)] }, again({}), nothing],
    ['the same step for another kind', {}, again({ kinds: ['coverage'] }), nothing],
    ['an unfinished step', { outcome: 'failed' }, again({ outcome: 'pending' }), 'decides'],
    ['an unfinished step, after another', { outcome: 'pending' }, again({ outcome: 'pending' }), nothing],
    ['a whole run', written, whole(), nothing],
    ['a whole run, after an unreadable report', { reports: [report(null)] }, whole(), nothing],
    [
      'a whole run whose same step wrote nothing',
      written,
      { ...whole(), ...again({ outcome: 'failed' }) },
      'tests coverage',
    ],
    ['a whole run of the tests alone', written, whole('', ['tests']), 'coverage'],
    ['a whole run elsewhere', written, whole('api'), all],
    ['a cancelled whole run', written, { ...whole(), state: 'cancelled' }, all],
    ['a whole run of the same files, after a given command', own, { ...whole(), tree: { a: '1', b: '3' } }, all],
    ['a whole run of edited files', own, { ...whole(), tree: { a: '2', b: '3' } }, nothing],
    ['a whole run with an added file', own, { ...whole(), tree: { a: '1', c: '1' } }, nothing],
    ['a whole run of the same files, after ours', written, { ...whole(), tree: { a: '1' } }, nothing],
    [
      'a whole run, after a given command that wrote nothing',
      { given: true },
      { ...whole(), tree: { a: '1' } },
      nothing,
    ],
    [
      'a command that writes the same file',
      own,
      other({ reports: [report('tests', 'junit.xml'), report(null)] }),
      'coverage',
    ],
    ['a command that writes other files', own, other({ reports: [report('tests', 'b.xml'), report('coverage')] }), all],
    ['a command that writes the same file as ours', { reports: own.reports }, other(own), all],
    [
      'a given command, after tests that could not run',
      { outcome: 'not-run' },
      other({ given: true, name: 'make' }),
      nothing,
    ],
    ['a given command, after a missing tool', { outcome: 'not-started' }, other({ given: true }), nothing],
    ['a given command for another kind', { outcome: 'not-run' }, other({ given: true, ...mutation }), 'decides'],
    ['a given command elsewhere', { outcome: 'not-run' }, other({ given: true, folder: 'api' }), 'decides'],
    ['a given command, after a failure', { outcome: 'failed' }, other({ given: true }), 'decides'],
    ['a given command, after reports', { outcome: 'not-run', ...written }, other({ given: true }), all],
    ['another step, after tests that could not run', { outcome: 'not-run' }, other(), 'decides'],
    ['a given command, after a mistake in it', { given: true, outcome: 'failed' }, other({ given: true }), nothing],
    ['another given command', { given: true, outcome: 'failed' }, other({ given: true, name: 'make' }), 'decides'],
    ['the same narrow request', narrow, { request: 'one' }, nothing],
    ['the same request, after a step that was not narrow', mutation, { request: 'one' }, 'decides'],
    [
      'that request, failing in part',
      narrow,
      { request: 'one', ...again({ id: 'b' }, { id: 'c', outcome: 'failed' }) },
      'decides mutation',
    ],
    ['that request, passing', narrow, { request: 'one', ...other(narrow) }, nothing],
    ['another narrow request', narrow, { request: 'two', ...other(narrow) }, 'decides mutation'],
    ["its tool's run of everything", narrow, other({ ...mutation, folder: '' }), nothing],
    ['that run, beside a failed one', narrow, again(mutation, { ...mutation, id: 'b', outcome: 'failed' }), nothing],
    ["another tool's", narrow, other({ ...mutation, name: 'PIT' }), 'decides mutation'],
    ["its tool's, elsewhere", narrow, other({ ...mutation, folder: 'api' }), 'decides mutation'],
  ])('%s', (_, parts, later, left) => {
    const first = stamp('1', { steps: [step(parts)], request: 'one', tree: { a: '1' }, rewritten: { b: '2' } });
    // A run that changes nothing stands between them.
    const stamps = [first, stamp('3', later), stamp('2')];
    const kept = standingSteps(stamps).filter((one) => one.stamp === first);
    expect(
      kept.flatMap((one) => [...(one.decides ? ['decides'] : []), ...one.reports.map(({ kind }) => kind)]).join(' '),
    ).toBe(left);
    expect(kept.length).toBe(left === nothing ? 0 : 1);
  });

  it('runs that start together are ordered by their ids', () => {
    const [a, b] = ['a', 'b'].map((id) => stamp('1', { id, ...again({}) }));
    const deciding = (...stamps) => standingSteps(stamps).map((one) => one.stamp.id);
    expect([deciding(a, b), deciding(b, a)]).toEqual([['b'], ['b']]);
  });
});

describe('what steps mean for the gate', () => {
  const known = (parts = {}, more = {}) => ({
    stamp: stamp('2'),
    step: step(parts),
    decides: true,
    reports: [],
    exportedAs: null,
    changedFiles: [],
    paths: [],
    ...more,
  });
  const edited = { changedFiles: ['a.ts'] };
  const [failed, pending] = [{ outcome: 'failed', failure: 'It failed' }, { outcome: 'pending' }];
  const [badMutation, abandoned] = [failed, pending].map((one) => ({ ...one, ...mutation }));
  const [later, exported] = [{ stamp: stamp('3') }, { exportedAs: 'out/stamp.json' }];

  it.each([
    ['passing tests', [known()], ''],
    ['failing tests', [known(failed)], 'failures'],
    ['failing tests beside passing ones', [known(failed), known()], 'failures'],
    ['a failure that a later run has replaced', [known(failed, { decides: false })], ''],
    ['a failure above the folder', [known({ ...failed, folder: '' })], 'failures'],
    ['a failure below it', [known({ ...failed, folder: 'web/a' })], 'failures'],
    ['a failure beside it', [known({ ...failed, folder: 'api' })], ''],
    ['unfinished tests', [known(pending)], 'blockers'],
    ['unfinished tests that had run on these files', [known(pending), known()], ''],
    ['those that had run on other files', [known(pending), known({}, edited)], 'blockers'],
    ['those whose earlier run was replaced', [known(pending), known({}, { decides: false })], 'blockers'],
    ['those beside another step', [known(pending), known({ id: 'b' })], 'blockers'],
    ['coverage that failed', [known({ ...failed, kinds: ['coverage'] })], 'warnings'],
    ['a missing mutation tool', [known({ ...mutation, outcome: 'not-started' })], 'warnings'],
    ['a failed mutation run', [known(badMutation), known()], 'failures'],
    ['a narrow one', [known({ ...badMutation, subset: true })], 'failures'],
    ['one of other files', [known(badMutation, edited)], 'warnings'],
    ['one that a later one overtook', [known(mutation, later), known(badMutation)], ''],
    ['one beside one of the same time', [known(mutation), known(badMutation)], 'failures'],
    ['one before later tests', [known({}, later), known(badMutation)], 'failures'],
    [
      'one before a later one elsewhere',
      [known({ ...mutation, folder: 'web/a' }, later), known(badMutation)],
      'failures',
    ],
    ['one before a later bad one', [known(badMutation, { ...later, decides: false }), known(badMutation)], 'failures'],
    ['an abandoned mutation run', [known(abandoned)], 'blockers'],
    ['a narrow abandoned one', [known({ ...abandoned, subset: true })], ''],
    ["one beside the package's current tests", [known(abandoned), known()], ''],
    ["one beside another package's", [known(abandoned), known({ folder: 'web/a' })], 'blockers'],
    ['an exported failure with its reports', [known(failed, { ...exported, paths: ['a.xml'] })], 'failures'],
    ['one without', [known(failed, exported)], 'blockers'],
    ['exported coverage that failed', [known({ ...failed, kinds: ['coverage'] }, exported)], 'blockers'],
  ])('%s', (_, steps, expected) => {
    const news = runNews(steps, 'web');
    expect(
      Object.keys(news)
        .filter((key) => news[key].length > 0)
        .join(),
    ).toBe(expected);
  });

  it.each([
    [known(pending), 'npm test, in web: The run is still going, or was killed. Repeat `unproven run`.'],
    [
      known(abandoned, { stamp: stamp('2', { state: 'cancelled' }) }),
      'npm test, in web: The run was cancelled. Repeat `unproven run mutation`.',
    ],
    [
      known({ outcome: 'not-run', failure: 'No report', given: true }),
      'npm test, in web: No report. Put that right, and repeat `unproven run -- …`.',
    ],
    [known({ outcome: 'not-started', failure: 'No jest. Run: npm ci' }), 'npm test, in web: No jest. Run: npm ci'],
    [known(failed, exported), 'out/stamp.json: npm test, in web: It failed. Run that job again.'],
  ])('says what to do: %#', (one, blocker) => {
    expect(runNews([one], '').blockers).toEqual([blocker]);
  });

  it('a failure has its step and its reports', () => {
    expect(runNews([known(failed, { paths: ['a.xml'] })], '').failures).toMatchObject([
      { id: 'a', reports: ['a.xml'] },
    ]);
  });

  it('names the files that have changed since tests or coverage were reported', () => {
    const saw = (changedFiles, ...kinds) => known({}, { changedFiles, reports: kinds.map((kind) => report(kind)) });
    const steps = [saw(['b', 'a'], 'mutation', 'tests'), saw(['a'], 'coverage'), saw(['c'], 'mutation')];
    expect(runNews(steps, '').changedFiles).toEqual(['a', 'b']);
  });

  it('warns of the packages that the latest tests left out', () => {
    const left = (...folders: string[]) => ({
      stamp: stamp('2', {
        leftOut: folders.map((folder) => ({ folder, reason: 'no tool', isHarmless: folder === 'web/c' })),
      }),
    });
    const steps = [
      known({}, left('web', 'web/a', 'web/b', 'web/c', 'api')),
      known(mutation, left('web/d')),
      known({}, { ...left('web/e'), decides: false }),
    ];
    expect(runNews(steps, 'web').warnings).toEqual(['Not run: web/a, web/b: no tool.']);
  });
});

describe('shards', () => {
  const shard = (index: number, parts = {}, of = 2) => ({
    path: `${index}.json`,
    shard: { index, of, isOfWhole: true },
    stamp: stamp('1', { commit: 'c', ...parts }),
  });
  const unlike =
    '1.json and 2.json are shards of different runs. All need the same commit, the same base and the same number of shards.';

  it.each([
    [[], []],
    [[shard(2), shard(1)], []],
    [[shard(1)], ['No export has come from shard 2/2.']],
    [[shard(1), shard(2), shard(2)], ['Shard 2/2 has come more than once: 2.json, 2.json.']],
    [[shard(1), shard(2, { state: 'running' })], ['2.json: shard 2/2 did not end. Run that job again.']],
    [[shard(1), shard(2, { commit: 'd' })], [unlike]],
    [[shard(1), shard(2, { base: 'b' })], [unlike]],
    [[shard(1), shard(2, {}, 3)], [unlike]],
  ])('add up to one run, or say why not: %#', (exports, faults) => {
    expect(shardFaults(exports)).toEqual(faults);
  });
});
