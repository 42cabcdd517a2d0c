import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import type { Mutant } from '../../../server/src/model/finding';
import { SourceText } from '../../../server/src/base/source-text';
import { oneLine } from '../../../server/src/mutators/comment-text';
import { readDirectives } from '../../../server/src/mutators/stryker/directives';
import { mutatorNames, sitesOf } from '../../../server/src/mutators/stryker/mutators';
import { instrument, programOf } from './instrumenter';
import { mark, reasons, reopen, suppressions, syntax } from './support';
import { anyReason } from './any-reason';
import { parse } from '@babel/parser';

const read = (path: string) => [path, readFileSync(join(import.meta.dirname, '../..', path), 'utf8')] as const;
const awkward = ['control.ts', 'chains.ts', 'templates.ts', 'view.tsx'].map((name) =>
  read(`tools/projects/awkward-ts/src/${name}`),
);
const shop = ['cart.ts', 'discount.ts', 'shipping.ts'].map((name) => read(`fixtures/shop/src/${name}`));
const oddLines = [
  'odd-lines.js',
  'export const a = 1 + 2,\u2028b = 3 + 4, c = "\u2029" + (5 + 6);\r\n\tlet d = 7 + 8;\rlet e = 9 + 1;',
] as const;

const ids = (mutants: readonly Mutant[]) => mutants.map(({ id }) => id).sort();
const ignored = async (file: string, text: string) =>
  ids((await instrument(file, text)).mutants.filter(({ status }) => status === 'ignored'));

