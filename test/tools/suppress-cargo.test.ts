import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, type TestContext, test } from 'vitest';
import { SourceText } from '../../server/src/base/source-text';
import { readPattern } from '../../server/src/mutators/cargo-mutants/pattern';
import { memorySource } from '../support/memory-source';
import { write } from '../support/scratch';
import { edited, mark, moved, reasons, suppressions } from '../unit/mutators/support';
import { mutantsIn, projectFor, run } from './suppress-support';

const [file, config] = ['src/lib.rs', '.cargo/mutants.toml'];

async function open(context: TestContext) {
  const folder = projectFor(context, 'cargo-mutants', 'awkward-rust');
  const text = readFileSync(join(folder, file), 'utf8');
  const list = (files: Record<string, string>) => {
    write(folder, files);
    const { status, stdout } = run(folder, 'cargo-mutants', ['mutants', '--list']);
    return status === 0 ? stdout.split('\n').filter(Boolean) : null;
  };
  const listed = run(folder, 'cargo-mutants', ['mutants', '--list', '--json']).stdout;
  const mutants = await mutantsIn(memorySource('mutants.out/mutants.json', listed), file, text);
  return { text, list, mutants, names: mutants.map(({ id }) => id) };
}

test('for each mutant, cargo mutants --list loses exactly that one', async (context) => {
  const { text, list, mutants, names } = await open(context);
  expect(new Set(mutants.map(({ mutator }) => mutator)).size).toBe(6);
  for (const target of mutants.filter(({ mutator }) => mutator !== 'StructField')) {
    const marked = await mark({ [file]: text }, mutants, [target], 'a "reason"\nwith # everything\'');
    expect(marked.collateral).toEqual([]);
    expect(list(marked.files), marked.files[config]).toEqual(names.filter((name) => name !== target.id));
    // The tool's next report will lack the mutant, so the entry must be found sound by the source alone.
    expect(marked.files[config]).toContain('# code: ');
    expect((await suppressions(marked.files).judgeConfig(config, async () => [])).problems).toEqual([]);
  }
});

test('after the code has moved, re-pinning every entry excludes the same mutants again', async (context) => {
  const { text, list, mutants } = await open(context);
  const kept = mutants.filter(({ mutator }, index) => mutator === 'StructField' || index % 2 === 0);
  const marked = await mark(
    { [file]: text },
    mutants,
    mutants.filter((one) => !kept.includes(one)),
    'no caller can tell',
  );
  let files: Record<string, string> = { ...marked.files, [file]: `\n${text}` };
  for (let round = 0; round < mutants.length; round++) {
    const [problem] = (await suppressions(files).judgeConfig(config, async () => [])).problems;
    if (problem !== undefined) files = edited(files, problem.fixes[0].edits);
  }
  expect(list(files)).toEqual(kept.map(({ id }) => id.replace(/:(\d+)/, (_, line) => `:${Number(line) + 1}`)));
});

test('cargo-mutants does ignore an entry for a struct field', async (context) => {
  const { list, names } = await open(context);
  expect(list({ [config]: 'exclude_re = ["delete field"]' })).toEqual(names);
});

test('we read a pattern as cargo-mutants does, or say that we cannot', async (context) => {
  const { list, names } = await open(context);
  const patterns = [
    [
      'in (free|kind)$',
      'rs:\\d+:\\d{2}: replace [<>]',
      '(?i)PIN<',
      '[[:digit:]] *with',
      '\\bfmt\\b',
      'with \\^|\\{',
      'x{2}|[]|] with',
    ],
    ['', 'a||b', '(', '(?=a)', '(a)\\1', '\\Qa\\E', 'X { a }', '\\0', '[z-a]', '\\y', '*a'],
    ['[a-z&&[^b]]q', '(?x) in\\ free', '\\<free', '\\u0041', 'q**z', '\\b{start}free', 'q{ 1 }'],
  ].flat();
  for (const source of patterns) {
    const pattern = readPattern(source);
    const left = list({ [config]: `exclude_re = ['${source}']` })?.filter((name) => !name.includes('delete field'));
    const matches = pattern.kind === 'usable' ? pattern.matches : () => true;
    const expected = names.filter((name) => !name.includes('delete field') && !matches(name));
    const valid = pattern.kind === 'beyond-us' ? (left ?? 'accepted') : expected;
    expect(left, source).toEqual(pattern.kind === 'invalid' ? undefined : valid);
  }
});

test('#[mutants::skip] covers the mutants that cargo-mutants drops', async (context) => {
  const { text, list, mutants, names } = await open(context);
  for (const before of [
    'pub fn either',
    'pub mod inner',
    "impl<'a>",
    'fn fmt',
    'match (word',
    'super::Pin { tries',
    'pub const',
    'left -= 1',
    '(_, n)',
    'a > 0',
    'Err((',
  ]) {
    const start = text.indexOf(before);
    const edits = [
      {
        file,
        base: new SourceText(text),
        edits: [{ start, end: start, text: '#[cfg_attr(test, mutants::skip)] /* hangs */ ' }],
      },
    ];
    const files = edited({}, edits);
    const covered = await reasons(files, moved(mutants, edits));
    const withoutPlace = (name: string) => name.replace(/:\d+: /, ' ');
    expect(list(files)?.map(withoutPlace), before).toEqual(
      names.filter((name) => !(name in covered)).map(withoutPlace),
    );
  }
});
