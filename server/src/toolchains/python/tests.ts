// Which runner a Python project uses. Its settings are not read here: the observer asks the runner for them.
import { commandLine } from '../../base/command-line';
import { ancestorsOf, folderOf, joinPath } from '../../base/paths';
import { isMeasurable } from '../../languages/code';
import type { Step } from '../../model/run';
import type { Package } from '../package';
import { pyprojectTable } from './pyproject';
import type { TestRequest } from '../toolchain';
import { type PythonEnvironment, pythonEnvironment } from './environment';

export function holdsTests(file: string): boolean {
  return /(?:^|\/)(?:test_[^/]*|[^/]*_test|tests?)\.py$/.test(file);
}

export function testStep(home: Package, request: TestRequest): Step {
  const { coverage, trial = false } = request;
  const environment = pythonEnvironment(home);
  const { tool, starts } = runnerOf(home, environment);
  const sources = productCode(home);
  const hasOwnProgram = tool === 'pytest' && !environment.isKnown;
  // Without a virtual environment, the `pytest` on the PATH may belong to another interpreter than the `python` on the
  // PATH.
  const python = hasOwnProgram ? [] : [...environment.start('python'), '-m', 'unproven_observer'];
  const lacksRunner = tool === 'pytest' && environment.lacks('pytest') !== undefined;
  return home.step(tool, request, {
    commands: starts.map((words) => ({ words: [...python, ...words] })),
    programFolders: environment.programFolders,
    obstacle: lacksRunner ? environment.lacks('pytest', ...(coverage ? ['coverage'] : [])) : undefined,
    adviceFor: (missing) => environment.adviceFor([missing]),
    observation: {
      of: ['python'],
      reports: true,
      coverage,
      trial,
      sources: [...sources, ...home.nested.filter((folder) => !notProduct.test(folder.replace(/\/.*/, '')))],
      path: sources.includes('src') ? ['src', '.'] : ['.'],
      ignore: [mutmutFolder(home), ...home.nested],
    },
  });
}

/** `[run.args]` for a tool that starts pytest itself. */
export function pytestOptions(words: readonly string[], before = ''): Record<string, string> {
  return words.length === 0 ? {} : { PYTEST_ADDOPTS: `${before} ${commandLine(words)}`.trim() };
}

const settingsFile =
  /^(?:pyproject\.toml|tox\.ini|setup\.(?:cfg|py)|noxfile\.py|Makefile|Pipfile|(?:requirements\/)?[^/]*\.(?:txt|in)|\.github\/workflows\/.*)$/;

/** Django's runner and unittest are chosen only where nothing speaks for pytest, which can run most of their tests too. */
function runnerOf(home: Package, environment: PythonEnvironment): { tool: string; starts: string[][] } {
  const pytest = { tool: 'pytest', starts: [['pytest', ...home.argumentsFor('pytest')]] };
  const settings = home.files
    .filter((file) => settingsFile.test(file))
    .map((file) => home.read(file))
    .join('\n');
  const isConfigured = home.files.some((file) => /^\.?pytest\.(?:ini|toml)$|(?:^|\/)conftest\.py$/.test(file));
  if (isConfigured || /pytest[-_]django|^\[tool[.:]pytest|^\[pytest\]/m.test(settings)) return pytest;
  const script = ['runtests.py', 'tests/runtests.py', 'manage.py'].find((file) => /\bdjango\b/.test(home.read(file)));
  if (script !== undefined) return { tool: 'Django', starts: [[script, ...(script === 'manage.py' ? ['test'] : [])]] };
  const tests = home.files.filter(holdsTests);
  const needsPytest = (file: string): boolean =>
    /^(?:(?:async )?def test|(?:import|from) pytest\b|class Test\w*:)/m.test(home.read(file));
  const prefersPytest =
    /\bpytest\b/.test(settings) || (environment.lacks('pytest') === undefined && !/\bunittest\b/.test(settings));
  if (prefersPytest || tests.some(needsPytest) || !tests.every((file) => /(?:^|\/)test[^/]*$/.test(file)))
    return pytest;
  // unittest's discovery enters only packages, so each other folder with tests needs a command of its own.
  const topOf = (file: string): string =>
    ancestorsOf(folderOf(file)).find((folder) => !home.has(joinPath(folder, '__init__.py'))) ?? '';
  const tops = new Set(tests.filter((file) => /\bdef test|\bload_tests\b/.test(home.read(file))).map(topOf));
  const starts = [...(tops.size === 0 ? [''] : tops)].map((top) => [
    'unittest',
    'discover',
    ...(top ? ['-s', top] : []),
  ]);
  return { tool: 'unittest', starts };
}

const notProduct =
  /^(?:docs?|examples?|samples?|scripts?|tools|bench\w*|testing|build|mutants|\..*|(?:setup|conftest|noxfile|manage|tests?|runtests)\.py)$/;

/** The folders and modules at the top of the package that hold its product code. */
export function productCode(home: Package): string[] {
  const tops = home.files
    .filter((file) => file.endsWith('.py') && isMeasurable(file))
    .map((file) => file.replace(/\/.*/, ''));
  return tops.includes('src') ? ['src'] : [...new Set(tops)].filter((name) => !notProduct.test(name));
}

/** The folder that mutmut writes to. */
export function mutmutFolder(home: Package): string {
  const inSetup = /^mutants_dir[ \t]*[=:](.+)/m.exec(home.read('setup.cfg'))?.[1]?.trim();
  const folder = pyprojectTable(home, 'tool', 'mutmut')?.mutants_dir ?? inSetup;
  return joinPath(typeof folder === 'string' ? folder : 'mutants');
}
