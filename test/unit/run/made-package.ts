import { Package } from '../../../server/src/toolchains/package';
import type { Narrowing, Target } from '../../../server/src/mutators/run';
import { memoryFiles } from '../../support/memory-files';

/** The package `/p/pkg` with these files, on a machine that has every program but those in `without`. */
export function madePackage(files: Record<string, string>, without: readonly string[] = []) {
  const fromRoot = Object.fromEntries(Object.entries(files).map(([file, text]) => [`pkg/${file}`, text]));
  const context = { files: memoryFiles(fromRoot), machine: madeMachine(fromRoot, without), scope: 'pkg' };
  const home = new Package('pkg', { ...context, ownArguments: [] });
  home.files = Object.keys(files);
  return home;
}

/** Its root is `/p`. `answers` has what each program prints when it is asked. */
export function madeMachine(files: Record<string, string>, without: readonly string[] = [], answers = {}) {
  const inside = (path: string) => path.replace(/^\/p\//, '');
  return {
    root: '/p',
    exists: (path: string) => Object.keys(files).some((file) => `${file}/`.startsWith(`${inside(path)}/`)),
    readText: (path: string) => files[inside(path)] ?? null,
    findProgram: (name: string) => (without.includes(name) ? null : `/bin/${name}`),
    variable: () => undefined,
    ask: (_folder: string, [program]: readonly string[]) => answers[program] ?? null,
  };
}

/** A target is a whole file unless it says otherwise. */
export function narrowedTo(...targets: (Partial<Target> & Pick<Target, 'file'>)[]): Narrowing {
  const whole = { lines: null, functions: [] };
  return { changedSince: null, targets: targets.map((target) => ({ ...whole, ...target })) };
}

/** Gives the steps the folders `/out/1`, `/out/2` and so on. */
export function placeFor(toolchain: string) {
  let folders = 0;
  return { toolchain, nextFolder: () => `/out/${++folders}` };
}
