import { describe, expect, test } from 'vitest';
import { readReport } from '../../../server/src/formats/read-report';
import { memorySource } from '../../support/memory-source';
import { factsOf, projectFiles, read, verdictOf } from './reading';

const badge = '{"schemaVersion":1,"label":"coverage","message":"90%","color":"green"}';

test.each([
  ['coverage.json', badge],
  ['reports/badges/mutation.json', badge],
  ['docs/coverage.json', '{"go": 90.4, "python": 91.0}'],
  ['docs/coverage.json', '{"packages": {"a": {"percent": 90}}}'],
  ['reports/witnesses.json', '{"passed": 12, "total": 12, "phases": {"auth": {"passed": 4, "total": 4}}}'],
  ['coverage/coverage-summary.json', projectFiles('js-router')['coverage/coverage-summary.json']],
  ['reports/package.json', '{"name": "a", "files": ["dist"], "version": "1.0.0"}'],
  ['reports/tsconfig.json', '{\n  // A comment.\n  "files": []\n}'],
  ['reports/eslint.json', '[]'],
  ['search-results.json', '[{"title": "a", "data": [1]}]'],
  ['reports/events.jsonl', '{"a":1}\n{"a":2}\n'],
  ['coverage/tmp/coverage-1-2-0.json', '{"result":[{"scriptId":"1","functions":[]}]}'],
  ['reports/checkstyle.xml', '<?xml version="1.0"?><checkstyle><file name="a"/></checkstyle>'],
  ['coverage.xml', '<results><modules/></results>'],
  ['reports/build.log', '   Compiling a v0.1.0\nDone.\n'],
  ['reports/stderr.log', ''],
  ['junit-settings.xml', '<settings><parallel/></settings>'],
  ['.idea/libraries/junit.xml', '<component name="libraryTable"><library name="junit"/></component>'],
  ['gremlins-config.json', '{"unleash": {"workers": 2}}'],
  ['reports/outcomes.json', '{"outcomes": ["won", "lost"]}'],
  ['cover-func.out', projectFiles('go-queue')['reference/cover-func.txt']],
  ['reports/a.out', Uint8Array.of(0x7f, 0x45, 0x4c, 0x46, 0, 0, 1)],
  ['coverage/lcov-report/index.html', '<!doctype html><html><p>SF:a.ts<br></html>'],
])('%s is something else (%#)', async (path, content) => {
  expect(await verdictOf(path, content)).toMatch(/^other: /);
});

describe.each([
  'lcov.info',
  'coverage.out',
  'junit.xml',
  'mutation.json',
  'coverage-final.json',
  'coverage.xml',
  'coverage.json',
  'go-test.json',
  'cargo-test.log',
  'gremlins.json',
  'mutation.html',
  'mutants.out/outcomes.json',
  'mutants/a.py.meta',
  'jest-results.json',
])('%s is unreadable', (path) => {
  test('when it is empty or garbage', async () => {
    const page = '<!DOCTYPE html><html><body>404<br></body></html>';
    for (const content of [
      '',
      ' \n',
      'Segmentation fault\n',
      new Uint8Array(64),
      page,
      '{}',
      '[]',
      'null',
      '{"a": oops}',
      '<a><b></a>',
    ]) {
      expect(await verdictOf(path, content), JSON.stringify(content)).toMatch(/^unreadable: /);
    }
  });
});

test('a damaged report is not taken for the log that it quotes', async () => {
  const quoted = '\nrunning 0 tests\ntest result: ok. 0 passed; 0 failed; 0 ignored\nAG-SKIP component=a test=b\n';
  for (const path of ['mutation.json', 'junit.xml']) {
    expect(await verdictOf(path, `lost start${quoted}`)).toMatch(/^unreadable: line 1/);
  }
});

test('an unreadable file says what its name promised and what it holds', async () => {
  expect(await read('coverage/lcov.info', '{"message": "Not Found"}')).toMatchObject({
    format: { id: 'lcov' },
    message: 'line 1: it starts with "{"message": "Not Found"}", which is not the lcov format',
  });
});

test('XML is recognised behind comments and a DTD, without a declaration, and in Latin-1', async () => {
  const text =
    '<!-- <coverage> JACOCO --><!DOCTYPE testsuite [<!ELEMENT a ANY>]>\n<testsuite><testcase name="né"/></testsuite>';
  const latin = Buffer.from(`<?xml version="1.0" encoding="ISO-8859-1"?>${text}`, 'latin1');
  for (const content of [text, latin])
    expect((await factsOf('reports/a.xml', content)).tests).toMatchObject([{ name: 'né' }]);
});

test.each(['', '<?xml version="1.0" encoding="UTF-8"?>'])(
  'quoted HTML does not set the encoding after %j',
  async (start) => {
    const text = `${start}<testsuite><testcase name="né"><system-out><![CDATA[<p><meta charset="latin1">]]></system-out></testcase></testsuite>`;
    expect((await factsOf('reports/a.xml', text)).tests).toMatchObject([{ name: 'né' }]);
  },
);

test('a report in UTF-16 without a byte order mark is called unreadable', async () => {
  const bytes = Buffer.from('SF:a.js\nDA:1,1\nend_of_record\n', 'utf16le');
  expect(await readReport(memorySource('coverage/lcov.info', bytes))).toMatchObject({ status: 'unreadable' });
});

describe('limits', () => {
  test('no entity is expanded or fetched', async () => {
    for (const entity of ['"aaaaaaaaaa"', 'SYSTEM "other.txt"']) {
      const text = `<!DOCTYPE testsuite [<!ENTITY a ${entity}>]><testsuite><testcase name="&a;"/></testsuite>`;
      expect(await verdictOf('junit.xml', text, { 'other.txt': 'text' })).toMatch(/^unreadable: .*undefined entity/);
    }
  });

  test('nesting is bounded', async () => {
    expect(await verdictOf('junit.xml', '<testsuite>'.repeat(10_000))).toContain(
      'nested deeper than the limit of 200 levels',
    );
  });

  test('a file past the size limit is refused unread', async () => {
    const result = await readReport({ ...memorySource('lcov.info', 'SF:a\nend_of_record\n'), size: 3 * 2 ** 30 });
    expect(result).toMatchObject({
      status: 'unreadable',
      message: expect.stringContaining('larger than the limit of 2 GiB'),
    });
  });

  test('a line without an end is refused before it fills the memory', async () => {
    async function* endless() {
      yield Buffer.from('SF:');
      const chunk = Buffer.alloc(2 ** 22, 'a');
      for (;;) yield chunk;
    }
    const result = await readReport({ ...memorySource('lcov.info', ''), chunks: endless });
    expect(result).toMatchObject({ status: 'unreadable', message: 'a line is longer than the limit of 128 MiB' });
  });
});

test("the disk's own error becomes a message", async () => {
  const chunks = () => ({
    [Symbol.asyncIterator]: () => ({ next: () => Promise.reject(new Error('permission denied')) }),
  });
  expect(await readReport({ ...memorySource('lcov.info', 'x'), chunks })).toEqual({
    status: 'unreadable',
    format: null,
    message: 'permission denied',
  });
});
