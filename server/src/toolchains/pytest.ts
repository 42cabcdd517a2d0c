import { joinPath } from '../base/paths';
import { isMeasurable } from '../languages/code';
import type { Invocation, Step } from '../model/run';
import { type Package, reportPath } from './package';
import { pythonEnvironment } from './python-environment';
import type { TestRequest } from './toolchain';

export function pytestStep(home: Package, request: TestRequest): Step | null {
  if (!home.files.some((file) => /(?:^|\/)(?:test_[^/]*|[^/]*_test|tests)\.py$/.test(file))) return null;
  const environment = pythonEnvironment(home);
  const settings = ['pyproject.toml', 'pytest.ini', 'tox.ini', 'setup.cfg'].map((file) => home.read(file)).join('\n');
  const addopts = /^addopts\s*=\s*(?:\[[^\]]*\]|"""[^]*?"""|.*(?:\r?\n[ \t].*)*)/m.exec(settings)?.[0] ?? '';
  const sources = productCode(home);
  const sandbox = mutmutFolder(home);
  const args = [
    `--junitxml=${reportPath(request, 'junit.xml')}`,
    // mutmut's folder has a copy of every test.
    ...[...(home.machine.exists(home.absolute(sandbox)) ? [sandbox] : []), ...home.nested].map(
      (folder) => `--ignore=${folder}`,
    ),
    // The tests must import this source, and not an installed copy of it.
    ...(/^pythonpath\s*=/m.test(settings) ? [] : ['-o', `pythonpath=${sources.includes('src') ? 'src .' : '.'}`]),
    // A second measurement would take over from ours, and the workers of xdist would not be measured.
    ...(/--cov\b/.test(addopts) ? ['--no-cov'] : []),
    ...(request.coverage && /[\s"'](?:-n|--numprocesses)/.test(addopts) ? ['-n0'] : []),
  ];
  const coverage = (...words: string[]): Invocation => ({ words: [...environment.start('coverage'), ...words] });
  const own = coverageSettings(home);
  const names = sources.map((source) => source.replace(/\.py$/, ''));
  // The project's own list stands if it names any of the product code.
  const listed =
    /^(?:source\w*|include)\s*=\s*(\[[^\]]*\]|.*(?:\r?\n[ \t].*)*)/m.exec(own)?.[1]?.split(/[^\w.*-]+/) ?? [];
  const inSource = home.files.flatMap((file) => /^src\/(\w+)/.exec(file)?.[1] ?? []);
  const isListed = listed.some((name) => ['.', '*', ...names, ...inSource].includes(name.replace(/(?<=.)[.*].*/, '')));
  const source = isListed || names.length === 0 ? [] : [`--source=${names.join(',')}`];
  const measured = [
    coverage('run', ...(/^branch\s*=/m.test(own) ? [] : ['--branch']), ...source, '-m', 'pytest', ...args),
    ...(/^(?:parallel\s*=\s*true|(?:patch|concurrency)\s*=.*process)/im.test(own) ? [coverage('combine')] : []),
    coverage('json', '--fail-under=0', '-o', 'coverage.json'),
  ];
  return home.step('pytest', request, {
    commands: request.coverage ? measured : [{ words: [...environment.start('pytest'), ...args] }],
    programFolders: environment.programFolders,
    obstacle: request.coverage ? environment.lacks('pytest', 'coverage') : environment.lacks('pytest'),
  });
}

const notProduct =
  /^(?:docs?|examples?|samples?|scripts?|tools|bench\w*|testing|build|mutants|\..*|(?:setup|conftest|noxfile|manage|tests)\.py)$/;

/** The folders and modules at the top of the package that hold its product code. */
export function productCode(home: Package): string[] {
  const tops = home.files
    .filter((file) => file.endsWith('.py') && isMeasurable(file))
    .map((file) => file.replace(/\/.*/, ''));
  return tops.includes('src') ? ['src'] : [...new Set(tops)].filter((name) => !notProduct.test(name));
}

/** The folder that mutmut writes to. */
export function mutmutFolder(home: Package): string {
  const settings = `${home.read('pyproject.toml')}\n${home.read('setup.cfg')}`;
  return joinPath(/^[ \t]*mutants_dir[ \t]*[=:][ \t]*["']?([^"'\r\n]+)/m.exec(settings)?.[1]?.trim() ?? 'mutants');
}

/** The text of coverage.py's `run` section. */
function coverageSettings(home: Package): string {
  const texts = ['.coveragerc', 'setup.cfg', 'tox.ini', 'pyproject.toml'].map((file) => home.read(file)).join('\n[]\n');
  const section = /^\[(?:tool\.coverage(?:\.run)?|coverage:run|run)\]([^]*?)(?=^\[|(?![^]))/gm;
  return [...texts.matchAll(section)].map(([, body = '']) => body.replace(/^run\./gm, '')).join('\n');
}
