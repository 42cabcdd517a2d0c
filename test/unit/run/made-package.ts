import { Package } from '../../../server/src/toolchains/package';
import type { Narrowing, Target } from '../../../server/src/tools/run';
import { memoryFiles } from '../../support/memory-files';

/** The package `/p/pkg` with these files, on a machine that has every program but those in `without`. */
export function madePackage(files: Record<string, string>, without: readonly string[] = []) {
  const fromRoot = Object.fromEntries(Object.entries(files).map(([file, text]) => [`pkg/${file}`, text]));
  const readText = (path: string) => fromRoot[path.slice('/p/'.length)] ?? null;
  const home = new Package('pkg', memoryFiles(fromRoot), {
    root: '/p',
    exists: (path) => readText(path) !== null,
    readText,
    findProgram: (name) => (without.includes(name) ? null : `/bin/${name}`),
    variable: () => undefined,
  });
  home.files = Object.keys(files);
  return home;
}

/** A narrow run into `out`. A target is a whole file unless it says otherwise. */
export function narrowedTo(...targets: (Partial<Target> & Pick<Target, 'file'>)[]): Narrowing {
  const whole = { lines: null, isInBase: true, functions: [] };
  return { into: 'out', changedSince: null, targets: targets.map((target) => ({ ...whole, ...target })) };
}
