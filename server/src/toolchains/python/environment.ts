import { commandLine } from '../../base/command-line';
import { folderOf } from '../../base/paths';
import { installAdvice } from '../../model/run';
import type { Package } from '../package';

/** The Python environment that a package's tools are installed in. */
export interface PythonEnvironment {
  /** False where programs are only sought on the PATH. */
  readonly isKnown: boolean;
  /** The words that start one of its programs. */
  start(program: string): string[];
  /** Its folder of programs, so that tests find them as in an activated environment. */
  readonly programFolders: readonly string[];
  /** What to say when one of these packages, each with a program of its name, is missing. */
  lacks(...programs: string[]): string | undefined;
  /** The same for packages that are known to be missing. */
  adviceFor(missing: readonly string[]): string;
}

export const environmentNames = ['.venv', 'venv', 'env'];

/** The project's own virtual environment, else the one that its package manager keeps, else what is on the PATH. */
export function pythonEnvironment(home: Package): PythonEnvironment {
  const { machine } = home;
  const active = machine.variable('VIRTUAL_ENV')?.replaceAll('\\', '/');
  const own = environmentNames.flatMap((name) => home.installed(`${name}/pyvenv.cfg`) ?? []).map(folderOf)[0];
  const environment = own ?? active;
  const manager = managers.find(({ lock }) => home.installed(lock) !== null);
  const folder = ['bin', 'Scripts']
    .map((name) => `${environment}/${name}`)
    .find((path) => environment !== undefined && machine.exists(home.absolute(path)));
  const isThere = (program: string): boolean =>
    folder === undefined
      ? home.hasProgram(program)
      : ['', '.exe'].some((ending) => machine.exists(home.absolute(`${folder}/${program}${ending}`)));
  const python = folder === undefined ? (home.hasProgram('python3') ? 'python3' : 'python') : `${folder}/python`;
  const installer = (): string => {
    if (manager !== undefined && home.hasProgram(manager.add.replace(/ .*/, ''))) return manager.add;
    const pip = (program: string): string => `${commandLine([program])} -m pip install`;
    if (folder === undefined) {
      // Debian's and Homebrew's Python refuse to install anything outside an environment.
      const isGuarded = home.ask(python, '-c', isExternallyManaged)?.trim() === 'True';
      return isGuarded ? `${python} -m venv --system-site-packages .venv && ${pip('.venv/bin/python')}` : pip(python);
    }
    if (isThere('pip')) return pip(python);
    const isOfUv = /^uv *=/m.test(machine.readText(home.absolute(`${environment}/pyvenv.cfg`)) ?? '');
    if (isOfUv || home.hasProgram('uv')) return `uv pip install --python ${commandLine([python])}`;
    return `${commandLine([python])} -m ensurepip && ${pip(python)}`;
  };
  const adviceFor = (missing: readonly string[]): string => {
    const where = environment === undefined ? '' : ` in ${environment}`;
    const command = home.typed(`${installer()} ${missing.join(' ')}`);
    return `${missing.join(' and ')} ${missing.length > 1 ? 'are' : 'is'} not installed${where}. ${installAdvice(command)}`;
  };
  const { run } = manager ?? {};
  if (environment === undefined && run !== undefined && home.hasProgram(run))
    return {
      isKnown: true,
      start: (program) => [run, 'run', program],
      programFolders: [],
      lacks: () => undefined,
      adviceFor,
    };
  return {
    isKnown: folder !== undefined,
    start: (program) => [program === 'python' ? python : folder === undefined ? program : `${folder}/${program}`],
    programFolders: folder === undefined ? [] : [folder],
    lacks(...programs) {
      const missing = programs.filter((program) => !isThere(program));
      return missing.length === 0 ? undefined : adviceFor(missing);
    },
    adviceFor,
  };
}

const isExternallyManaged =
  "import os, sysconfig; print(os.path.exists(os.path.join(sysconfig.get_path('stdlib'), 'EXTERNALLY-MANAGED')))";

/** `run` is set for those that keep their environments outside the project. `uv run` would install packages. */
const managers: readonly { readonly lock: string; readonly add: string; readonly run?: string }[] = [
  { lock: 'uv.lock', add: 'uv add --dev' },
  { lock: 'poetry.lock', add: 'poetry add --group dev', run: 'poetry' },
  { lock: 'pdm.lock', add: 'pdm add --dev' },
  { lock: 'Pipfile.lock', add: 'pipenv install --dev', run: 'pipenv' },
];
