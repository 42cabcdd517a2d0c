import type { Toolchain } from './toolchain';

export const python: Toolchain = {
  name: 'Python',
  manifests: ['pyproject.toml', 'setup.py', 'setup.cfg', 'pytest.ini', 'requirements.txt'],
  buildTree: { name: 'build', beside: ['pyproject.toml', 'setup.py', 'setup.cfg'] },
  foreignFolders: ['.venv', 'site-packages', '.tox', '.nox', '__pycache__', '.mypy_cache'],
  commands: () => ({
    coverage: 'coverage run --branch -m pytest && coverage json',
    mutation: 'mutmut run',
    tests: 'pytest --junitxml=junit.xml',
  }),
};
