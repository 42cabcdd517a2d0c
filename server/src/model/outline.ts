import type { Range } from '../base/source-text';

/** What the syntax of one source file says about its tests, skips and functions. */
export interface Outline {
  readonly tests: readonly TestSite[];
  readonly constructs: readonly KnownConstruct[];
  readonly functions: readonly FunctionSite[];
  /** The file prints a skip marker, so its constructs are a helper's and the markers account for them. */
  readonly printsMarker: boolean;
}

export interface TestSite {
  /** From the outermost suite, class or module to the test, as written: `each` templates are not filled in. */
  readonly titles: readonly string[];
  readonly isSuite: boolean;
  readonly range: Range;
  readonly nameRange: Range;
}

export type SkipPattern = 'ignore' | 'print-skip' | 't.Skip' | 'testing.Short' | 'skip' | 'only' | 'build-tag';

/** Code that lets a test pass without running. */
export interface SkipConstruct {
  readonly pattern: SkipPattern;
  /** A second pattern that excuses it: `testing.Short` for the `t.Skip` which that guards. */
  readonly alsoMatches?: SkipPattern;
  /** Its short spelling, such as `it.skipIf` or `#[ignore]`. */
  readonly label: string;
  readonly range: Range;
  /** It skips only on some machines or in some runs. */
  readonly conditional: boolean;
  readonly reason: string | null;
  /** It is the test itself, which no runner lists. The reason says why. */
  readonly neverListed?: true;
  /** The code that keeps it from running, where that lies elsewhere in the file. */
  readonly cause?: Range;
  /** The test or suite that it sits on or in; a helper function's name; none for a whole file. */
  readonly titles: readonly string[];
}

/** A construct with what a review of it records. */
export interface KnownConstruct extends SkipConstruct {
  /** Its own code, for people to read. */
  readonly code: string;
  /** Changes when its code, its condition or the test that it is on does. See `languages/fingerprints.ts`. */
  readonly fingerprint: string;
  /** The id of the test, suite or helper that it is on, without the file in front. */
  readonly holder: string;
}

export interface ConstructInFile<Construct = KnownConstruct> {
  readonly file: string;
  readonly construct: Construct;
}

export interface FunctionSite {
  /** With its class, receiver or impl type where it has one: `Cart.add`. Anonymous functions are not listed. */
  readonly name: string;
  readonly range: Range;
}
