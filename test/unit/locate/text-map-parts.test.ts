import { describe, expect, it } from 'vitest';
import { lexiconOf } from '../../../server/src/languages/tokens';
import { TokenizedCode } from '../../../server/src/locate/text-diff/code';
import { diffCode, gapsAfter } from '../../../server/src/locate/text-diff/diff';
import { settle } from '../../../server/src/locate/text-diff/matches';
import { tokenTable } from '../../../server/src/locate/text-diff/token-table';

const code = (text: string) => new TokenizedCode(lexiconOf('a.ts'), text);
const runsOf = (...runs: number[][]) => runs.map(([from, to, length]) => ({ from, to, length }));
const words = (prefix: string, count: number) => Array.from({ length: count }, (_, index) => prefix + index).join(' ');

describe('phrases', () => {
  it('are found where they occur once', () => {
    const text = code('a b c d e a b c d f');
    const places = ['b c d e', 'b c d f', 'a b c d', 'b c d g', 'c d f'].map((phrase) =>
      text.onlyPlaceOf(code(phrase), 0),
    );
    expect(places).toEqual([1, 6, -1, -1, -1]);
    expect(code('a b c d').onlyPlaceOf(code('x a b c d'), 1)).toBe(0);
  });

  it('are all found in a long text', () => {
    const text = code(words('w', 200));
    const places = Array.from({ length: 197 }, (_, at) => at);
    expect(places.map((at) => text.onlyPlaceOf(text, at))).toEqual(places);
  });
});

describe('rows', () => {
  /** For each row, its parent and the row after its block. */
  const treeOf = (text: string) => {
    const { rows } = code(text);
    const count = text.split('\n').length;
    const rowAt = (token: number) => (token === rows.first(count) ? count : rows.rowOf(token));
    return Array.from({ length: count }, (_, row) => `${rows.parent(row)}:${rowAt(rows.blockEnd(row))}`).join(' ');
  };

  it.each([
    ['a\n  b\n    c\n  d\ne', '-1:4 0:3 1:3 0:4 -1:5'],
    ['a {\n  b\n}\nc', '-1:3 0:2 0:3 -1:4'],
    ['a(\n  b\n)\nc[\n]\nd', '-1:3 0:2 0:3 -1:5 3:5 -1:6'],
    ['a\n{\n  b\n}\nc', '-1:4 0:3 1:3 0:4 -1:5'],
    ['a {\n} b {\n  c\n}\nd', '-1:4 0:3 1:3 0:4 -1:5'],
    ['a {\nb\nc\n}\nd', '-1:4 0:2 0:3 0:4 -1:5'],
    ['  a {\nb\n      c\n  }\n  d', '-1:4 0:3 1:3 0:4 -1:5'],
    ['a {\n  b {\n    c\n}\nd', '-1:4 0:3 1:3 0:4 -1:5'],
    ['a {\n  b\nc\n  d\n}\ne', '-1:5 0:2 0:4 2:4 0:5 -1:6'],
  ])('nest in %j', (text, expected) => expect(treeOf(text)).toBe(expected));

  it('have a level at their first token only', () => {
    const { rows } = code('a b\n   c\n   }');
    expect([0, 1, 2, 3, 4].map((token) => rows.levelAt(token))).toEqual([0, -1, 6, 7, 0]);
    expect([0, 1, 2, 3, 4].map((token) => rows.nextFirst(token))).toEqual([0, 2, 2, 3, 4]);
  });
});

