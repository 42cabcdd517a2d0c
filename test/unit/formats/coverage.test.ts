import { describe, expect, test } from 'vitest';
import { factsOf, fixtureFacts, lines, missedLines, partialLines, projectFiles, summaryOf, verdictOf } from './reading';

const marks = (facts) =>
  Object.fromEntries(
    facts.files.map((file) => [
      file.path.replace(/^\/builds\/acme\/[^/]*\//, ''),
      { lines: [...file.lines], missed: missedLines(file), partial: partialLines(file) },
    ]),
  );

test.each([
  ['js-router', 'coverage/lcov.info', 'coverage/coverage-final.json'],
  ['js-router', 'coverage/lcov.info', 'coverage/cobertura-coverage.xml'],
  ['js-router', 'coverage/lcov.info', 'coverage/clover.xml'],
  ['js-router', 'reference/c8/lcov.info', 'reference/c8/coverage-final.json'],
  ['py-meter', 'coverage.lcov', 'coverage.json'],
  ['py-meter', 'coverage.lcov', 'coverage.xml'],
  ['rust-vault', 'lcov.info', 'coverage.json'],
  ['rust-vault', 'lcov.info', 'reference/cobertura.xml'],
  ['rust-tariff', 'lcov.info', 'coverage.json'],
])('in %s, %s and %s mark the same lines', async (project, first, second) => {
  expect(marks(await fixtureFacts(project, second))).toEqual(marks(await fixtureFacts(project, first)));
});

describe('Go profiles', () => {
  const profile = (blocks: string) => factsOf('coverage.out', lines(`mode: count|${blocks}`));

  test("count each package's statements as go test does", async () => {
    const facts = await fixtureFacts('go-queue', 'coverage.out');
    const totals = Object.fromEntries(
      facts.files.map(({ path, totals }) => [path, `${totals.covered}/${totals.total}`]),
    );
    expect(facts.pathStyle).toBe('go-import');
    expect(totals).toMatchObject({
      'example.com/go-queue/disk/store.go': '8/14',
      'example.com/go-queue/memory/store.go': '9/15',
    });
  });

  test('count a function literal outside any function', async () => {
    expect(summaryOf(await fixtureFacts('go-edge', 'coverage.out'))).toBe('1/2 statements');
  });

  test('merge a block that several test binaries or joined profiles repeat', async () => {
    const { files } = await profile('m/a.go:3.2,4.9 2 0|m/a.go:3.2,4.9 2 5|mode: count|m/a.go:3.2,4.9 2 1');
    expect([...files[0].blocks]).toEqual([3, 2, 4, 9, 2, 6]);
  });

  test('make a line with a hit and a missed block a partial branch', async () => {
    const [file] = (await profile('m/a.go:3.20,4.12 1 1|m/a.go:4.12,6.3 1 0|m/a.go:7.2,7.10 1 1')).files;
    expect([missedLines(file), partialLines(file)]).toEqual([[5, 6], [4]]);
  });

  test('mark neither an empty block nor the line at whose first column a block ends', async () => {
    const [file] = (await profile('C:/m/a.go:1.14,1.15 0 0|C:/m/a.go:3.2,5.1 1 0')).files;
    expect([file.path, missedLines(file)]).toEqual(['C:/m/a.go', [3, 4]]);
  });

  test.each([
    [
      'mode: set\nm/a.go:1.1,2.2 1 1\nm/a.go:3.1,4',
      'partial: line 3: "m/a.go:3.1,4" is not a block, so the report was cut short',
    ],
    ['mode: set\nm/a.go:1.1,2.2 1 1\nm/a.go:3.1,m/a.go:5.1,6.2 1 1\n', 'partial: line 3: '],
    ['mode: set\nm/a.go:1.1,2.2 1 1', 'ok'],
    ['mode: set\n', 'unreadable: it names no source file'],
    ['mode: set\nm/a.go:1.1,9999999.2 1 1\n', 'unreadable: its blocks span more lines than the limit'],
  ])('judge %j', async (text, verdict) => {
    expect(await verdictOf('coverage.out', text)).toContain(verdict);
  });
});

describe('Cobertura', () => {
  const report = (classes: string, sources = '', root = '') =>
    `<coverage line-rate="0.5" ${root}>${sources}<packages><package><classes>${classes}</classes></package></packages></coverage>`;
  const oneClass = (body: string) => `<class filename="a.cs">${body}</class>`;

  test('gives every source root, or none', async () => {
    const classes = oneClass('<lines><line number="1" hits="0"/></lines>');
    const sources = '<sources><source>/a</source><source>\n /b </source><source/></sources>';
    expect((await factsOf('coverage.xml', report(classes, sources))).roots).toEqual(['/a', '/b']);
    expect((await factsOf('coverage.xml', report(classes))).roots).toEqual([]);
  });

  test("reads Coverlet's branches, a branch without a count and a method without lines", async () => {
    const classes =
      oneClass(`<methods><method><lines/></method><method><lines><line number="9" hits="0"/></lines></method></methods>
      <lines><line number="1" hits="2" branch="True" condition-coverage="50% (1/2)"/><line number="2" hits="1e3" branch="true"/></lines>`);
    expect(marks(await factsOf('coverage.xml', report(classes)))).toEqual({
      'a.cs': { lines: [1, 2], missed: [], partial: [1] },
    });
  });

  test('merges classes that share a file', async () => {
    const classes = [0, 1].map((hits) =>
      oneClass(`<lines><line number="1" hits="${hits}"/><line number="${2 + hits}" hits="0"/></lines>`),
    );
    expect(summaryOf(await factsOf('coverage.xml', report(classes.join(''))))).toBe('1/3 lines');
  });

  test('is partial when its header counts misses that it does not list', async () => {
    const text = report(
      oneClass('<lines><line number="1" hits="1"/>line number="2" hits="0"/></lines>'),
      '',
      'lines-valid="2" lines-covered="1"',
    );
    expect(await verdictOf('coverage.xml', text)).toBe(
      'partial: the totals of the report count 1 missed line, but its records list 0',
    );
  });

  test('names the place of a count that is no number', async () => {
    const text = report(oneClass('<lines>\n<line number="1" hits="many"/></lines>'));
    expect(await verdictOf('coverage.xml', text)).toBe(
      'unreadable: line 2, column 30: the attribute `hits` is "many", not a whole number',
    );
  });
});

test("Clover from OpenClover counts a condition's two outcomes, and a method is no line", async () => {
  const text = `<coverage clover="4.5"><project><file name="A.java" path="/src/A.java"><line num="1" type="method" count="0"/>
    <line num="2" type="cond" truecount="3" falsecount="0"/><line num="3" type="cond" truecount="1" falsecount="2"/></file></project></coverage>`;
  expect(marks(await factsOf('clover.xml', text))).toEqual({
    '/src/A.java': { lines: [2, 3], missed: [], partial: [2] },
  });
});

test('JaCoCo gives paths by package, and its missed branches', async () => {
  const facts = await fixtureFacts('java-tolls', 'target/site/jacoco/jacoco.xml');
  expect(facts.pathStyle).toBe('package');
  expect(marks(facts)['com/example/tolls/Toll.java']).toMatchObject({ missed: [3, 8, 12], partial: [5] });
});

describe('llvm-cov JSON', () => {
  test('has totals but no lines when it is a summary', async () => {
    const facts = await fixtureFacts('rust-vault', 'reference/coverage-summary-only.json');
    expect(facts.files.map((file) => file.lines.length)).toEqual([0, 0, 0]);
  });

  test('gives branches, and leaves out code that the compiler skipped', async () => {
    const segments = [
      [1, 1, 3, true, true, false],
      [3, 1, 0, false, true, false],
      [5, 7, 3, true, false, false],
      [6, 2, 0, false, false, false],
    ];
    const file = {
      filename: 'a.c',
      segments,
      branches: [[2, 7, 2, 12, 3, 0, 0, 0, 4]],
      summary: { lines: { count: 3, covered: 3 } },
    };
    const facts = await factsOf('coverage.json', JSON.stringify({ data: [{ files: [file] }] }));
    expect(marks(facts)).toEqual({ 'a.c': { lines: [1, 2, 6], missed: [], partial: [2] } });
  });
});

test('a key that every object inherits is missing like any other', async () => {
  const text = '{"a.js":{"statementMap":{"toString":{"start":{"line":1}}},"s":{}}}';
  expect(await verdictOf('coverage-final.json', text)).toBe('unreadable: a count of a.js is missing');
});

test.each([
  [
    'py-meter',
    'coverage.json',
    '"missing_lines": [9, 14, 15, 16]',
    '"missing_lines": [9]',
    'partial: the totals of src/meter/billing/core.py count 4 missed lines',
  ],
  [
    'py-meter',
    'coverage.json',
    '"missing_lines": [9, 14, 15, 16]',
    '"missing_lines": 4',
    'unreadable: `missing_lines` of src/meter/billing/core.py is 4, not a list',
  ],
  [
    'js-router',
    'coverage/coverage-final.json',
    '"s":{"0":1,',
    '"s":{',
    'unreadable: a count of /builds/acme/js-router/src/index.js is missing',
  ],
  [
    'js-router',
    'coverage/clover.xml',
    '<line num="27" count="0" type="stmt"/>',
    '',
    'partial: the totals of /builds/acme/js-router/src/index.js count 2',
  ],
  [
    'java-tolls',
    'target/site/jacoco/jacoco.xml',
    '<line nr="8" mi="2" ci="0" mb="0" cb="0"/>',
    '',
    'partial: the totals of the report count 3 missed lines',
  ],
  [
    'rust-vault',
    'coverage.json',
    '[9,5,1,true,true,false]',
    '[9,5]',
    'unreadable: a segment of /builds/acme/rust-vault/crates/store/src/lib.rs is a list, not a segment',
  ],
])('%s/%s does not pass with %s turned into %j', async (project, path, before, after, verdict) => {
  expect(await verdictOf(path, projectFiles(project)[path].replace(before, after))).toContain(verdict);
});
