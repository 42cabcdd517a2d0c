import type { Package } from '../../toolchains/package';
import { cargoFolders, cargoObstacle } from '../../toolchains/cargo/cargo';
import { mutationKinds, type MutationRunner, narrowRun, type Target } from '../run';

export const runCargoMutants: MutationRunner = {
  toolchains: ['Rust'],
  mutates: /\.rs$/,
  standingIn: (home) =>
    home.installed('.cargo/mutants.toml') !== null || /^mutants\b/m.test(home.read('Cargo.toml'))
      ? 'used'
      : cargoObstacle(home, 'cargo-mutants') === undefined
        ? 'installed'
        : null,
  steps(home, narrowing, place) {
    const into = place.nextFolder();
    const own = home.argumentsFor('cargo').map((word) => `--cargo-arg=${word}`);
    const words = ['cargo', 'mutants', '--workspace', '--caught', '--unviable', ...own, '--output', into];
    const step = {
      tool: 'cargo-mutants',
      folder: home.folder,
      into,
      kinds: mutationKinds,
      programFolders: cargoFolders(home),
      obstacle: cargoObstacle(home, 'cargo-mutants'),
      // cargo-mutants exits with 2 when mutants were missed, and with 3 when some timed out.
      isHarmless: (status: number) => status === 2 || status === 3,
      testsFailed: /cargo test failed in an unmutated tree/,
    };
    if (narrowing === null) return [{ ...step, commands: [{ words }] }];
    const { targets } = narrowing;
    const diff = `${into}/lines.diff`;
    return [
      {
        ...step,
        commands: [{ words: [...words, '--in-diff', diff] }],
        inputs: { [diff]: targets.map((target) => diffOf(target, home)).join('') },
        narrow: narrowRun(home, narrowing, /No mutants (?:to filter|found)|Found 0 mutants/),
      },
    ];
  },
};

/** A diff that adds the wanted lines, which is the only way to name lines to cargo-mutants. */
function diffOf({ file, lines }: Target, home: Package): string {
  const text = home
    .read(file)
    .replace(/\r?\n$/, '')
    .split(/\r?\n/);
  let added = 0;
  const hunks = (lines ?? [{ first: 1, last: text.length }]).map(({ first, last }) => {
    const own = text.slice(first - 1, last);
    const header = `@@ -${first - 1 - added},0 +${first},${own.length} @@\n`;
    added += own.length;
    return own.length === 0 ? '' : header + own.map((line) => `+${line}\n`).join('');
  });
  return `--- a/${file}\n+++ b/${file}\n${hunks.join('')}`;
}