describe('settle', () => {
  const flat = code(words('w', 20));
  const lines = code(words('w', 20).replaceAll(' ', '\n'));

  it('joins runs that touch, and drops those that another holds', () => {
    expect(settle(runsOf([3, 4, 2], [0, 1, 3], [1, 9, 1], [7, 7, 0], [5, 7, 1], [8, 8, 1]), flat, flat)).toEqual(
      runsOf([0, 1, 5], [5, 7, 1], [8, 8, 1]),
    );
  });

  it('gives a tie to the longer run, and then to the one nearer the top', () => {
    expect(settle(runsOf([2, 0, 2], [2, 10, 3]), lines, lines)).toEqual(runsOf([2, 10, 3]));
    expect(settle(runsOf([2, 10, 3], [2, 0, 2]), lines, lines)).toEqual(runsOf([2, 10, 3]));
    expect(settle(runsOf([2, 10, 3], [2, 5, 3]), lines, lines)).toEqual(runsOf([2, 5, 3]));
    expect(settle(runsOf([2, 5, 3], [2, 10, 3]), lines, lines)).toEqual(runsOf([2, 5, 3]));
  });

  it('parts overlapping runs as late as it can, on either side', () => {
    expect(settle(runsOf([0, 0, 5], [3, 10, 5]), lines, lines)).toEqual(runsOf([0, 0, 5], [5, 12, 3]));
    expect(settle(runsOf([0, 0, 5], [10, 3, 5]), lines, lines)).toEqual(runsOf([0, 0, 5], [12, 5, 3]));
  });

  it('ranks a run without a whole start of a row by its own start', () => {
    const text = code('a b c d\ne f g h');
    expect(settle(runsOf([1, 1, 3], [3, 0, 5]), text, code('z z z z z z z z'))).toEqual(runsOf([4, 1, 4]));
    expect(settle(runsOf([2, 6, 1], [1, 0, 1]), text, text)).toEqual(runsOf([1, 0, 1], [2, 6, 1]));
  });

  it.each([
    ['inside its block', [3, 3, 1], true],
    ['one step on', [2, 2, 1], true],
    ['at the end of its block', [3, 4, 1], false],
    ['far behind its block', [3, 6, 1], false],
  ])('judges a line %s', (_, run, kept) => {
    const [before, after] = [code('h\n  a\n  b\n  c\nt'), code('h\n  a\n  b\n  c\nt\nu\nv')];
    expect(settle(runsOf([0, 0, 1], run), before, after)).toHaveLength(kept ? 2 : 1);
  });

  it('lets a line that directly follows its head leave the block, as when indentation is mended', () => {
    const before = code('p\nq\nh\n  a\n  b');
    const follows = (after: string, from: number, to: number) =>
      settle(runsOf([2, 2, 1], [from, to, 1]), before, code(after)).length === 2;
    expect([follows('p\nq\nh ;\na', 3, 4), follows('p\nq\nh\nb', 4, 3), follows('p\nq\nh ; ;\na', 3, 5)]).toEqual([
      true,
      true,
      false,
    ]);
  });

  it('follows a line whose head is gone', () => {
    expect(settle(runsOf([1, 2, 1]), code('h\n  a'), code('x\ny\na'))).toEqual(runsOf([1, 2, 1]));
  });

  it('lets a line leave a block whose head has changed', () => {
    const [before, after] = [code('h i\n  a\nt'), code('h j\nx\ny\na')];
    expect(settle(runsOf([0, 0, 1], [2, 4, 1]), before, after)).toEqual(runsOf([0, 0, 1], [2, 4, 1]));
  });

  it('keeps the block of a head that is now on two rows', () => {
    const [before, after] = [code('h i\n  a'), code('h\ni\n  x\n  y\n  a')];
    expect(settle(runsOf([0, 0, 2], [2, 4, 1]), before, after)).toHaveLength(2);
  });
});

