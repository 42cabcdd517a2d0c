import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { toolCache } from './dependencies.mjs';

const windows = process.platform === 'win32';
const pythonBin = windows ? 'Scripts' : 'bin';

/**
 * Each set of tools has a folder in the tool cache. `needs` is the program that installs it. Maven's plug-ins and
 * godog are not here, because the projects that use them name them as dependencies.
 */
const toolSets = [
  {
    name: 'python',
    needs: 'python3',
    bin: pythonBin,
    steps: (folder) => [
      ['python3', '-m', 'venv', folder],
      [
        join(folder, pythonBin, 'pip'),
        'install',
        '-q',
        'mutmut==3.10.0',
        'pytest==9.2.0',
        'coverage==7.18.0',
        'pytest-cov==7.1.0',
      ],
    ],
  },
  {
    name: 'cargo-mutants',
    needs: 'cargo',
    bin: 'bin',
    steps: (folder) => [['cargo', 'install', '--locked', '--root', folder, 'cargo-mutants@27.1.0']],
  },
  {
    name: 'rust-coverage',
    needs: 'cargo',
    bin: 'bin',
    steps: (folder) => {
      const tools = ['cargo-llvm-cov@0.8.5', 'cargo-nextest@0.9.132'];
      if (!isOnPath('micromamba')) {
        return [
          ['rustup', 'component', 'add', 'llvm-tools'],
          ['cargo', 'install', '--locked', '--root', folder, ...tools],
        ];
      }
      // Ready-made builds save a quarter of an hour. llvm-cov must be of the LLVM release that rustc uses.
      const llvm = /LLVM version: (\d+)/.exec(spawnSync('rustc', ['-vV'], { encoding: 'utf8' }).stdout ?? '')?.[1];
      const packages = [...tools.map((tool) => tool.replace('@', '=')), `llvm-tools=${llvm}`];
      return [['micromamba', 'create', '-q', '-y', '-p', folder, '-c', 'conda-forge', ...packages]];
    },
  },
  {
    name: 'gremlins',
    needs: 'go',
    bin: 'bin',
    steps: () => [['go', 'install', 'github.com/go-gremlins/gremlins/cmd/gremlins@v0.6.0']],
  },
  { name: 'go', needs: 'go', bin: 'bin', steps: () => [['go', 'install', 'gotest.tools/gotestsum@v1.13.0']] },
  {
    name: 'actionlint',
    needs: 'go',
    bin: 'bin',
    steps: () => [['go', 'install', 'github.com/rhysd/actionlint/cmd/actionlint@v1.7.7']],
  },
  {
    name: 'prettier',
    needs: 'npm',
    bin: join('node_modules', '.bin'),
    steps: (folder) => [['npm', 'install', '--silent', '--prefix', folder, 'prettier@3']],
  },
  {
    name: 'ruff',
    needs: 'python3',
    bin: 'bin',
    steps: (folder) => [['python3', '-m', 'pip', 'install', '-q', '--target', folder, 'ruff']],
  },
  {
    name: 'test-runners',
    needs: 'npm',
    bin: join('node_modules', '.bin'),
    steps: (folder) => [
      ['npm', 'install', '--silent', '--prefix', folder, 'jest@29', 'mocha@10', 'ava@6', 'c8@10', 'nyc@17'],
    ],
  },
  {
    name: 'stryker-jest',
    needs: 'npm',
    bin: 'none',
    steps: (folder) => [
      [
        'npm',
        'install',
        '--silent',
        '--prefix',
        folder,
        'jest@29',
        '@stryker-mutator/core@9',
        '@stryker-mutator/jest-runner@9',
      ],
    ],
  },
  {
    name: 'gradle',
    needs: 'micromamba',
    bin: 'bin',
    steps: (folder) => [
      ['micromamba', 'create', '-q', '-y', '-p', folder, '-c', 'conda-forge', '--no-deps', 'gradle=9.3.1'],
    ],
  },
  {
    name: 'cucumber',
    needs: 'npm',
    bin: join('node_modules', '.bin'),
    steps: (folder) => [['npm', 'install', '--silent', '--prefix', folder, '@cucumber/cucumber@11.3.0']],
  },
];

/** Installs what is missing, of all sets or of those named. Returns a sentence for each that could not be had; its tests then skip. */
export function installRealTools(...names) {
  return toolSets.flatMap((set) => ((names.length === 0 || names.includes(set.name)) && install(set)) || []);
}
/** The environment in which the installed tools are found. */
export function realToolsEnvironment() {
  const llvm = (program) => join(toolCache, 'rust-coverage', 'bin', program);
  return {
    ...process.env,
    PATH: [...toolSets.map((set) => join(toolCache, set.name, set.bin)), process.env.PATH].join(delimiter),
    ...(existsSync(llvm('llvm-cov')) && { LLVM_COV: llvm('llvm-cov'), LLVM_PROFDATA: llvm('llvm-profdata') }),
  };
}

function install({ name, needs, steps }) {
  if (!isOnPath(needs)) return `The ${name} tools need \`${needs}\`, which is not on PATH.`;
  const folder = join(toolCache, name);
  const commands = steps(folder);
  // The stamp holds the commands, so that a new version or an interrupted install is done again.
  const stamp = join(toolCache, `${name}.installed`);
  const wanted = JSON.stringify(commands);
  if (existsSync(folder) && existsSync(stamp) && readFileSync(stamp, 'utf8') === wanted) return null;
  console.error(`Installing the ${name} tools in ${folder}`);
  mkdirSync(toolCache, { recursive: true });
  for (const [program, ...args] of commands) {
    const env = { ...process.env, GOBIN: join(folder, 'bin') };
    const { status } = spawnSync(program, args, { env, stdio: ['ignore', 2, 2], shell: windows && program === 'npm' });
    if (status !== 0) return `\`${[program, ...args].join(' ')}\` failed, so the ${name} tools are missing.`;
  }
  writeFileSync(stamp, wanted);
  return null;
}

function isOnPath(program) {
  const names = windows ? [`${program}.exe`, `${program}.cmd`] : [program];
  return (process.env.PATH ?? '')
    .split(delimiter)
    .some((folder) => names.some((name) => existsSync(join(folder, name))));
}
