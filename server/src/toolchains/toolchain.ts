import type { ReportKind } from '../model/facts';

export type Commands = Record<ReportKind, string>;

/** One way to build and test a project. Add it to `registry.ts`. */
export interface Toolchain {
  readonly name: string;
  readonly manifests: readonly string[];
  /** The manifests that make their folder a package with figures and floors of its own, if not all of them do. */
  readonly packageManifests?: readonly string[];
  /** One run at the top takes in the manifests below it, as in a Cargo workspace. */
  readonly coversNested?: true;
  /** Its output folder, the folders of reports in that, and the manifests it lies beside if not all of them. */
  readonly buildTree?: { readonly name: string; readonly reports?: string[]; readonly beside?: string[] };
  /** Folders of dependencies, caches and test data, which discovery never enters. */
  readonly foreignFolders?: readonly string[];
  /** Folders that it can make again or do without, which a scratch copy of the project leaves out. */
  readonly caches?: readonly string[];
  /** Names that mark the folder which holds them as an environment of installed packages. */
  readonly environmentMarks?: readonly string[];
  /** Matches the paths of the libraries that it installs. */
  readonly dependencies?: RegExp;
  /** Null for a manifest that has no tests of its own. */
  readonly commands?: (read: (file: string) => string, isOnlyManifest: boolean) => Partial<Commands> | null;
}
