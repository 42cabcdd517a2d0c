import { commandLine } from '../base/command-line';
import { ancestorsOf, isWithin, joinPath, relativeTo } from '../base/paths';
import type { SourceText } from '../base/source-text';
import type { ProjectFiles } from '../model/project-files';
import type { ArgumentTaker, OwnArguments, Step } from '../model/run';

/** What is installed. Paths are absolute, with `/`. */
export interface Machine {
  readonly root: string;
  exists(path: string): boolean;
  readText(path: string): string | null;
  /** In one of `folders`, or else on the PATH. */
  findProgram(name: string, folders: readonly string[]): string | null;
  variable(name: string): string | undefined;
  /** The standard output of a program run in a folder. Null when it fails, or when no program may be started. */
  ask(folder: string, words: readonly string[]): string | null;
}

export interface PackageContext {
  readonly files: ProjectFiles;
  readonly machine: Machine;
  /** The opened folder. */
  readonly scope: string;
  readonly ownArguments: readonly OwnArguments[];
  /** The commands may run in a copy of the project, so they name what is installed by absolute paths. */
  readonly inCopy?: boolean;
}

/** The settings whose folders hold a path. */
export function nearestFirst<Setting extends { folder: string }>(all: readonly Setting[], path: string): Setting[] {
  return all.filter(({ folder }) => isWithin(folder, path)).sort((a, b) => b.folder.length - a.folder.length);
}

/** A folder in which one toolchain runs. Paths start from that folder. */
export class Package {
  /** Its files, without those of `nested`. */
  files: readonly string[] = [];
  /** The packages of the same toolchain inside it that run by themselves, or not at all. */
  nested: readonly string[] = [];
  /** The packages inside it whose tests its command also runs. */
  members: readonly Package[] = [];
  readonly machine: Machine;

  constructor(
    readonly folder: string,
    private readonly context: PackageContext,
  ) {
    this.machine = context.machine;
  }

  /** What `[run.args]` adds here. The nearest `unproven.toml` that has the key decides. */
  argumentsFor(taker: ArgumentTaker): readonly string[] {
    return nearestFirst(this.context.ownArguments, this.folder).find((one) => one.taker === taker)?.words ?? [];
  }

  /** The whole project, as if it were one package. */
  atRoot(): Package {
    return new Package('', this.context);
  }

  ask(...words: string[]): string | null {
    return this.machine.ask(this.absolute(''), words);
  }

  /** A command as the user must type it in the opened folder, so that it runs in this one or in `above` it. */
  typed(command: string, above = ''): string {
    const [{ scope }, folder] = [this.context, joinPath(this.folder, above)];
    const path = isWithin(scope, folder) ? relativeTo(scope, folder) : this.absolute(above);
    return path === '' ? command : `cd ${commandLine([path])} && ${command}`;
  }

  has(file: string): boolean {
    return this.context.files.has(joinPath(this.folder, file));
  }

  text(file: string): SourceText | null {
    return this.context.files.text(joinPath(this.folder, file));
  }

  /** Empty for a file that is missing. */
  read(file: string): string {
    return this.text(file)?.text ?? '';
  }

  hasProgram(name: string, folders: readonly string[] = []): boolean {
    return this.machine.findProgram(name, folders) !== null;
  }

  /**
   * The nearest such file in this folder or above, up to the project's root or the disk's. The path is relative, or
   * absolute with `inCopy`.
   */
  installed(file: string, within: 'root' | 'disk' = 'root'): string | null {
    const levels = ancestorsOf(within === 'root' ? this.folder : this.absolute('')).length;
    const paths = Array.from({ length: levels }, (_, level) => '../'.repeat(level) + file);
    const found = paths.find((path) => this.machine.exists(this.absolute(path)));
    return found === undefined ? null : this.context.inCopy ? this.absolute(found) : found;
  }

  absolute(path: string): string {
    return /^(?:\/|\w:)/.test(path) ? path : joinPath(this.machine.root, this.folder, path);
  }

  /** A step of this package that runs its tests. */
  step(
    tool: string,
    { coverage, into }: { readonly coverage: boolean; readonly into: string },
    rest: Omit<Step, 'tool' | 'folder' | 'kinds' | 'into'>,
  ): Step {
    const isMeasured = coverage && rest.whyUnmeasured === undefined;
    return { tool, folder: this.folder, into, kinds: isMeasured ? ['tests', 'coverage'] : ['tests'], ...rest };
  }
}
