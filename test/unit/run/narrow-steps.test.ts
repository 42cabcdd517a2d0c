import { describe, expect, test } from 'vitest';
import { runCargoMutants } from '../../../server/src/mutators/cargo-mutants/run';
import { runMutmut } from '../../../server/src/mutators/mutmut/run';
import { runStryker } from '../../../server/src/mutators/stryker/run';
import { read } from '../../support/cli';
import { fixtures } from '../../support/scratch';
import { madePackage, narrowedTo, placeFor } from './made-package';

describe('cargo-mutants', () => {
  const stepFor = (text: string, ...targets: Parameters<typeof narrowedTo>) =>
    runCargoMutants.steps(madePackage({ 'a.rs': text, 'b.rs': 'z\n' }), narrowedTo(...targets), placeFor('Rust'))[0];

  test('is given one diff of all the files, and a folder of its own for the report', () => {
    const { commands, inputs } = stepFor('a\n', { file: 'a.rs' }, { file: 'b.rs' });
    expect(commands.map(({ words }) => words.join(' '))).toEqual([
      'cargo mutants --workspace --caught --unviable --output /out/1 --in-diff /out/1/lines.diff',
    ]);
    expect(inputs).toEqual({
      '/out/1/lines.diff': '--- a/a.rs\n+++ b/a.rs\n@@ -0,0 +1,1 @@\n+a\n--- a/b.rs\n+++ b/b.rs\n@@ -0,0 +1,1 @@\n+z\n',
    });
  });

  const range = (first: number, last: number) => ({ first, last });
  test.for([
    ['two ranges', 'a\nb\nc\nd\ne\n', [range(2, 3), range(5, 5)], '@@ -1,0 +2,2 @@\n+b\n+c\n@@ -2,0 +5,1 @@\n+e\n'],
    ['a whole file with CRLF', 'a\r\nb\r\n', null, '@@ -0,0 +1,2 @@\n+a\n+b\n'],
    ['a last line without an end', 'a\nb', [range(2, 2)], '@@ -1,0 +2,1 @@\n+b\n'],
    ['ranges past the end', 'a\nb\n', [range(2, 4), range(7, 8)], '@@ -1,0 +2,1 @@\n+b\n'],
  ] as const)('the diff for %s adds just those lines', ([, text, lines, hunks]) => {
    expect(stepFor(text, { file: 'a.rs', lines }).inputs['/out/1/lines.diff']).toBe(`--- a/a.rs\n+++ b/a.rs\n${hunks}`);
  });
});

describe('mutmut', () => {
  const file = 'src/fines/late.py';
  const written = Object.fromEntries(
    [file, `${file}.meta`, 'mutmut-stats.json'].map((name) => [name, read(fixtures, `py-fines/mutants/${name}`)]),
  );
  const meta = JSON.parse(written[`${file}.meta`]);
  const within = (name: string) => ({
    file,
    lines: [{ first: 1, last: 1 }],
    functions: [{ name, first: 1, last: 2, isWanted: true }],
  });
  const stepFor = (target: Parameters<typeof narrowedTo>[0], folder = 'mutants') => {
    const home = madePackage({ [file]: '', 'setup.cfg': `[mutmut]\nmutants_dir = ${folder}\n` });
    return runMutmut.steps(home, narrowedTo(target), placeFor('Python'))[0];
  };
  const keptOf = (target: Parameters<typeof narrowedTo>[0]) =>
    stepFor(target, 'work').inCopy.keep((path) => written[/^work\/(.*)/.exec(path)?.[1]] ?? null, []);

  test.for([
    ['a function', within('fine'), '.x_fine__'],
    ['a method', within('Account.__init__'), '.xǁAccountǁ__init____'],
    ['a whole file', { file }, '.'],
  ] as const)('of a run on %s, only the verdicts that were asked for are kept', ([, target, part]) => {
    const asked = Object.entries(meta.exit_code_by_key).filter(([key]) => key.includes(part));
    expect(keptOf(target)).toEqual({
      [`mutants/${file}.meta`]: JSON.stringify({ ...meta, exit_code_by_key: Object.fromEntries(asked) }),
      [`mutants/${file}`]: written[file],
      'mutants/mutmut-stats.json': written['mutmut-stats.json'],
    });
  });

  test.for([within('fin'), { file: 'src/fines/other.py' }])(
    'nothing is kept for %j, which has no mutants',
    (target) => {
      expect(keptOf(target)).toEqual({});
    },
  );

  test("is not started where it would overwrite the project's results", () => {
    expect(stepFor({ file }, '../shared').obstacle).toBe(
      "mutmut's mutants_dir is ../shared, outside the package, where a run would overwrite your results.",
    );
  });
});

test("Stryker's narrow configuration imports the project's own script", () => {
  const home = madePackage({ 'package.json': '{}', 'stryker.config.mjs': '' });
  const [{ inputs }] = runStryker.steps(home, narrowedTo({ file: 'a.js' }), placeFor('JavaScript'));
  expect(inputs['/out/1/stryker.config.mjs']).toContain('import(pathToFileURL("/p/pkg/stryker.config.mjs"))');
});
