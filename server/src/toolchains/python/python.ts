import type { Toolchain } from '../toolchain';
import { pythonInCi } from './in-ci';
import { pyprojectTable } from './pyproject';
import { holdsTests, testStep } from './tests';

const packageManifests = ['pyproject.toml', 'setup.py', 'setup.cfg'];

/** `site-packages` is not given as `dependencies`, since the project's own package is often installed there. */
export const python: Toolchain = {
  name: 'Python',
  family: 'python',
  manifests: [...packageManifests, 'pytest.ini', 'requirements.txt', 'manage.py'],
  packageManifests,
  buildTree: { name: 'build', beside: packageManifests },
  foreignFolders: ['.venv', 'site-packages', '.tox', '.nox', '__pycache__', '.mypy_cache'],
  caches: ['.tox', '.nox', '__pycache__', '.mypy_cache', '.pytest_cache', '.ruff_cache'],
  environmentMarks: ['pyvenv.cfg', 'conda-meta'],
  takesIn: (_, inner) => ![...packageManifests, 'pytest.ini', 'manage.py'].some((name) => inner.has(name)),
  documentTests: {
    saidIn: /(?:^|\/)(?:pyproject\.toml|\.?pytest\.(?:ini|toml)|tox\.ini|setup\.cfg|conftest\.py|test_?\w*doc\w*\.py)$/,
    says: (text) =>
      /doctest-glob|DocFileSuite|testfile\(|[Ss]ybil|markdown-docs|codeblocks|mktestdocs|find_examples/.test(text),
  },
  settings:
    /(?:^|\/)(?:pyproject\.toml|setup\.cfg|tox\.ini|\.?pytest\.(?:ini|toml)|conftest\.py|(?:uv|poetry|pdm|Pipfile)\.lock|requirements[\w-]*\.txt)$/,
  lockFiles: ['uv.lock'],
  lists: (outer) => pyprojectTable(outer, 'tool', 'uv', 'workspace') !== null,
  hasTests: ({ files }) => files.some(holdsTests),
  testStep,
  inCi: pythonInCi,
};
