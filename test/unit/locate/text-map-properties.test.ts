import fc from 'fast-check';
import { expect, it } from 'vitest';
import { wordsIn } from '../../../server/src/languages/code-words';
import { codeOf, lexiconOf } from '../../../server/src/languages/tokens';
import { tokenTable } from '../../../server/src/locate/text-diff/token-table';
import { TextMap } from '../../../server/src/locate/text-map';
import { SourceText } from '../../../server/src/base/source-text';

const statements = [
  'return 0;',
  'a += 1;',
  'f(a, b);',
  'if (a > b) {\n    g(`x ${a}`);\n  }',
  '// note',
  'const c = [a, "b c"];',
];
const functions = fc
  .array(fc.array(fc.constantFrom(...statements), { minLength: 1, maxLength: 5 }), { minLength: 1, maxLength: 6 })
  .map((bodies) =>
    bodies.map((body, index) => `function f${index}(a) {\n${body.map((line) => `  ${line}\n`).join('')}}\n`),
  );
const source = functions.map((all) => all.join(''));
const typed = fc.constantFrom(
  '',
  'x',
  ' ',
  '\n',
  '\r\n',
  ';',
  '}',
  '{',
  '(',
  '"',
  "'",
  '`',
  '${',
  '/*',
  '*/',
  '//',
  '/',
  '#',
  '\\',
  '"""',
  '= <a>',
  '</a>',
  'return',
  '<<f0',
  ...statements,
);
const edit = fc.record({ at: fc.nat(), removed: fc.nat(12), typed, pasteFrom: fc.option(fc.nat(), { freq: 2 }) });
const edits = fc.array(edit, { minLength: 1, maxLength: 6 });
const files = fc.constantFrom('a.ts', 'a.tsx', 'a.py', 'a.rs', 'a.go', 'a.java', 'a.sh', 'a.feature', 'a.unknown');

function textsAfter(text: string, steps) {
  return steps.map(({ at, removed, typed, pasteFrom }) => {
    const start = at % (text.length + 1);
    const inserted = pasteFrom === null ? typed : text.slice(pasteFrom % (text.length + 1)).slice(0, 60);
    text = text.slice(0, start) + inserted + text.slice(start + removed);
    return new SourceText(text);
  });
}

function mapThrough(file: string, before: SourceText, texts: SourceText[]) {
  return texts.reduce(
    (previous, after) => new TextMap(file, before, after, previous),
    new TextMap(file, before, before),
  );
}

const linesOf = (map: TextMap, text: SourceText) =>
  Array.from({ length: text.lineCount }, (_, index) => map.line(index + 1));

it('gives an unchanged range the same tokens as before, and never one place to two tokens', () => {
  fc.assert(
    fc.property(files, source, edits, fc.nat(5), (file, text, steps, width) => {
      const texts = textsAfter(text, steps);
      const after = texts.at(-1).text;
      const map = mapThrough(file, new SourceText(text), texts);
      const [old, now] = [wordsIn(file, text), wordsIn(file, after)];
      const words = (all, { start, end }) =>
        all
          .flatMap((word) => (word.start >= start && word.start < end ? word.text.replaceAll('\r', '') : []))
          .join('¦');
      const places = [];
      for (let first = 0; first + width < old.length; first++) {
        const range = { start: old[first].start, end: old[first + width].end };
        const mapped = map.range(range);
        if (!(mapped.range.start >= 0 && mapped.range.start <= mapped.range.end && mapped.range.end <= after.length))
          return false;
        if (mapped.changed) continue;
        if (words(now, mapped.range) !== words(old, range)) return false;
        places.push(mapped.range.start);
      }
      return new Set(places).size === places.length;
    }),
    { numRuns: 300 },
  );
});

