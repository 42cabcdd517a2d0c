import { describe, expect, test } from 'vitest';
import { listFiles } from '../../../server/src/reviews/reviewed-lists';
import { memoryFiles } from '../../support/memory-files';
import { allowList, constructIn, entry, listsIn, markerOf, reason, skipOf } from './project';

const lineFor = (list, skip, context = {}) => listsIn({ [allowList]: list }, context).judgeSkip(skip)?.line ?? null;

describe('[[skip]]', () => {
  test('gives the review of the first entry that matches', () => {
    const list = ['component = "pg"', 'component = "redis*"', 'component = "*"']
      .map((line) => entry('skip', line))
      .join('\n');
    expect(listsIn({ [`tests/${allowList}`]: list }).judgeSkip(markerOf('redis-6', 'TestCache'))).toEqual({
      source: 'allow-list',
      reason,
      owner: 'core',
      runsForReal: 'nightly',
      file: 'tests/skip-allowlist.toml',
      line: 7,
    });
  });

  test('the first entry wins whether it spells the name or not', () => {
    const [exact, wild, other] = [
      ['pg', 'T'],
      ['pg', 'T*'],
      ['redis', 'T'],
    ].map(([component, name]) => entry('skip', `component = "${component}"`, `test = "${name}"`));
    const lists = [
      [exact, wild],
      [wild, exact],
      [other, exact, exact],
      [exact, other],
    ];
    expect(lists.map((list) => lineFor(list.join(''), markerOf('pg', 'T')))).toEqual([1, 1, 7, 1]);
  });

  test('matches a marker by its component and by the name as the marker spells it', () => {
    const list = entry('skip', 'component = "redis"', 'test = "TestCache/*"');
    expect(lineFor(list, markerOf('redis', 'TestCache/a/b'))).toBe(1);
    expect(lineFor(list, markerOf('Redis', 'TestCache/a'))).toBeNull();
    expect(lineFor(list, markerOf('redis', 'TestCache'))).toBeNull();
    expect(lineFor(entry('skip', 'component = "*"', 'test = "store_test.go::*"'), markerOf('redis', 'T'))).toBeNull();
  });

  test('covers a skip without a marker only by the component n/a', () => {
    const skip = skipOf('a.test.ts::adds');
    expect(lineFor(entry('skip', 'component = "*"'), skip)).toBeNull();
    expect(lineFor(entry('skip', 'component = "n/a*"'), skip)).toBeNull();
    expect(lineFor(entry('skip', 'component = "n/a"'), skip)).toBe(1);
    expect(lineFor(entry('skip', 'component = "n/a"', 'test = "b.test.ts::*"'), skip)).toBeNull();
    expect(lineFor(entry('skip', 'component = "n/a"'), markerOf('redis', 'T'))).toBeNull();
  });

  test('tests jobs only when a job is named', () => {
    const list = entry('skip', 'component = "pg"', 'jobs = ["lint", "ci/unit-*"]');
    const skip = markerOf('pg', 'T');
    expect([null, 'ci/unit-go', 'ci/e2e'].map((job) => lineFor(list, skip, { job }))).toEqual([1, 1, null]);
    expect(lineFor(entry('skip', 'component = "pg"'), skip, { job: 'ci/e2e' })).toBe(1);
  });

  test('leaves the skips of a required component open', () => {
    const list = entry('skip', 'component = "*"') + entry('skip', 'component = "n/a"');
    const context = { required: ['pg', 'oci:*'] };
    const skips = [markerOf('pg', 'T'), markerOf('oci:docker', 'T'), markerOf('pgx', 'T'), skipOf('pg')];
    expect(skips.map((skip) => lineFor(list, skip, context))).toEqual([null, null, 1, 6]);
  });

  test.each(['"2027-01-10"', '2027-01-10'])('applies up to and including the day of expires = %s', (date) => {
    const list = entry('skip', 'component = "pg"', `expires = ${date}`);
    const days = ['2027-01-09', '2027-01-10', '2027-01-11'];
    expect(days.map((today) => lineFor(list, markerOf('pg', 'T'), { today }))).toEqual([1, 1, null]);
  });
});

