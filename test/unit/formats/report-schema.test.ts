import { describe, expect, test } from 'vitest';
import { withoutComments } from '../../../server/src/formats/mutation/script-comments';
import { readReport } from '../../../server/src/formats/read-report';
import { memorySource } from '../../support/memory-source';
import { changesIn, factsOf, fixtureFacts, projectFiles, sourceText, verdictOf } from './reading';

const location = (line: number, column: number, endColumn: number) => ({
  start: { line, column },
  end: { line, column: endColumn },
});
const mutant = (more = {}) => ({
  id: '1',
  mutatorName: 'BooleanLiteral',
  replacement: 'false',
  status: 'Survived',
  location: location(1, 10, 14),
  ...more,
});
const report = (mutants: unknown[], more = {}, path = 'a.ts', source: string | undefined = 'ok(true, true)') =>
  JSON.stringify({ schemaVersion: '1', files: { [path]: { language: 'x', source, mutants } }, ...more });
const withoutFunctions = (facts) => JSON.parse(JSON.stringify(facts));

test('the JSON, HTML and incremental files of one run say the same', async () => {
  const paths = [
    'reports/mutation/mutation.json',
    'reports/mutation/mutation.html',
    'reports/stryker-incremental.json',
  ];
  const [json, ...others] = await Promise.all(paths.map((path) => fixtureFacts('shop', path).then(withoutFunctions)));
  expect(others).toEqual([json, json]);
  expect(json).toMatchObject({ tool: 'stryker', roots: ['/builds/acme/shop'], subset: false, breakScore: null });
});

test('a site is the exact span, not the first equal text', async () => {
  const [file] = (await factsOf('mutation.json', report([mutant()]))).files;
  expect(file.locate(sourceText(file.source))).toEqual([{ range: { start: 9, end: 13 }, replacement: 'false' }]);
});

describe("Stryker's own report", () => {
  const fileOf = async (path: string) =>
    (await fixtureFacts('js-parcel', 'reports/mutation/mutation.json')).files.find((file) => file.path === path);

  test('counts a byte order mark as a column and U+2028 as a line break, which we undo', async () => {
    const file = await fileOf('src/size.js');
    const expected = expect.arrayContaining(['1: grams > 2000 → grams >= 2000', '2: cm >= 60 → cm > 60']);
    expect(file.source.startsWith('export')).toBe(true);
    expect(changesIn(file, file.source)).toEqual(expected);
    expect(changesIn(file, file.source.replaceAll('\r\n', '\n'))).toEqual(expected);
  });

  test('gives replacements without their comments, and counts an emoji as two columns', async () => {
    const file = await fileOf('src/postage.js');
    expect(changesIn(file, file.source)).toEqual(
      expect.arrayContaining(['4: grams > 500 → grams >= 500', `8: '🥚 œufs' → ""`]),
    );
  });

  test("gives an ignored mutant's reason, the covering tests and the threshold", async () => {
    const facts = await fixtureFacts('js-parcel', 'reports/mutation/mutation.json');
    const { mutants } = facts.files.find((file) => file.path === 'src/postage.js');
    expect(mutants.find(({ status }) => status === 'ignored').description).toBe('nobody reads the wording');
    expect(
      mutants.find(({ status }) => status === 'survived').coveredBy.map((index) => facts.tests[index]),
    ).toMatchObject([{ name: 'postage of a letter', path: 'test/postage.test.js' }]);
    expect(facts.breakScore).toBe(40);
  });
});

test.each([
  ['/* Stryker disable next-line all: why */a >= b', 'a >= b'],
  ['// why\na && /* more */b', 'a && b'],
  ['f(/* x */a /* y */)', 'f(a)'],
  ['"http://a" + \'/* no */\' /* yes */', '"http://a" + \'/* no */\''],
  ['`a /* no */ ${b /* yes */ + `// no`} // no`', '`a /* no */ ${b + `// no`} // no`'],
  ['/[/*]\\/*/.test(a) /* yes */', '/[/*]\\/*/.test(a)'],
  ['a / b /* yes */ / c', 'a / b / c'],
  ['<any>a /* yes */ || b', '<any>a || b'],
  ['a || <b>http://c</b>', 'a || <b>http://c</b>'],
])('comments leave %j', (code, expected) => {
  expect(withoutComments(code)).toBe(expected);
});