it('gives the same answer keystroke by keystroke as at once, and undo restores all', () => {
  fc.assert(
    fc.property(files, source, edits, (file, text, steps) => {
      const before = new SourceText(text);
      const texts = textsAfter(text, steps);
      const [typing, atOnce] = [mapThrough(file, before, texts), new TextMap(file, before, texts.at(-1))];
      expect(linesOf(typing, before)).toEqual(linesOf(atOnce, before));
      const undone = new TextMap(file, before, new SourceText(text), typing);
      expect(undone.sameCode).toBe(true);
      expect(
        linesOf(undone, before).every(
          ({ first, last, changed }, index) => first === index + 1 && last === first && !changed,
        ),
      ).toBe(true);
    }),
  );
});

it('lexes only what an edit touches, with the result of lexing all', () => {
  fc.assert(
    fc.property(files, source, edits, (file, text, steps) => {
      let table = tokenTable(lexiconOf(file), text);
      for (const after of textsAfter(text, steps)) {
        table = tokenTable(lexiconOf(file), after.text, table);
        if (JSON.stringify(table) !== JSON.stringify(tokenTable(lexiconOf(file), after.text))) return false;
      }
      return true;
    }),
    { numRuns: 600 },
  );
});

it('accounts for each line of the new text once: as unknown, or as the place of old lines', () => {
  fc.assert(
    fc.property(source, edits, (text, steps) => {
      const before = new SourceText(text);
      const after = textsAfter(text, steps).at(-1);
      const map = new TextMap('a.ts', before, after);
      const unknown = new Set(map.unknownLines());
      return linesOf(map, before).every(({ first, last, changed }) => {
        for (let line = first; line <= last && !changed; line++) if (unknown.has(line)) return false;
        return true;
      });
    }),
    { numRuns: 300 },
  );
});

function expectKeptLinesToAgree(file: string, text: string, after: SourceText) {
  const before = new SourceText(text);
  const map = new TextMap(file, before, after);
  const starts = wordsIn(file, text).map(({ start }) => start);
  const kept = map.keptLines();
  for (const [index, { first, last, changed }] of linesOf(map, before).entries()) {
    const startsWithToken = starts.includes(before.trimmedLine(index + 1).start);
    const expected = changed || first !== last ? 0 : first;
    expect(startsWithToken ? [expected] : [expected, 0], after.text).toContain(kept[index + 1]);
  }
}

it('names in one pass the whole lines that are kept, as it would one by one', () => {
  fc.assert(
    fc.property(files, source, edits, (file, text, steps) => {
      expectKeptLinesToAgree(file, text, textsAfter(text, steps).at(-1));
    }),
    { numRuns: 300 },
  );
});

// Random edits seldom only split or join a line, or cut one short.
it('does so after every small edit of one text', () => {
  const text = 'a(1);\n// note\nb(`x\ny`, 2);\n\nc(3, 4); d(5);\nend';
  for (let at = 0; at <= text.length; at++) {
    for (const removed of [0, 1, 2, 5]) {
      for (const inserted of ['', '\n', 'z\n', '\nz']) {
        const after = text.slice(0, at) + inserted + text.slice(at + removed);
        expectKeptLinesToAgree('a.ts', text, new SourceText(after));
      }
    }
  }
});

it('follows every function through a shuffle, and knows nothing of renamed copies', () => {
  const shuffled = functions.chain((all) => {
    const copies = all.slice(0, 2).map((code) => code.replace('function f', 'function copy'));
    return fc.tuple(
      fc.constant(all),
      fc.shuffledSubarray([...all, ...copies], { minLength: all.length + copies.length }),
    );
  });
  fc.assert(
    fc.property(shuffled, ([old, now]) => {
      const [before, after] = [new SourceText(old.join('')), new SourceText(now.join(''))];
      const map = new TextMap('a.ts', before, after);
      for (const code of old) {
        const rangeIn = ({ text }: SourceText) => ({
          start: text.indexOf(code),
          end: text.indexOf(code) + code.length - 1,
        });
        expect(map.range(rangeIn(before))).toEqual({ range: rangeIn(after), changed: false });
      }
      const copied = now
        .filter((code) => !old.includes(code))
        .join('')
        .split('\n');
      expect(map.unknownLines()).toHaveLength(copied.filter((line) => codeOf('a.ts', line) !== '').length);
    }),
    { numRuns: 300 },
  );
});
