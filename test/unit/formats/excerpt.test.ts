import fc from 'fast-check';
import { expect, it } from 'vitest';
import { previewReport, readReport } from '../../../server/src/formats/read-report';
import { lcov } from '../../support/made-reports';

function source(text: string, chunkSize = 7) {
  const bytes = Buffer.from(text);
  async function* chunks() {
    const reused = Buffer.alloc(chunkSize);
    for (let at = 0; at < bytes.length; at += chunkSize) yield reused.subarray(0, bytes.copy(reused, 0, at));
  }
  return { path: 'lcov.info', size: bytes.length, chunks, sibling: () => null };
}

it('an excerpt says of the wanted file what the whole report says, and names every path', async () => {
  const section = fc.record({
    path: fc.constantFrom('a.ts', 'SF:b.ts', 'é/c.ts'),
    hits: fc.array(fc.nat(2), { minLength: 1, maxLength: 4 }),
  });
  await fc.assert(
    fc.asyncProperty(
      fc.array(section, { minLength: 1 }),
      fc.integer({ min: 4, max: 200 }),
      fc.constantFrom('\n', '\r\n'),
      async (sections, size, eol) => {
        const text = sections
          .map(({ path, hits }) => `TN:\n${lcov({ [path]: hits })}`)
          .join('')
          .replaceAll('\n', eol);
        const whole = (await readReport(source(text))).facts;
        const excerpt = (await previewReport(source(text, size), (path) => path === 'a.ts')).facts;
        expect(excerpt.files.find(({ path }) => path === 'a.ts')).toEqual(
          whole.files.find(({ path }) => path === 'a.ts'),
        );
        expect(excerpt.files.map(({ path }) => path).filter((path) => path !== 'a.ts')).toEqual([]);
        expect(excerpt.pathsOfWhole).toEqual(whole.files.map(({ path }) => path));
      },
    ),
  );
});

it('the records of an unwanted last section are not read', async () => {
  const text = `${lcov({ 'a.ts': [1] })}SF:b.ts\nDA:x\nend_of_record\n`;
  const { facts } = await previewReport(source(text), (path) => path === 'a.ts');
  expect([facts.files.map(({ path }) => path), facts.pathsOfWhole]).toEqual([['a.ts'], ['a.ts', 'b.ts']]);
});

it.each([
  ['a report cut before its next section', `${lcov({ 'a.ts': [1], 'b.ts': [1] })}TN:\n`],
  ['a cut report', `${lcov({ 'a.ts': [1] })}SF:b.ts\nDA:1,1\n`],
  ['a garbled section', 'SF:a.ts\nDA:x\nend_of_record\n'],
  ['a format without one', '<testsuites></testsuites>'],
])('there is no excerpt of %s', async (_, text) => {
  expect(await previewReport(source(text), (path) => path === 'a.ts')).toBeNull();
});
