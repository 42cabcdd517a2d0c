import { type Invocation, installAdvice, type Step } from '../model/run';
import { type Package, reportPath } from './package';
import type { TestRequest, Toolchain } from './toolchain';

const isWorkspace = (home: Package): boolean => /^\s*\[workspace[\].]/m.test(home.read('Cargo.toml'));

export const rust: Toolchain = {
  name: 'Rust',
  family: 'rust',
  manifests: ['Cargo.toml'],
  takesIn: (outer, inner) => isWorkspace(outer) && !isWorkspace(inner),
  buildTree: { name: 'target', reports: ['nextest', 'llvm-cov'] },
  dependencies: /^\/rustc\/|(?:^|\/)(?:\.cargo\/(?:registry|git)|\.rustup)\//,
  testStep,
};

/** An editor that was started from the desktop may lack this folder on its PATH. */
export function cargoFolders({ machine }: Package): string[] {
  const home =
    machine.variable('CARGO_HOME') ?? `${machine.variable('HOME') ?? machine.variable('USERPROFILE')}/.cargo`;
  return machine.findProgram('cargo', []) === null ? [`${home}/bin`] : [];
}

/** Why `cargo`, or one of its subcommands, cannot run. */
export function cargoObstacle(home: Package, subcommand?: string): string | undefined {
  const cargo = home.machine.findProgram('cargo', cargoFolders(home));
  if (cargo === null) return 'Cargo is not on the PATH. Install it from https://rustup.rs.';
  if (subcommand === undefined || home.hasProgram(subcommand, [cargo.replace(/[^/\\]+$/, '')])) return undefined;
  return `${subcommand} is not installed. ${installAdvice(`cargo install --locked ${subcommand}`)}`;
}

function testStep(home: Package, request: TestRequest): Step | null {
  const holds = (pattern: RegExp, among = home.files): boolean =>
    among.some((file) => file.endsWith('.rs') && pattern.test(home.read(file)));
  const example = /^\s*\/\/[/!]\s*```|#!?\[doc\s*=\s*include_str/m;
  const libraries = home.files.flatMap((file) => /^(.*?)lib\.rs$/.exec(file)?.[1] ?? []);
  const inLibrary = home.files.filter((file) => libraries.some((folder) => file.startsWith(folder)));
  const hasExamples = holds(example, inLibrary);
  if (
    !hasExamples &&
    !holds(/#\[[\w:]*test|cfg\(test/) &&
    !home.files.some((file) => /(?:^|\/)tests\/.*\.rs$/.test(file))
  )
    return null;
  // Only standard error says which crate a test is in.
  const output = { file: reportPath(request, 'cargo-test.log'), withErrors: true } as const;
  const cargo = (...words: string[]): Invocation => ({ words: ['cargo', ...words, '--', '--show-output'], output });
  const measured = [
    // Without --ignore-run-fail, a failed test would leave no coverage report.
    cargo('llvm-cov', '--workspace', '--ignore-run-fail', '--lcov', '--output-path', 'lcov.info'),
    // cargo-llvm-cov runs no documentation tests on stable Rust.
    ...(hasExamples
      ? [{ ...cargo('test', '--workspace', '--doc', '--no-fail-fast'), output: { ...output, appends: true } as const }]
      : []),
  ];
  return home.step(request.coverage ? 'cargo llvm-cov' : 'cargo test', request, {
    commands: request.coverage ? measured : [cargo('test', '--workspace', '--no-fail-fast')],
    programFolders: cargoFolders(home),
    obstacle: cargoObstacle(home, request.coverage ? 'cargo-llvm-cov' : undefined),
  });
}
