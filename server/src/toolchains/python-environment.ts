import { folderOf } from '../base/paths';
import { installAdvice } from '../model/run';
import type { Package } from './package';

/** The Python environment that a package's tools are installed in. */
export interface PythonEnvironment {
  /** The words that start one of its programs. */
  start(program: string): string[];
  /** Its folder of programs, so that tests find them as in an activated environment. */
  readonly programFolders: readonly string[];
  /** What to say when one of these packages, each with a program of its name, is missing. */
  lacks(...programs: string[]): string | undefined;
}

/** The project's own virtual environment, else the one that its package manager keeps, else what is on the PATH. */
export function pythonEnvironment(home: Package): PythonEnvironment {
  const { machine } = home;
  const active = machine.variable('VIRTUAL_ENV')?.replaceAll('\\', '/');
  const own = ['.venv', 'venv', 'env'].flatMap((name) => home.installed(`${name}/pyvenv.cfg`) ?? []).map(folderOf)[0];
  const environment = own ?? active;
  const manager = managers.find(({ lock }) => home.installed(lock) !== null);
  if (environment === undefined && manager?.run !== undefined && home.hasProgram(manager.run))
    return { start: (program) => [manager.run ?? '', 'run', program], programFolders: [], lacks: () => undefined };

  const folder = ['bin', 'Scripts']
    .map((name) => `${environment}/${name}`)
    .find((path) => environment !== undefined && machine.exists(home.absolute(path)));
  const isThere = (program: string): boolean =>
    folder === undefined
      ? home.hasProgram(program)
      : ['', '.exe'].some((ending) => machine.exists(home.absolute(`${folder}/${program}${ending}`)));
  const python = folder === undefined ? (home.hasProgram('python3') ? 'python3' : 'python') : `${folder}/python`;
  return {
    start: (program) => [folder === undefined ? program : `${folder}/${program}`],
    programFolders: folder === undefined ? [] : [folder],
    lacks(...programs) {
      const missing = programs.filter((program) => !isThere(program));
      if (missing.length === 0) return undefined;
      const install = manager?.add ?? `${python} -m pip install`;
      const where = environment === undefined ? '' : ` in ${environment}`;
      return `${missing.join(' and ')} ${missing.length > 1 ? 'are' : 'is'} not installed${where}. ${installAdvice(`${install} ${missing.join(' ')}`)}`;
    },
  };
}

/** `run` is set for those that keep their environments outside the project. `uv run` would install packages. */
const managers: readonly { readonly lock: string; readonly add: string; readonly run?: string }[] = [
  { lock: 'uv.lock', add: 'uv add --dev' },
  { lock: 'poetry.lock', add: 'poetry add --group dev', run: 'poetry' },
  { lock: 'pdm.lock', add: 'pdm add --dev' },
  { lock: 'Pipfile.lock', add: 'pipenv install --dev', run: 'pipenv' },
];