describe("against Stryker's instrumenter", () => {
  test.for([...awkward, ...shop, oddLines])(
    'marking each mutant of %s silences what was predicted',
    async ([file, text]) => {
      const { mutants } = await instrument(file, text);
      const program = programOf(file, text);
      const checked = new Set<string>();
      expect(mutants.length).toBeGreaterThan(4);
      for (const target of mutants) {
        const marked = await mark({ [file]: text }, mutants, [target], 'no caller can tell');
        const predicted = ids([target, ...marked.collateral]);
        // No comment can part mutants of one mutator that start together, so this is the narrowest there is.
        const twins = mutants.filter(
          ({ mutator, range }) => mutator === target.mutator && range!.start === target.range!.start,
        );
        const after = marked.files[file];
        expect(predicted, after).toEqual(ids(twins));
        if (checked.has(after)) continue;
        checked.add(after);
        expect(await ignored(file, after), after).toEqual(predicted);
        expect(programOf(file, after), after).toBe(program);
        const judgement = await suppressions(marked.files).judgeSource(file, marked.mutants);
        expect({ reviewed: ids([...judgement.reviews.keys()]), problems: judgement.problems }, after).toEqual({
          reviewed: predicted,
          problems: [],
        });
        expect((await reopen(marked.files, marked.mutants, target.id)).files[file]).toBe(text);
      }
    },
  );

  test.for(awkward)('of a comment before every token of %s, we see the same ones as Stryker', async ([file, text]) => {
    const plugins = ['typescript', 'decorators-legacy', ...(file.endsWith('x') ? ['jsx'] : [])];
    const { tokens } = parse(text, { sourceType: 'module', tokens: true, plugins: plugins as never });
    const program = programOf(file, text);
    const commented = (starts: number[]) =>
      starts.reduceRight((result, start) => {
        const name = `At${String(start).replace(/\d/g, (digit) => 'abcdefghij'[Number(digit)])}`;
        return `${result.slice(0, start)} /* Stryker disable next-line ${name} */${result.slice(start)}`;
      }, text);
    const takesComment = (start: number) => {
      // Our grammar cannot parse a comment inside `</` or `name?:`, where nobody writes one.
      if (text.startsWith('</', start - 1) || text.startsWith('?:', start) || text.startsWith('?:', start - 1))
        return false;
      try {
        return programOf(file, commented([start])) === program;
      } catch {
        return false;
      }
    };
    const full = commented([...new Set<number>(tokens!.map(({ start }) => start))].filter(takesComment));
    // Stryker warns of an unknown name in each comment that it sees.
    const theirs = (await instrument(file, full)).warnings.map((warning) => /'(At\w+)'/.exec(warning)![1]);
    const source = { file, text: new SourceText(full), mutants: [] };
    const { directives } = (await syntax.withTree(file, source.text, (root) => readDirectives({ ...source, root })))!;
    const place = (name: string) =>
      full
        .slice(full.indexOf(`${name} `))
        .replace(/ ?\/\* Stryker.*?\*\//g, '')
        .slice(0, 40);
    const ours = directives.filter(({ reach }) => reach !== null).map(({ mutators }) => mutators[0]);
    expect(ours.map(place)).toEqual([...new Set(theirs)].map(place));
    expect(ours.length).toBeLessThan(directives.length);
  });

  test.for([...awkward, ...shop])(
    'without a report, the source of %s tells where each mutator acts',
    async ([file, content]) => {
      const { mutants } = await instrument(file, content);
      const text = new SourceText(content);
      const ours = await syntax.withTree(file, text, (root) =>
        mutatorNames
          .filter((name) => name !== 'CallExpression')
          .flatMap((name) =>
            sitesOf({ file, text, mutants: [], root }, name, { start: 0, end: content.length }).map(
              (start) => `${name} ${start}`,
            ),
          ),
      );
      expect(new Set(ours)).toEqual(new Set(mutants.map(({ mutator, range }) => `${mutator} ${range!.start}`)));
    },
  );

  test('marks and reopenings in any order, among foreign comments, do what was predicted and undo cleanly', async () => {
    const file = 'many.ts';
    const text = [
      'export const a = [1 + 2, 3 + 4, (5 + 6) + 7, 8 > 9, 1 > 2];',
      'export const b = [1 + 2, /* Stryker disable next-line all: theirs */ 3 + 4, 5 > 6];',
      '// Stryker disable ArithmeticOperator: theirs',
      'export const c = [1 + 2, /* Stryker restore next-line all */ 3 + 4, 5 + 6, /* Stryker disable all: theirs */ 7 + 8];',
      '// Stryker restore all',
      'export const d = 1 + 2;',
    ].join('\n');
    const { mutants } = await instrument(file, text);
    const foreign = await ignored(file, text);
    const open = mutants.filter(({ status }) => status === 'survived');
    const rounds = fc.array(fc.shuffledSubarray(ids(open), { minLength: 1, maxLength: 3 }), {
      minLength: 2,
      maxLength: 4,
    });
    await fc.assert(
      fc.asyncProperty(rounds, fc.shuffledSubarray(ids(open), { minLength: open.length }), async (marks, order) => {
        let state = { files: { [file]: text } as Record<string, string>, mutants: mutants as Mutant[] };
        const silenced = new Set(foreign);
        for (const [round, chosen] of marks.entries()) {
          const targets = state.mutants.filter(({ id }) => chosen.includes(id) && !silenced.has(id));
          const marked = await mark(state.files, state.mutants, targets, `round ${round}`);
          for (const { id } of [...targets, ...marked.collateral]) silenced.add(id);
          state = marked;
        }
        expect(await ignored(file, state.files[file]), state.files[file]).toEqual([...silenced].sort());
        for (const id of order) {
          const before = await reasons(state.files, state.mutants);
          if (!before[id]?.startsWith('round')) continue;
          state = await reopen(state.files, state.mutants, id);
          const after = await reasons(state.files, state.mutants);
          expect(after[id]).toBeUndefined();
          expect(before).toMatchObject(after);
          expect(Object.keys(before).every((other) => before[other] === before[id] || other in after)).toBe(true);
        }
        expect(state.files[file]).toBe(text);
      }),
      { numRuns: 40 },
    );
  });

  test('any reason reads back, silences the same mutants and changes no program', async () => {
    const file = 'reasons.tsx';
    const text = 'function* f(a: number) {\n  yield a + 1, a + 2;\n  throw a - 1;\n  return <b>\n{a * 2}</b>;\n}\n';
    const { mutants } = await instrument(file, text);
    await fc.assert(
      fc.asyncProperty(anyReason, fc.constantFrom(...mutants), async (reason, target) => {
        const marked = await mark({ [file]: text }, mutants, [target], reason);
        expect(await reasons(marked.files, marked.mutants)).toEqual({ [target.id]: oneLine(reason) });
        expect(await ignored(file, marked.files[file])).toEqual([target.id]);
        expect(programOf(file, marked.files[file])).toBe(programOf(file, text));
        expect(marked.files[file]).not.toMatch(/[@#](?:__PURE__|jsx)/);
        expect((await reopen(marked.files, marked.mutants, target.id)).files[file]).toBe(text);
      }),
    );
  });
});
