import { describe, expect, test } from 'vitest';
import { factsOf, fixtureFacts, lines, projectFiles, skipsOf, summaryOf, verdictOf } from './reading';

const marker = 'AG-SKIP component=db test=stores reason=no server';

describe('go test -json', () => {
  const events = (...list: string[]) =>
    list
      .map((event) => {
        const [Action, Test, Output] = event.split('|');
        return `${JSON.stringify({ Action, Package: 'p', Test: Test || undefined, Output })}\n`;
      })
      .join('');

  test('a skip has its package, every logged line and the last as its reason', async () => {
    const skips = skipsOf(await fixtureFacts('go-queue', 'go-test.json'));
    const inMemory = (name: string) =>
      skips.find((skip) => skip.name === name && skip.group === 'example.com/go-queue/memory');
    expect(inMemory('TestDrain')).toMatchObject({
      reason: 'drain order is not settled',
      logged: [{ line: 19 }, { path: 'store_test.go', line: 20 }],
    });
    expect(inMemory('TestLimits/same_name#01').reason).toBe('first line\nsecond line');
    expect(inMemory('TestSilent')).toMatchObject({ reason: null, logged: [] });
    expect(inMemory('TestNoReason')).toMatchObject({ reason: null, logged: [{ line: 50 }] });
  });

  test('a long line is joined, and a failed build is bad news', async () => {
    const facts = await fixtureFacts('go-edge', 'go-test.json');
    expect(skipsOf(facts)[0].reason).toMatch(/^x{3000}$/);
    expect([facts.partial, facts.failures]).toEqual([null, ['The build failed for x/bad.']]);
  });

  test('a test that logs a marker and passes is a skip', async () => {
    const facts = await factsOf(
      'go-test.json',
      events('run|TestA', `output|TestA|    a_test.go:3: ${marker}\n`, 'pass|TestA', 'pass'),
    );
    expect(facts.tests).toMatchObject([
      { name: 'TestA', outcome: 'skipped', marker: { component: 'db', test: 'stores' } },
    ]);
  });

  test.each([
    [`go: downloading example.com/a v1.0.0\n${events('start', 'run|TestA', 'pass|TestA', 'pass')}`, 'ok'],
    [events('start', 'skip'), 'failed: No test ran'],
    [events('start', 'run|TestA', 'output|TestA|=== RUN   TestA\n', 'fail'), 'failed: 1 test failed: TestA.'],
    [events('start', 'run|TestA', 'pass|TestA', 'fail'), 'failed: p failed outside any test.'],
    [events('start', 'run|TestA', 'pass|TestA'), 'partial: the events for p have no end'],
    [
      events('start', 'pass|TestA', 'output|TestB|=== RUN   TestB\n', 'pass'),
      'partial: TestB in p starts but never ends',
    ],
    [`${events('pass|TestA')}ction":"skip","Test":"TestB"}\n${events('pass')}`, 'partial: line 2: '],
  ])('report %# is judged', async (text, verdict) => {
    expect(await verdictOf('go-test.json', text)).toContain(verdict);
  });
});

describe('cargo test', () => {
  const result = (passed: number, failed = 0, ignored = 0) =>
    `test result: ok. ${passed} passed; ${failed} failed; ${ignored} ignored; 0 measured`;
  const log = (text: string) => factsOf('cargo-test.log', lines(text));

  test('a skip has its crate and its reason, and a doctest its place', async () => {
    expect(skipsOf(await fixtureFacts('rust-vault', 'cargo-test.log'))).toMatchObject([
      { name: 'pin::tests::from_keypad', reason: 'needs a keypad, and a person' },
      { name: 'tests::slow', reason: null, group: expect.stringContaining('/vault_core-') },
      { name: 'tests::slow', reason: 'measurement', group: expect.stringContaining('/vault_store-') },
      { name: 'on_postgres', group: expect.stringMatching(/^Running tests\/backend\.rs/) },
      { name: 'on_registry' },
      { group: 'Doc-tests vault_core', path: 'crates/vault-core/src/lib.rs', line: 7 },
    ]);
  });

  test('a marker in shown output makes a skip of the pass', async () => {
    const { tests } = await fixtureFacts('rust-tariff', 'cargo-test.log');
    expect(
      tests
        .filter(({ name }) => /opens|free$/.test(name))
        .map(({ name, outcome }) => `${name} ${outcome}`)
        .sort(),
    ).toEqual(['inner_zone_is_free passed', 'opens_the_gate skipped', 'tests::ticket_is_not_free passed']);
  });

  test.each([
    ['on one thread', `running 1 test|test stores ... ${marker}|ok|${result(1)}`],
    ['on many threads', `running 1 test|${marker}|test stores ... ok|${result(1)}`],
    [
      'in colour, on GitHub',
      `running 1 test|${marker}|test stores ... \x1b[32mok\x1b(B\x1b[m|${result(1)}`.replace(
        /^|\|/g,
        '$&2026-01-02T03:04:05.6789012Z ',
      ),
    ],
  ])('so does a marker with --nocapture %s', async (_, text) => {
    expect((await log(text)).tests).toMatchObject([{ name: 'stores', outcome: 'skipped', reason: 'no server' }]);
  });

  test('-q names no test, which will do only when none is ignored', async () => {
    expect(summaryOf(await log(`running 2 tests|..|${result(2)}`))).toBe('2 passed');
    expect(await verdictOf('cargo-test.log', projectFiles('rust-vault')['reference/cargo-test-quiet.txt'])).toMatch(
      /^partial: line 4: .*without `-q`/,
    );
  });

  test.each([
    [
      `running 1 test|test a ... FAILED|failures:|---- a stdout ----|test b ... ignored|running 9 tests|${result(0, 1)}`,
      'failed: 1 test failed: a.',
    ],
    [
      'error[E0425]: cannot find value|error: could not compile `a` (lib test)',
      'failed: The build failed: could not compile `a` (lib test).',
    ],
    [`running 0 tests|${result(0)}`, 'failed: No test ran'],
    [
      `running 2 tests|test a ... ok|running 0 tests|${result(0)}`,
      'partial: line 3: `running 2 tests` has no `test result`',
    ],
    [`running 3 tests|test a ... ok|${result(1)}`, 'partial: line 3: 3 tests started, but the result counts 1'],
    [
      `running 1 test|test a ... ok|${result(1)}|   Doc-tests a`,
      'partial: the last line announces tests that never start',
    ],
    ['   Compiling a v0.1.0', 'unreadable: no line says `running N tests`'],
  ])('log %# is judged', async (text, verdict) => {
    expect(await verdictOf('cargo-test.log', lines(text))).toContain(verdict);
  });
});

