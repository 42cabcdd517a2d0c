import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import type { Mutant } from '../../server/src/model/finding';
import { findProgram } from '../../server/src/workspace/process/processes';
import { memorySource } from '../support/memory-source';
import { edited, moved, reasons, suppressions } from '../unit/mutators/support';
import { findings, mutantsIn, projectFor, run, survivor, unproven } from './suppress-support';

const file = 'src/awkward/shapes.py';

/** What mutmut's own generator makes of each text, in one process, with a digest of each text's Python syntax tree. */
async function generate(folder: string, texts: string[]) {
  const script = `
import ast, json, sys
from mutmut.mutation.file_mutation import mutate_file_contents
made = [(text, mutate_file_contents("${file}", text)) for text in json.load(sys.stdin)]
print(json.dumps([{"code": one.code, "names": list(one.mutant_names), "tree": ast.dump(ast.parse(text))} for text, one in made]))`;
  const python = findProgram('python', [dirname(findProgram('mutmut', [])!)])!;
  const { stdout, stderr } = run(folder, python, ['-X', 'utf8', '-c', script], JSON.stringify(texts));
  expect(stderr).toBe('');
  const results = [];
  for (const [index, { code, names, tree }] of JSON.parse(stdout).entries()) {
    const meta = JSON.stringify({ exit_code_by_key: Object.fromEntries(names.map((name: string) => [name, 0])) });
    const report = memorySource(`mutants/${file}.meta`, meta, { [`mutants/${file}`]: code });
    results.push({ tree, mutants: await mutantsIn(report, file, texts[index]) });
  }
  return results;
}

const changes = (mutants: readonly Mutant[]) =>
  mutants.map(({ range, original, replacement }) => `${range!.start} ${original!.split(/\s/)[0]} → ${replacement}`);

test('for each mutant, mutmut drops exactly those that were predicted', async (context) => {
  const folder = projectFor(context, 'mutmut', 'awkward-py');
  const text = readFileSync(join(folder, file), 'utf8');
  const [{ mutants, tree }] = await generate(folder, [text]);
  const expected = new Map<string, string[]>();
  const refused: Mutant[] = [];
  for (const target of mutants) {
    const plan = await suppressions({ [file]: text }).plan(
      [target],
      async () => mutants,
      'block of\ntext, # pragma: no mutate start',
    );
    if ('unavailable' in plan) {
      refused.push(target);
      continue;
    }
    const after = edited({}, plan.edits)[file];
    const left = changes(
      moved(
        mutants.filter((one) => one !== target && !plan.collateral.includes(one)),
        plan.edits,
      ),
    );
    expect(left).toEqual(expected.get(after) ?? left);
    expected.set(after, left);
  }
  const results = await generate(folder, [...expected.keys()]);
  for (const [index, [after, left]] of [...expected].entries()) {
    expect.soft(changes(results[index].mutants), after.match(/.*pragma/)![0]).toEqual(left);
    expect(results[index].tree).toBe(tree);
  }
  expect(refused.length).toBeLessThan(mutants.length / 4);
});

test('a pragma that someone put at the end of any line excuses no mutant that mutmut keeps', async (context) => {
  const folder = projectFor(context, 'mutmut', 'awkward-py');
  const text = readFileSync(join(folder, file), 'utf8');
  const ends = [...text.matchAll(/(?<=[^\\\n])\n/g)].map(({ index }) => index);
  const edits = ['', ' block'].flatMap((scope) =>
    ends.map((start) => ({ start, end: start, text: `  # pragma: no mutate${scope} - why` })),
  );
  const texts = edits.map(({ start, text: pragma }) => text.slice(0, start) + pragma + text.slice(start));
  const [{ mutants }, ...results] = await generate(folder, [text, ...texts]);
  for (const [index, after] of texts.entries()) {
    const placed = moved(mutants, [{ file, base: null, edits: [edits[index]] }]);
    const excused = await reasons({ [file]: after }, placed);
    expect
      .soft(changes(placed.filter(({ id }) => !(id in excused))), after.match(/.*pragma.*/)![0])
      .toEqual(changes(results[index].mutants));
  }
});

test('after unproven mark, a run of mutmut has lost that mutant', (context) => {
  const folder = projectFor(context, 'mutmut', 'awkward-py');
  const results = () => {
    run(folder, 'mutmut', ['run', '--max-children', '1', 'awkward.fee.*']);
    return run(folder, 'mutmut', ['results', '--all', 'true']).stdout.match(/awkward\.fee\..*/g);
  };
  expect(results()).toHaveLength(3);
  expect(unproven(folder, 'mark', survivor(folder, '>=')!.id, '--reason', 'no total is ever exactly 50')).toMatchObject(
    { status: 0 },
  );
  expect(findings(folder).filter(({ state }) => state === 'reviewed')).toMatchObject([
    { mutant: { replacement: '>=' } },
  ]);
  expect(results()).toHaveLength(2);
  expect(findings(folder).filter(({ kind, mutant }) => kind === 'review' || mutant?.replacement === '>=')).toEqual([]);
});
