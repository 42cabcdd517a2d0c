import type { Step } from '../model/run';
import type { Package } from './package';

/** What a test run is to write. It always writes a test report. */
export interface TestRequest {
  readonly coverage: boolean;
  /** The absolute folder that gets the reports. */
  readonly into: string;
  /** Only the tests count, so linters and coverage thresholds are passed over where they can be. */
  readonly trial?: boolean;
}

/** What a fresh CI machine needs before it can test a package with coverage. */
export interface CiSetup {
  /** GitHub's action that installs the toolchain, with its inputs as YAML. */
  readonly action?: { readonly uses: string; readonly with: string };
  /** Debian's packages that do the same. */
  readonly debian: readonly string[];
  /** Shell commands that install the package's dependencies, and their folder from the root. */
  readonly commands: readonly string[];
  readonly folder: string;
}

/** One way to build and test a project. Add it to `registry.ts`. */
export interface Toolchain {
  readonly name: string;
  /** The family of languages whose tests it runs. */
  readonly family?: string;
  readonly manifests: readonly string[];
  /** The manifests that make their folder a package with figures and floors of its own, if not all of them do. */
  readonly packageManifests?: readonly string[];
  /** Whether a run in the outer package also tests the inner one, as in a Cargo workspace. */
  readonly takesIn?: (outer: Package, inner: Package) => boolean;
  /** Whether the outer package names the inner one as a member of its workspace, though it may not run its tests. */
  readonly lists?: (outer: Package, inner: Package) => boolean;
  /** The files in which it records the versions of dependencies, and which it writes when it runs. */
  readonly lockFiles?: readonly string[];
  /** Matches its lock files, and the files with settings of its tests or of a mutation tool. */
  readonly settings?: RegExp;
  /** Its output folder, the folders of reports in that, and the manifests it lies beside if not all of them. */
  readonly buildTree?: { readonly name: string; readonly reports?: string[]; readonly beside?: string[] };
  /** Folders of dependencies, caches and test data, which discovery never enters. */
  readonly foreignFolders?: readonly string[];
  /** Folders that it can make again or do without, which a scratch copy of the project leaves out. */
  readonly caches?: readonly string[];
  /** Names that mark the folder which holds them as an environment of installed packages. */
  readonly environmentMarks?: readonly string[];
  /**
   * For doctests in documents: `saidIn` matches the files that can enable them, and `says` tells whether such a file
   * does so for a document.
   */
  readonly documentTests?: { readonly saidIn: RegExp; readonly says: (text: string, document: string) => boolean };
  /** Matches the paths of the libraries that it installs. */
  readonly dependencies?: RegExp;
  /** Whether any of a package's own files holds tests. */
  readonly hasTests?: (home: Package) => boolean;
  /** `alsoInstall` lists further tools to install, such as the package's mutation tool. */
  readonly inCi?: (home: Package, alsoInstall: readonly string[]) => CiSetup;
  /** Null for a package that has no command to run its tests with. */
  readonly testStep?: (home: Package, request: TestRequest) => Step | null;
}
