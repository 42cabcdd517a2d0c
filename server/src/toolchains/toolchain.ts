import type { ReportKind } from '../model/facts';

export type Commands = Record<ReportKind, string>;

/** One way to build and test a project. Add it to `registry.ts`. */
export interface Toolchain {
  readonly name: string;
  readonly manifests: readonly string[];
  /** One run at the top takes in the manifests below it, as in a Cargo workspace. */
  readonly coversNested?: true;
  /** Its output folder, the folders of reports in that, and the manifests it lies beside if not all of them. */
  readonly buildTree?: { readonly name: string; readonly reports?: string[]; readonly beside?: string[] };
  /** Folders of dependencies, caches and test data, which discovery never enters. */
  readonly foreignFolders?: readonly string[];
  /** Null for a manifest that has no tests of its own. */
  readonly commands?: (read: (file: string) => string, isOnlyManifest: boolean) => Partial<Commands> | null;
}