describe('other producers', () => {
  test.each([
    [{}, 'a.tsx', 'stryker'],
    [{}, '/src/a.cpp', 'unknown'],
    [{ framework: { name: 'Stryker.NET' } }, 'C:\\src\\A.cs', 'Stryker.NET'],
  ])('%j with %s is %s', async (more, path, tool) => {
    expect(await factsOf('mutation.json', report([mutant()], more, path))).toMatchObject({
      tool,
      roots: [],
      files: [{ path }],
    });
  });

  test('without a source, a mutant is found only where the text has room for it', async () => {
    const [file] = (await factsOf('mutation.json', report([mutant()], {}, 'a.cpp', ''))).files;
    expect(file.source).toBeNull();
    expect([changesIn(file, 'ok(true, true)'), changesIn(file, 'ok()\nlater(true)')]).toEqual([
      ['1: true → false'],
      [null],
    ]);
  });

  test('without a replacement, the site is the line', async () => {
    const [file] = (await factsOf('mutation.json', report([mutant({ replacement: undefined })]))).files;
    expect(changesIn(file, file.source)).toEqual(['1: ok(true, true) → null']);
  });
});

test('a run over a range of lines is a subset', async () => {
  expect((await factsOf('mutation.json', report([mutant()], { config: { mutate: ['a.ts:1:0-1:20'] } }))).subset).toBe(
    true,
  );
});

test.each([
  [
    report([mutant(), mutant({ status: 'Pending' })]),
    'partial: 1 of 2 mutants tested: the run is still going or was interrupted',
  ],
  [
    report([mutant(), mutant({ status: 'Alive' })]),
    'unreadable: mutant 2 of a.ts: `status` is "Alive", not one of Killed, Survived',
  ],
  [report([mutant({ location: undefined })]), 'unreadable: mutant 1 of a.ts: `location` is missing'],
  [report(['Survived']), 'unreadable: mutant 1 of a.ts: the mutant is "Survived", not an object'],
  ['{"files":{"a.ts":{"mutants":{}}}}', 'unreadable: `mutants` of a.ts is an object, not a list'],
  ['{"schemaVersion":"1","thresholds":{},"files":[]}', 'unreadable: `files` is a list, not an object'],
])('fault %# does not pass', async (text, verdict) => {
  expect(await verdictOf('mutation.json', text)).toContain(verdict);
});

describe('the HTML report', () => {
  const source = '"</script>"; // app.report = {}; <"+" 😀';
  const page = (escape: string) =>
    `<!DOCTYPE html><html><script>${'viewer();'.repeat(30_000)}</script><mutation-test-report-app></mutation-test-report-app>
    <script>app.report = ${report([mutant()], {}, 'a.ts', source).replaceAll('<', escape)};\n</script></html>`;

  test.each(['<"+"', '<" + "'])(
    'is found behind the viewer, with `<` written as %s, wherever a chunk ends',
    async (escape) => {
      for (const chunkBytes of [1013, 270_161, 270_215, 270_219]) {
        const result = await readReport(memorySource('mutation.html', page(escape), {}, chunkBytes));
        expect(result).toMatchObject({ facts: { files: [{ source }] } });
      }
    },
  );

  test('is unreadable without its report, while another page is something else', async () => {
    const emptied = projectFiles('shop')['reports/mutation/mutation.html'].replace(/app\.report = .*/, '');
    expect(await verdictOf('reports/mutation-2.html', emptied)).toBe('unreadable: the page holds no mutation report');
    expect(await verdictOf('reports/mutation-guide.html', '<html><p>How to</p></html>')).toMatch(/^other/);
  });
});
