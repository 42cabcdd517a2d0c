// The tests that an edit to a runner's settings names, and so may have switched off.
import { isWithin, stemOf } from '../base/paths';
import type { TestName } from '../model/results';
import type { TestFile } from './suite';

const filter = /(?:^|[\s"'])-[kgt]\b|grep|deselect|ignore|exclude|skip|testNamePattern/i;

function wordsOn(lines: readonly string[]): Set<string> {
  return new Set(lines.flatMap((line) => line.match(/\w[\w./-]*\w/g) ?? []));
}

/** Takes the texts of one file of settings, and the files of tests that it applies to. */
export function testsNamedByEdit(before: string, today: string, files: readonly TestFile[]): TestName[] {
  const lines = [before, today].map((text) => text.split('\n'));
  const [old, current] = lines.map(wordsOn) as [Set<string>, Set<string>];
  const inFilters = wordsOn(lines.flat().filter((line) => filter.test(line)));
  const edited = [...old, ...current].filter((word) => old.has(word) !== current.has(word));
  const names = edited.filter((word) => inFilters.has(word) && word.length > 3);
  const paths = edited.filter((word) => /[./]/.test(word) || inFilters.has(word));
  return files.flatMap(({ file, tests }): TestName[] => {
    const isNamed = paths.some(
      (path) => isWithin(path, file) || `/${file}/`.includes(`/${path}/`) || stemOf(file) === path,
    );
    if (isNamed && tests.length > 0) return [{ file, titles: [] }];
    return tests.filter(({ titles }) => names.some((name) => titles.some((title) => title.includes(name))));
  });
}