describe('jest, vitest and Playwright JSON', () => {
  test.each([
    [
      'js-router',
      'jest-results.json',
      {
        titles: ['Router', 'nested mounts', 'strips the prefix'],
        line: 15,
        path: '/builds/acme/js-router/__tests__/router.test.js',
      },
    ],
    ['js-router', 'jest-results.json', { name: 'Router > supports wildcards' }],
    ['js-parcel', 'reports/vitest.json', { titles: ['postage', 'of a parcel'], line: 10 }],
    [
      'playwright',
      'results.json',
      {
        titles: ['login', 'with sso'],
        path: '/opt/ci/pw/e2e/login.spec.js',
        line: 3,
        reason: 'no identity provider',
        logged: [{ path: '/opt/ci/pw/e2e/login.spec.js', line: 4, message: 'no identity provider' }],
      },
    ],
  ])('%s/%s has skip %#', async (project, path, expected) => {
    expect(skipsOf(await fixtureFacts(project, path))).toContainEqual(expect.objectContaining(expected));
  });

  test.each([
    [
      'js-router',
      'jest-results.json',
      '"status":"passed","title"',
      '"status":"failed","title"',
      'failed: 1 test failed: Router > passes parameters.',
    ],
    [
      'js-router',
      'jest-results.json',
      '"success":true',
      '"success":false',
      'failed: The runner says that the run failed',
    ],
    [
      'js-router',
      'jest-results.json',
      '"wasInterrupted":false',
      '"wasInterrupted":true',
      'partial: the run was interrupted',
    ],
    [
      'js-router',
      'jest-results.json',
      '"numTotalTests":12',
      '"numTotalTests":13',
      'partial: `numTotalTests` counts 13 tests, but it lists 12',
    ],
    [
      'js-parcel',
      'reports/vitest.json',
      '"status":"passed","message":""',
      '"status":"failed","message":"no module"',
      'failed outside its tests: no module',
    ],
    [
      'playwright',
      'results.json',
      '"status": "skipped"',
      '"status": "interrupted"',
      'partial: the run was interrupted',
    ],
    [
      'playwright',
      'results.json',
      '"errors": [],\n  "stats"',
      '"errors": [{"message": "no server"}],\n  "stats"',
      'failed: The run failed: no server',
    ],
  ])('%s/%s does not pass with %s turned into %s', async (project, path, before, after, verdict) => {
    expect(await verdictOf(path, projectFiles(project)[path].replace(before, after))).toContain(verdict);
  });
});

describe('skip markers', () => {
  const record = '{"marker":"AG-SKIP","component":"n/a:clock","test":"a > b","reason":"no clock","lang":"typescript"}';

  test('the same marker twice in skips.jsonl is one skip', async () => {
    expect((await factsOf('skips.jsonl', `${record}\n\n${record}`)).tests).toMatchObject([
      {
        outcome: 'skipped',
        name: 'a > b',
        reason: 'no clock',
        language: 'typescript',
        marker: { component: 'n/a:clock', test: 'a > b' },
      },
    ]);
  });

  test.each([
    ['', 'ok'],
    ['\ufeff\r\n', 'ok'],
    [`${record}\n{"marker":"AG-SKIP"}\n`, 'partial: line 2: '],
    ['not json\n', 'unreadable: line 1: '],
  ])('skips.jsonl with %j', async (text, verdict) => {
    expect(await verdictOf('skips.jsonl', text)).toContain(verdict);
  });

  test('a log gives its markers, with any prefix and however far in, but not a format string', async () => {
    const text = `${'noise\n'.repeat(20_000)}12:00 \x1b[33mACME-SKIP component=oci:docker test=pulls an image\x1b[0m
      eprintln!("AG-SKIP component={component} test={test} reason={reason}");`;
    expect((await factsOf('reports/e2e.log', text)).tests).toMatchObject([
      { marker: { component: 'oci:docker', test: 'pulls an image' }, reason: null },
    ]);
  });
});
