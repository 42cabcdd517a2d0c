import { commandLine } from '../../base/command-line';
import type { Package } from '../package';
import type { CiSetup } from '../toolchain';
import { pyprojectTable } from './pyproject';
import { testStep } from './tests';

/** Makes `.venv` in the package, where a run looks first. */
export function pythonInCi(home: Package, alsoInstall: readonly string[]): CiSetup {
  const usesPytest = testStep(home, { coverage: false, into: '' })?.tool === 'pytest';
  const tools = ['coverage', ...(usesPytest ? ['pytest'] : []), ...alsoInstall].join(' ');
  const pip = '.venv/bin/python -m pip install';
  const managed: Record<string, string[]> = {
    'uv.lock': ['pipx run uv sync --locked --all-extras', `pipx run uv pip install ${tools}`],
    'poetry.lock': ['POETRY_VIRTUALENVS_IN_PROJECT=1 pipx run poetry install --all-extras', `${pip} ${tools}`],
  };
  const commands = Object.entries(managed).find(([lock]) => home.has(lock))?.[1] ?? [
    'python3 -m venv .venv',
    `${pip} --upgrade pip`,
    `${pip} ${[commandLine(requirementsOf(home)), tools].filter(Boolean).join(' ')}`,
  ];
  const version = home.has('.python-version') ? home.read('.python-version').trim() : '3.13';
  const action = { uses: 'actions/setup-python@v5', with: `{ python-version: ${JSON.stringify(version)} }` };
  return { action, debian: ['python3-venv', 'pipx'], commands, folder: home.folder };
}

const forTests = /^(?:tests?|testing|dev)$/;

/** The package itself, and the first extra, group or file that is named for its tests. */
function requirementsOf(home: Package): string[] {
  const namedForTests = (...table: string[]): string | undefined =>
    Object.keys(pyprojectTable(home, ...table) ?? {})
      .filter((name) => forTests.test(name))
      .sort()
      .at(-1);
  const [extra, group] = [namedForTests('project', 'optional-dependencies'), namedForTests('dependency-groups')];
  const isInstallable =
    home.has('setup.py') || ['project', 'build-system'].some((table) => pyprojectTable(home, table));
  const files = home.files.filter((file) =>
    /^(?:(?:tests?|dev)[-_/])?requirements(?:[-_/](?:tests?|dev))?\.txt$/.test(file),
  );
  return [
    ...(isInstallable ? ['--editable', extra === undefined ? '.' : `.[${extra}]`] : []),
    ...(group === undefined ? [] : ['--group', group]),
    ...files.flatMap((file) => ['--requirement', file]),
  ];
}
