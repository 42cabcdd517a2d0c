import { describe, expect, it } from 'vitest';
import { SourceText } from '../../../server/src/base/source-text';
import { labelOf, readBaseline } from '../../../server/src/reviews/baseline/baseline-text';
import { contentOf, parseKey, spellKey } from '../../../server/src/reviews/baseline/entry-keys';
import { parsed } from './plain';

const mutant = '0123abcd4567cdef-89abcdef0123-1-1of1';
const id = 'id-0123456789abcdef';
const skip = 'skip-0123456789abcdef';

describe('a key', () => {
  const hashes = { code: '0123abcd', change: '4567cdef', scope: '89abcd', neighbours: 'ef0123' };

  it.each([
    [mutant.replace('1-1of1', '120-104of230'), { about: 'mutant', ...hashes, lines: 120, twin: 104, twins: 230 }],
    [id, { about: 'id', id: '0123456789abcdef' }],
    [skip, { about: 'skip', test: '0123456789abcdef', constructs: [] }],
    [`${skip}-0123abcd-4567cdef`, { about: 'skip', test: '0123456789abcdef', constructs: ['0123abcd', '4567cdef'] }],
  ])('%s is read and spelt again', (spelling, key) => {
    expect(parseKey(spelling)).toEqual(key);
    expect(spellKey(parseKey(spelling))).toBe(spelling);
  });

  it.each([`${mutant}_x`, `${mutant}_${mutant}_${mutant}`])(
    '%s is no key, since one shape at most may follow',
    (text) => {
      expect(parseKey(text)).toBeNull();
    },
  );

  it('has a content that leaves out its place and its constructs', () => {
    const contents = [mutant, id, `${skip}-0123abcd`].map(parseKey).map(contentOf);
    expect(contents).toEqual(['0123abcd4567cdef', '0123456789abcdef', '0123456789abcdef']);
  });

  it.each([mutant, id, skip])('%s is no key with a character more or less', (spelling) => {
    const damaged = [`x${spelling}`, `${spelling}x`, spelling.slice(1), spelling.slice(0, -1)];
    expect(damaged.map(parseKey)).toEqual([null, null, null, null]);
  });
});

describe('reading a baseline', () => {
  it.each([
    ['["a.ts"]', 'a.ts', null],
    ['["a.ts".in."fee"]', 'a.ts', 'fee'],
    [`  [ 'a.ts' . in . 'a\\tb' ]  # Why.`, 'a.ts', 'a\\tb'],
    ['[Makefile.in.all-tests]', 'Makefile', 'all-tests'],
    ['["".in."says \\"hi\\"\\t\\u0001"]', '', 'says "hi"\t\u0001'],
    [`["it's".in."a\tb"]`, "it's", 'a\tb'],
  ])('takes the heading %s', (heading, file, holder) => {
    expect(parsed(heading).tables).toMatchObject([{ file, holder, line: 2, entries: [] }]);
  });

  it.each([
    ['"a → b"', 'a → b'],
    ['"\\"a\\" # b" # Why.', '"a" # b'],
    [`'a \\n b'`, 'a \\n b'],
    ['""', ''],
    ['"an escape that JSON lacks: \\e"', '"an escape that JSON lacks: \\e"'],
  ])('takes the label %s', (quoted, label) => {
    expect(parsed('["a.ts"]', `  ${id}=${quoted}`).entries.map(labelOf)).toEqual([label]);
  });

  it.each([
    ['web/', 'a.ts', 'web/a.ts'],
    ['web/', '', ''],
    ['', './a.ts', './a.ts'],
  ])('in the folder %j takes the file %j for %j', (folder, name, file) => {
    const text = new SourceText(`version = 2\n["${name}"]`);
    expect(readBaseline(text, `${folder}unproven-baseline.toml`)).toMatchObject({ tables: [{ file }] });
  });

  it.each([
    [true, false],
    [false, true],
  ])('takes a file for mutation-tested when a merge has left %s and %s', (...both) => {
    expect(parsed('[a]', ...both.map((is) => `mutation_tested = ${is}`)).tested.get('a').is).toBe(true);
  });

  it('skips blank lines and comments, and numbers the others from 1', () => {
    const { entries, tables } = parsed('', ' \t', '["a.ts".in.fee]', '  # Why.', `${id} = "a"`);
    expect(entries).toMatchObject([{ file: 'a.ts', spelling: id, line: 6, table: { holder: 'fee', line: 4 } }]);
    expect(tables[0].entries).toEqual(entries);
  });

  it('takes a Unicode line separator for text', () => {
    const comment = '# a\u2028b';
    const { entries } = parsed(comment, `["a.ts"] ${comment}`, `${id} = "a\u2028b" ${comment}`);
    expect(entries.map(labelOf)).toEqual(['a\u2028b']);
  });

  it('knows which files were mutation-tested, and where it says so', () => {
    const { tested } = parsed('[a]', 'mutation_tested = true', '[b]', 'mutation_tested = false', '[c]');
    expect([...tested]).toEqual([
      ['a', { is: true, line: 3 }],
      ['b', { is: false, line: 5 }],
    ]);
  });
});

describe('a baseline is refused', () => {
  const remedy = 'Restore the file from git, or delete it and run `unproven baseline --write`.';
  const problem = (line: number, content: string, message: string) => ({
    problem: {
      file: 'unproven-baseline.toml',
      span: { start: { line, column: 1 }, end: { line, column: content.length + 1 } },
      message,
    },
  });

  it.each([
    ['', 'release = 1'],
    ['', `${id} = "before any heading"`],
    ['[a]', 'version = 1'],
    ['[a]', 'strict = true'],
    ['[a]', 'everything = "yes"'],
    ['[a]', 'mutation_tested = yes'],
    ['[a.in.fee]', 'mutation_tested = true'],
    ['[a]', `${id} = true`],
    ['[a]', `${id} = x"a"`],
    ['[a]', `${id} = "a"x`],
    ['[a]', `${id} = "a'`],
    ['[a]', `${id} = "a" "b"`],
    ['[a]', '[a.of.fee]'],
    ['[a]', '[a] b'],
    ['[a]', '["a\\e"]'],
    ['[a]', '[a.in."fee\\e"]'],
    ['[a]', 'a ======='],
    ...['<', '=', '>', '|'].map((sign) => ['[a]', sign.repeat(6)]),
  ])('when %j is followed by %s', (above, line) => {
    expect(parsed(above, line)).toEqual(problem(3, line, `\`${line}\` is not a line of a baseline. ${remedy}`));
  });

  it.each(['<<<<<<< HEAD', '||||||| base', '=======', '>>>>>>> main'])('at the conflict marker %s', (line) => {
    const advice = 'Keep the lines of both sides, and `unproven check --fix` removes those that are gone.';
    expect(parsed(line)).toEqual(problem(2, line, `The baseline has a merge conflict. ${advice}`));
  });

  it.each([
    ['version = 3', 'This release reads the baseline up to version 2, not 3. Update Unproven.'],
    ['version = 01', 'This release reads the baseline up to version 2, not 01. Update Unproven.'],
    ['version = 1.5', 'This release reads the baseline up to version 2, not 1.5. Update Unproven.'],
    ['["a.ts"]', `The baseline has no \`version\`. ${remedy}`],
  ])('when it is only %s', (line, message) => {
    expect(readBaseline(new SourceText(line))).toEqual(problem(1, line, message));
  });
});
