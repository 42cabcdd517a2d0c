import { baseName } from '../../base/paths';
import { type Invocation, installAdvice, type Step } from '../../model/run';
import type { Package } from '../package';
import type { TestRequest, Toolchain } from '../toolchain';

const isWorkspace = (home: Package): boolean => /^\s*\[workspace[\].]/m.test(home.read('Cargo.toml'));

export const rust: Toolchain = {
  name: 'Rust',
  family: 'rust',
  manifests: ['Cargo.toml'],
  lockFiles: ['Cargo.lock'],
  settings: /(?:^|\/)(?:Cargo\.(?:toml|lock)|\.cargo\/(?:config|mutants)\.toml)$/,
  takesIn: (outer, inner) => isWorkspace(outer) && !isWorkspace(inner) && isMember(outer, inner),
  buildTree: { name: 'target', reports: ['nextest', 'llvm-cov'] },
  dependencies: /^\/rustc\/|(?:^|\/)(?:\.cargo\/(?:registry|git)|\.rustup)\//,
  documentTests: {
    saidIn: /(?:^|\/)lib\.rs$/,
    says: (text, document) => text.includes(`${baseName(document)}")`),
  },
  hasTests: (home) => hasExamples(home) || home.files.some((file) => holdsTests(home, file)),
  testStep,
  inCi: ({ folder }, alsoInstall) => ({
    debian: ['rustup'],
    commands: [
      'rustup default stable',
      'rustup component add llvm-tools',
      ['cargo install --locked cargo-llvm-cov', ...alsoInstall].join(' '),
    ],
    folder,
  }),
};

/** Where Cargo cannot be asked, a crate inside a workspace is taken to be its member. */
function isMember(workspace: Package, crate: Package): boolean {
  const metadata = workspace.ask('cargo', 'metadata', '--no-deps', '--offline', '--format-version=1');
  const members = metadata === null ? undefined : (JSON.parse(metadata) as { packages: { manifest_path: string }[] });
  const manifest = crate.absolute('Cargo.toml');
  return members?.packages.some(({ manifest_path: path }) => path.replaceAll('\\', '/') === manifest) ?? true;
}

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

function holdsTests(home: Package, file: string): boolean {
  return file.endsWith('.rs') && (/(?:^|\/)tests\//.test(file) || /#\[[\w:]*test|cfg\(test/.test(home.read(file)));
}

function hasExamples(home: Package): boolean {
  const example = /^\s*\/\/[/!]\s*```|#!?\[doc\s*=\s*include_str/m;
  const libraries = home.files.flatMap((file) => /^(.*?)lib\.rs$/.exec(file)?.[1] ?? []);
  return home.files.some(
    (file) =>
      file.endsWith('.rs') && libraries.some((folder) => file.startsWith(folder)) && example.test(home.read(file)),
  );
}

function testStep(home: Package, request: TestRequest): Step {
  const { into } = request;
  const obstacle = cargoObstacle(home);
  const whyUnmeasured = request.coverage && obstacle === undefined ? cargoObstacle(home, 'cargo-llvm-cov') : undefined;
  // Only standard error says which crate a test is in.
  const output = { file: `${into}/cargo-test.log`, withErrors: true, appends: true } as const;
  const cargo = (...words: string[]): Invocation => ({
    words: ['cargo', ...words, '--workspace', ...home.argumentsFor('cargo'), '--', '--show-output'],
    output,
  });
  const measured = (): Invocation[] => [
    // Without --ignore-run-fail, a failed test would leave no coverage report. The log tells of the failure.
    cargo('llvm-cov', '--ignore-run-fail', '--lcov', '--output-path', `${into}/lcov.info`),
    // cargo-llvm-cov runs no documentation tests on stable Rust.
    ...(hasExamples(home) ? [cargo('test', '--doc', '--no-fail-fast')] : []),
  ];
  return home.step('cargo test', request, {
    commands: request.coverage && whyUnmeasured === undefined ? measured() : [cargo('test', '--no-fail-fast')],
    programFolders: cargoFolders(home),
    obstacle,
    whyUnmeasured,
    ...(request.coverage && whyUnmeasured === undefined && { tracer: { of: 'cargo' } }),
  });
}