describe('[[native]]', () => {
  const native = (path, pattern) => entry('native', `path = "${path}"`, `pattern = "${pattern}"`);
  const from = (...constructs) => skipOf('t', { constructs });

  test('covers constructs by path and kind', () => {
    const skip = from(constructIn('crates/a/tests/timing.rs', 'ignore'));
    expect(lineFor(native('crates/*/timing.rs', 'ignore'), skip)).toBe(1);
    expect(lineFor(native('*', '*'), { ...skip, reported: false })).toBe(1);
    expect(lineFor(native('*', 'print-skip'), skip)).toBeNull();
    expect(lineFor(native('timing.rs', 'ignore'), skip)).toBeNull();
    expect(lineFor(native('*', '*'), from())).toBeNull();
  });

  test('needs an excuse for every construct that may have caused the skip', () => {
    const skip = from(constructIn('a.test.ts', 'skip'), constructIn('a.test.ts', 'only'));
    expect(lineFor(native('*', 'skip'), skip)).toBeNull();
    expect(lineFor(native('*', 'only'), skip)).toBeNull();
    expect(lineFor(native('*', 'only') + native('*', 'skip'), skip)).toBe(7);
  });

  test.each(['t.Skip', 'testing.Short'])('covers a t.Skip behind testing.Short() as %s', (pattern) => {
    expect(
      lineFor(native('*', pattern), from(constructIn('a_test.go', 't.Skip', { alsoMatches: 'testing.Short' }))),
    ).toBe(1);
  });
});

describe('the files', () => {
  test('are looked for in tests, test and the root', () => {
    expect(listFiles([])).toEqual(
      ['skip-allowlist.toml', 'equivalent-mutants.toml', 'faults.toml'].flatMap((name) => [
        `tests/${name}`,
        `test/${name}`,
        name,
      ]),
    );
  });

  test('all count when there are several', () => {
    const lists = listsIn({
      [allowList]: entry('skip', 'component = "*"'),
      [`test/${allowList}`]: entry('skip', 'component = "pg"'),
    });
    expect(['pg', 'redis'].map((name) => lists.judgeSkip(markerOf(name, 'T'))?.file)).toEqual([
      `test/${allowList}`,
      allowList,
    ]);
  });

  test('may use all of TOML', () => {
    const list = `[[ "skip" ]] # quoted\n'component' = 'p\\g'\ntest = "\\u00e9*"\nreason = """\nTwo lines\nof reasons."""\nowner = '''me'''\nruns_for_real = "ci"`;
    expect(listsIn({ [allowList]: list }).judgeSkip(markerOf('p\\g', 'été'))?.reason).toBe('Two lines\nof reasons.');
    const inline = `skip = [\n  { component = "pg", reason = "${reason}", owner = "a", runs_for_real = "b" },\n]`;
    expect(lineFor(inline, markerOf('pg', 'T'))).toBe(2);
  });

  test('tell whether the project has an allow-list', () => {
    const projects = [{}, { 'equivalent-mutants.toml': '' }, { [allowList]: '' }, { [allowList]: '[' }];
    expect(projects.map((files) => listsIn(files).hasAllowListFor('a.test.ts'))).toEqual([false, false, true, true]);
  });

  test('are reported at the line where they do not parse, and then excuse nothing', () => {
    const lists = listsIn({ [allowList]: `${entry('skip', 'component = "pg"')}  owner = oops\n` });
    expect(lists.problems).toEqual([
      {
        file: allowList,
        span: { start: { line: 6, column: 3 }, end: { line: 6, column: 15 } },
        message: expect.stringMatching(/^Not valid TOML: \w/),
      },
    ]);
    expect(lists.judgeSkip(markerOf('pg', 'T'))).toBeNull();
  });

  test('are reported when they are nested too deeply to parse', () => {
    const { problems } = listsIn({ [allowList]: `a = ${'['.repeat(50_000)}${']'.repeat(50_000)}` });
    expect(problems).toMatchObject([{ message: 'Not valid TOML: it is nested too deeply.' }]);
  });

  test('are reported when they cannot be read, and not replaced', () => {
    const lists = listsIn({}, { files: { ...memoryFiles({ [allowList]: '' }), text: () => null } });
    expect(lists.problems).toEqual([
      { file: allowList, span: null, message: 'It cannot be read. Check its permissions.' },
    ]);
    expect(lists.planAllow([skipOf('t')], { scope: 'test', reason, owner: 'a', runsForReal: 'b' })).toMatchObject({
      refused: 'skip-allowlist.toml is left as it is. It cannot be read. Check its permissions.',
    });
  });
});

