import type { Step } from '../model/run';
import type { Package } from './package';

/** What a test run is to write. It always writes a test report. */
export interface TestRequest {
  readonly coverage: boolean;
  /** An absolute folder for the test report, in place of the usual one. */
  readonly into?: string;
}

/** One way to build and test a project. Add it to `registry.ts`. */
export interface Toolchain {
  readonly name: string;
  /** The family of languages whose tests it runs. */
  readonly family?: string;
  readonly manifests: readonly string[];
  /** The manifests that make their folder a package with figures and floors of its own, if not all of them do. */
  readonly packageManifests?: readonly string[];
  /** Whether a run in the outer package takes in the inner one, as in a Cargo workspace. */
  readonly takesIn?: (outer: Package, inner: Package) => boolean;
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
  /** Null for a package that has no tests. */
  readonly testStep?: (home: Package, request: TestRequest) => Step | null;
}
