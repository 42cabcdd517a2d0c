// What it takes for each toolchain to load the files of a copy, and to leave the project alone.

export interface CopyFolders {
  /** The real path of what is copied. */
  readonly original: string;
  readonly copy: string;
  /** Where Cargo builds the copy. */
  readonly buildFolder: string;
}

/** `pythonPath` has the folder that holds `pythonStartup` as `sitecustomize.py`, in front of the user's own PYTHONPATH. */
export function variablesInCopy(
  { original, copy, buildFolder }: CopyFolders,
  pythonPath: string,
): Record<string, string> {
  return {
    // In a shared target folder, the user's next `cargo test` would take the faulty build for current.
    CARGO_TARGET_DIR: buildFolder,
    CARGO_BUILD_BUILD_DIR: buildFolder,
    PYTHONPATH: pythonPath,
    // Bytecode is trusted by size and whole seconds, and would also be written beside the original.
    PYTHONDONTWRITEBYTECODE: '1',
    // `uv run` would install the copy into the shared environment, and pnpm would do the like.
    UV_NO_SYNC: '1',
    pnpm_config_verify_deps_before_run: 'false',
    UNPROVEN_ORIGINAL: original,
    UNPROVEN_COPY: copy,
  };
}

/**
 * `sitecustomize.py`, which redirects imports to the copy. An editable install points at the original through a `.pth`
 * file or an import finder, and Python runs this file after setting up both.
 */
export const pythonStartup = `import os
import sys


def _redirect():
    original, copy = os.environ.get("UNPROVEN_ORIGINAL"), os.environ.get("UNPROVEN_COPY")
    if not original or not copy:
        return

    def moved(path):
        real = os.path.realpath(path) + os.sep
        if not os.path.normcase(real).startswith(os.path.normcase(original + os.sep)):
            return path
        twin = (copy + real[len(original):]).rstrip(os.sep)
        # A virtual environment is only linked, and a file that the copy lacks must stay missing.
        return twin if (os.path.realpath(twin) + os.sep).startswith(copy + os.sep) else path

    class Moved:
        def __init__(self, finder):
            self.finder = finder

        def __getattr__(self, name):
            return getattr(self.finder, name)

        def find_spec(self, name, path=None, target=None):
            spec = self.finder.find_spec(name, path, target)
            if spec is None or not spec.has_location or moved(spec.origin) == spec.origin:
                return spec
            if not os.path.exists(moved(spec.origin)):
                return None
            from importlib.util import spec_from_file_location

            folders = spec.submodule_search_locations
            folders = None if folders is None else [moved(folder) for folder in folders]
            return spec_from_file_location(name, moved(spec.origin), submodule_search_locations=folders)

    sys.path[:] = [moved(path) if os.path.isabs(path) else path for path in sys.path]
    sys.meta_path[:] = [
        Moved(finder) if "editable" in getattr(finder, "__module__", "") else finder for finder in sys.meta_path
    ]


def _run_the_hidden_one():
    from importlib.machinery import PathFinder

    here = os.path.dirname(os.path.abspath(__file__))
    spec = PathFinder.find_spec("sitecustomize", [path for path in sys.path if os.path.abspath(path) != here])
    if spec is not None and spec.loader is not None:
        from importlib.util import module_from_spec

        spec.loader.exec_module(module_from_spec(spec))


_redirect()
_run_the_hidden_one()
`;