describe('suggestions', () => {
  const owned = (table, owner, ...lines) =>
    entry(table, ...lines, `owner = "${owner}"`, `runs_for_real = "job of ${owner}"`);
  const list = [
    owned('skip', 'old-db', 'component = "pg"', 'test = "A"'),
    owned('skip', 'db', 'component = "pg*"', 'test = "B"'),
    owned('skip', 'web', 'component = "n/a"', 'test = "web/a.test.ts::x"'),
    owned('native', 'rust', 'path = "crates/*.rs"', 'pattern = "ignore"'),
    owned('skip', 'last', 'component = "redis"', 'test = "other/b.test.ts::x"'),
  ].join('');

  test('come from the latest entry for the same component or file', () => {
    const lists = listsIn({ [allowList]: list, CODEOWNERS: '* @all' });
    expect(lists.suggest(markerOf('pg', 'C'), 'web/a.test.ts')).toEqual({ owner: 'db', runsForReal: 'job of db' });
    expect(lists.suggest(skipOf('t'), 'web/a.test.ts')).toEqual({ owner: 'web', runsForReal: 'job of web' });
    expect(lists.suggest(markerOf('s3', 'C'), 'crates/a/b.rs').owner).toBe('rust');
    expect(lists.suggest(skipOf('t'), 'web/b.test.ts')).toEqual({ owner: '@all', runsForReal: null });
  });

  test('fall back to an entry in the same folder, then to the latest entry', () => {
    const lists = listsIn({ [allowList]: list });
    expect(lists.suggest(skipOf('t'), 'web/b.test.ts')).toEqual({ owner: 'web', runsForReal: null });
    expect(lists.suggest(skipOf('t'), 'other/b.test.ts')).toEqual({ owner: 'last', runsForReal: null });
    expect(lists.suggest(skipOf('t'), null)).toEqual({ owner: 'last', runsForReal: null });
    for (const file of ['a.ts', null])
      expect(listsIn({}).suggest(skipOf('t'), file)).toEqual({ owner: null, runsForReal: null });
  });

  test.each([
    ['a.txt', '@all'],
    ['deep/a.go', '@go @backup'],
    ['docs/a.md', '@docs'],
    ['docs/sub/a.md', '@all'],
    ['x/apps/y/a.ts', '@apps'],
    ['x/apps', '@all'],
    ['build/logs/a.ts', '@logs'],
    ['x/build/logs/a.ts', '@all'],
    ['my tests/a.ts', '@spaced'],
    ['pages/[id]/a.ts', '@routes'],
    ['pages/i/a.ts', '@all'],
    ['vendor/a.go', null],
  ])('read the owner of %s from the last matching line of CODEOWNERS', (file, owner) => {
    const codeOwners = [
      '* @all',
      '# *.txt @comment',
      '',
      '*.go  @go @backup # why',
      'docs/* @docs',
      'apps/ @apps',
      '/build/logs @logs',
      'my\\ tests/ @spaced',
      '/pages/[id]/ @routes',
      '/vendor/',
      '',
    ];
    const lists = listsIn({ '.github/CODEOWNERS': codeOwners.join('\r\n'), CODEOWNERS: '* @ignored' });
    expect(lists.suggest(skipOf('t'), file).owner).toBe(owner);
  });

  test.each(['docs/CODEOWNERS', '.gitlab/CODEOWNERS'])('also come from %s', (file) => {
    expect(listsIn({ [file]: '* @team' }).suggest(skipOf('t'), 'a.ts').owner).toBe('@team');
  });
});