describe('diffCode', () => {
  const diffOf = (before: string, after: string) => diffCode(code(before), code(after));

  it('gives the gaps in the order of the old text', () => {
    expect(gapsAfter(runsOf([6, 1, 2], [2, 5, 1]), code(words('a', 9)), code(words('b', 8)))).toEqual([
      { from: 0, fromEnd: 2, to: 0, toEnd: 1 },
      { from: 3, fromEnd: 6, to: 6, toEnd: 8 },
      { from: 8, fromEnd: 9, to: 3, toEnd: 5 },
    ]);
  });

  it('steps over one token to three that agree, and only straight after a run', () => {
    const [old, fresh] = [words('o', 9), words('n', 9)];
    expect(diffOf(`s a b c ${old}`, `s x a b c ${fresh}`)).toEqual(runsOf([0, 0, 1], [1, 2, 3]));
    expect(diffOf(`s x a b c ${old}`, `s a b c ${fresh}`)).toEqual(runsOf([0, 0, 1], [2, 1, 3]));
    expect(diffOf(`s x a b c ${old}`, `s y a b c ${fresh}`)).toEqual(runsOf([0, 0, 1], [2, 2, 3]));
    expect(diffOf(`s a b ${old}`, `s x a b ${fresh}`)).toEqual(runsOf([0, 0, 1]));
    expect(diffOf(`s a b c ${old}`, `s x y z a b c ${fresh}`)).toEqual(runsOf([0, 0, 1]));
  });

  it('trusts a part of a row among other code from 24 tokens on', () => {
    const among = (count: number) =>
      diffOf(`${words('o', 40)} ${words('w', count)} p`, `n ${words('w', count)} ${words('m', 40)}`);
    expect(among(24)).toEqual(runsOf([40, 1, 24]));
    expect(among(23)).toEqual([]);
  });

  it('trusts a moved row only when it is whole', () => {
    const old = `${words('o', 20)}\na b c d\np`;
    expect(diffOf(old, `n\na b c d\n${words('m', 20)}`)).toEqual(runsOf([20, 1, 4]));
    expect(diffOf(old, `n a b c d\n${words('m', 20)}`)).toEqual([]);
    expect(diffOf(old, `n\na b c d ${words('m', 20)}`)).toEqual([]);
  });

  it('takes up repetitive code again after new rows or a rewritten one', () => {
    const [body, fresh] = ['r s t\n'.repeat(8), `${words('n', 200)}\n`];
    expect(diffOf(`h\n${body}p`, `h\n${fresh}${body}q`)).toEqual(runsOf([0, 0, 1], [1, 201, 24]));
    expect(diffOf(`h\no u\n${body}p`, `h\n${fresh}${body}q`)).toEqual(runsOf([0, 0, 1], [3, 201, 24]));
    expect(diffOf(`h\n${body}p`, `h\n${fresh.trim()} ${body}q`)).toEqual(runsOf([0, 0, 1]));
  });

  it('keeps scraps only where three tokens in five agree', () => {
    expect(diffOf('o a b c p', 'n m a b c')).toEqual(runsOf([1, 2, 3]));
    expect(diffOf('s o a b p c u t', 's n m a b c v t')).toEqual(runsOf([0, 0, 1], [7, 7, 1]));
    expect(diffOf('s o a b c p t', 's n m a b c t')).toEqual(runsOf([0, 0, 1], [2, 3, 3], [6, 6, 1]));
  });

  it('keeps only whole rows where one side is much longer, and none from far down', () => {
    const old = 's\no\na b\nc p\nt';
    const grown = (above: number) => `s\n${words('n', above)}\na b\nc ${words('m', 200)}\nt`;
    expect(diffOf('s\no\na b\nm c\nt', 's\nn n\na b\nx c y y y y\nt')).toEqual(
      runsOf([0, 0, 1], [2, 3, 2], [6, 11, 1]),
    );
    expect(diffOf(old, grown(60))).toHaveLength(3);
    expect(diffOf(grown(60), old)).toHaveLength(3);
    expect(diffOf(old, grown(80))).toHaveLength(2);
    expect(diffOf(grown(80), old)).toHaveLength(2);
  });

  it('keeps no short piece of a row where one side is much longer', () => {
    expect(diffOf('s o a b c p t', `s n m a b c ${words('k', 9)} t`)).toEqual(runsOf([0, 0, 1], [6, 15, 1]));
    expect(diffOf(`s n m a b c ${words('k', 9)} t`, 's o a b c p t')).toEqual(runsOf([0, 0, 1], [15, 6, 1]));
    expect(diffOf('s\no\na b c\np\nt', `s\nn m\na b c\n${words('k', 9)}\nt`)).toHaveLength(3);
  });

  it('finds a phrase at the very start of the old text', () => {
    expect(diffOf(`a b c d\n${words('o', 20)}`, `${words('n', 20)}\na b c d\nm`)).toEqual(runsOf([0, 20, 4]));
  });

  it('gives up a true diff that would take long', () => {
    const woven = (prefix: string, count: number) =>
      Array.from({ length: count }, (_, at) => `${prefix} ${prefix} a${at} b${at} c${at} d${at}`).join(' ');
    expect(diffOf(woven('o', 20), woven('n', 20))).toHaveLength(20);
    expect(diffOf(woven('o', 40), woven('n', 40))).toHaveLength(1);
  });

  it('keeps a body under a new head when three tokens in five, or 24 in a row, are old', () => {
    const kept = (old: number, added: number) =>
      diffOf(`s\no\n  ${words('w', old)}\nt`, `s\nn m\n  ${words('n', added)}\n  ${words('w', old)}\nt`).at(-1).length -
      1;
    expect([kept(6, 4), kept(6, 5), kept(24, 50), kept(23, 50)]).toEqual([6, 0, 24, 0]);
  });
});

describe('tokenTable', () => {
  const lexicon = lexiconOf('a.tsx');
  const padding = 'p;\n'.repeat(60);

  it.each([
    ['a b c d', 'a /* b */ c d'],
    ['a b c d', 'ab c d'],
    ['a; return b\nc\nd', 'a; b\nc\nd'],
    ['x return\nc\nd', 'x\nreturn\nc\nd'],
    ['x "a" b "c" d', 'x y" "a" b "c" d'],
    ['`${a b c}` d e', '{a b c}` d e'],
    ['{a b c}` d e', '`${a b c}` d e'],
    ['a; b c d e', 'a; `${ b c d e'],
    [`\`\${${padding}a}\` b`, `\`\${${padding}c}\` b`],
    ['x = <T>(a b) c', 'x = <T>(a: b) c'],
    ['a\n  b c', 'a\n    b c'],
    ['a a a', 'a a a a a'],
    ['a b c d', 'a b c d /* e */'],
    ['x / a / b', 'x = / a / b'],
  ])('makes of the table of %j that of %j', (before, after) => {
    for (const head of ['', padding]) {
      const [from, to] = [head + before + padding, head + after + padding];
      expect(tokenTable(lexicon, to, tokenTable(lexicon, from))).toEqual(tokenTable(lexicon, to));
    }
  });

  it('reads little of a long text again after a keystroke', () => {
    const text = 'a = `${b}`;\n'.repeat(1000);
    let reads = 0;
    const counting = {
      ...lexicon,
      read: (...given: Parameters<typeof lexicon.read>) => (reads++, lexicon.read(...given)),
    };
    const table = tokenTable(counting, `${text.slice(0, 6000)}c; ${text.slice(6000)}`, tokenTable(lexicon, text));
    expect(table.starts).toHaveLength(6002);
    expect(reads).toBeLessThan(45);
  });
});
