import { ancestorsOf, joinPath } from '../base/paths';
import type { ProjectFiles } from '../model/project-files';
import type { Step } from '../model/run';

/** What is installed. Paths are absolute, with `/`. Asking starts no process. */
export interface Machine {
  readonly root: string;
  exists(path: string): boolean;
  readText(path: string): string | null;
  /** In one of `folders`, or else on the PATH. */
  findProgram(name: string, folders: readonly string[]): string | null;
  variable(name: string): string | undefined;
}

/** Where `run` keeps its own files in a package. It holds a `.gitignore` that hides it. */
export const ownFolder = 'reports/unproven';

/** A folder in which one toolchain runs. Paths start from that folder. */
export class Package {
  /** Its files, without those of `nested`. */
  files: readonly string[] = [];
  /** The packages of the same toolchain inside it that run by themselves, or not at all. */
  nested: readonly string[] = [];

  constructor(
    readonly folder: string,
    private readonly project: ProjectFiles,
    readonly machine: Machine,
    /** Its commands may run in a copy of the project, so they name what is installed by absolute paths. */
    private readonly isCopied = false,
  ) {}

  has(file: string): boolean {
    return this.project.has(joinPath(this.folder, file));
  }

  /** Empty for a file that is missing. */
  read(file: string): string {
    return this.project.text(joinPath(this.folder, file))?.text ?? '';
  }

  hasProgram(name: string, folders: readonly string[] = []): boolean {
    return this.machine.findProgram(name, folders) !== null;
  }

  /** The nearest such file in this folder or above it, up to the root or else anywhere, as a command names it. */
  installed(file: string, within: 'root' | 'disk' = 'root'): string | null {
    const levels = ancestorsOf(within === 'root' ? this.folder : this.absolute('')).length;
    const paths = Array.from({ length: levels }, (_, level) => '../'.repeat(level) + file);
    const found = paths.find((path) => this.machine.exists(this.absolute(path)));
    return found === undefined ? null : this.isCopied ? this.absolute(found) : found;
  }

  absolute(path: string): string {
    return /^(?:\/|\w:)/.test(path) ? path : joinPath(this.machine.root, this.folder, path);
  }

  /** A step of this package that runs its tests. */
  step(
    tool: string,
    { coverage }: { readonly coverage: boolean },
    rest: Omit<Step, 'tool' | 'folder' | 'kinds'>,
  ): Step {
    return { tool, folder: this.folder, kinds: coverage ? ['tests', 'coverage'] : ['tests'], ...rest };
  }
}

/** Where a test report goes: to the folder that was asked for, or to its usual place. */
export function reportPath({ into }: { readonly into?: string }, usual: string): string {
  return into === undefined ? usual : joinPath(into, usual.replace(/.*\//, ''));
}
