import type { Node } from '@vscode/tree-sitter-wasm';
import type { Range, SourceText } from '../base/source-text';
import type { ReportedTest } from '../model/facts';
import type { FunctionSite, KnownConstruct, Outline, SkipConstruct, TestSite } from '../model/outline';
import type { ProjectFiles } from '../model/project-files';
import type { Unit } from '../model/results';
import type { Piece } from './excerpt';
import type { Lexicon } from './lexer';
import type { StatementRules } from './statements';

/** One programming language. Add it to `registry.ts`, and nothing else needs to know its name. */
export interface Language {
  readonly id: string;
  /** Each with its dot. */
  readonly extensions: readonly string[];
  lexicon(file: string): Lexicon;
  /** Shared by the languages that the same tools measure. Left out where no coverage or mutation tool does. */
  readonly family?: string;
  /** Base names of test code, besides the conventions that `isTestCode` applies to every language. */
  readonly testNames?: RegExp;
  /** Matches the paths in folders of test code, besides those same conventions. */
  readonly testFolders?: RegExp;
  /** Base names of build scripts, which no tool measures. */
  readonly buildScripts?: RegExp;
  /** Text whose presence means that a file of product code also holds tests. */
  readonly inlineTestMark?: string;
  /** The test code within a file of product code. */
  inlineTests?(text: string): Range[];
  /** Each folder is a package, whether or not it has a manifest. */
  readonly folderIsPackage?: true;
  /** Base names that no build writes at the top of its output folder, so a folder that holds one is source. */
  readonly neverBuilt?: RegExp;
  /** Omitted if the default rules will do: split at brackets and operators, and count every statement as executable. */
  readonly statements?: StatementRules;
  /** A cheap search that is true for every text in which `reader` would find a construct. */
  mayHoldSkip(file: string, text: string): boolean;
  /** Finds the start of most tests without parsing. The last group that matches is the test's name. */
  readonly testStarts?: RegExp;
  readonly reader: TreeReader | TextReader;
  /** Null where no runner reports this language's tests. */
  readonly naming: TestNaming | null;
}

export interface TreeReader {
  /** The name in `tree-sitter-<name>.wasm`. */
  grammar(file: string): string;
  readTree(root: Node, file: string, text: SourceText): Sites;
  /** Lets the scan for skips parse less than the whole file. Null for a text that cannot safely be cut up. */
  pieces?(file: string, text: string): Piece[] | null;
}

export interface TextReader {
  readText(file: string, text: SourceText): Sites;
}

/** Each list is in the order of the source. */
export interface Sites {
  readonly tests: readonly DeclaredTest[];
  readonly constructs: readonly ScopedConstruct[];
  readonly functions: readonly FunctionSite[];
}

export type OutlinedConstruct = ScopedConstruct & KnownConstruct;

export interface FileOutline extends Sites, Pick<Outline, 'printsMarker'> {
  readonly constructs: readonly OutlinedConstruct[];
  /** Only in the extent `digests`. */
  readonly digests?: FileDigests;
}

export interface FileDigests extends TestDigests {
  readonly units: readonly Unit[];
}

export interface TestDigests {
  /** A test's digest excludes its title, and includes the hooks and marks that apply to it. */
  readonly tests: readonly (Range & { readonly titles: readonly string[]; readonly digest: string })[];
  /** The digests of the imports and declarations beside the tests. Adding one does not count as changing a test. */
  readonly helpers: readonly string[];
}

export interface DeclaredTest extends TestSite {
  /** `titles` as a runner would report them, with `anyText` for each part that is only known at run time. */
  readonly patterns: readonly string[];
  /** Another name that runners may use for the last title. */
  readonly displayName?: string;
  /** The code of a doctest. Its title holds only its position among the examples, so the code identifies it. */
  readonly example?: string;
}

export interface ScopedConstruct extends SkipConstruct {
  /** The test, suite, helper function or file that it sits on or in. */
  readonly scope: Range;
  /**
   * Which reported skips it can explain. `within`: those of every test in its scope. `own`: only that of the test
   * which is its scope. `others`: those outside its scope. `callers`: those of tests that use the helper function.
   * `folder`: those of every test in and under the file's folder. `none`: its tests never appear in a report as skipped.
   */
  readonly reach: 'within' | 'own' | 'others' | 'callers' | 'folder' | 'none';
}

export type ConstructPlace = Pick<ScopedConstruct, 'titles' | 'scope' | 'reach'>;

/** How a language's runners name its tests. */
export interface TestNaming {
  /** Its tests may be in the report of another language's runner, as Cucumber's are in Surefire's. */
  readonly isGuest?: true;
  /** Matches a class name that is really the path of the test's file. */
  readonly groupIsPath?: RegExp;
  /** Makes the search that lists the files which may hold a test, for reports that give no usable path. */
  finder(project: TestProject): (test: ReportedTest) => readonly string[];
  /** Every test of this file that the reported one may be. */
  match(test: ReportedTest, file: string, outline: FileOutline, text: SourceText): TestMatch[];
}

export interface TestProject {
  readonly files: ProjectFiles;
  /** The project's files in this language. */
  sources(): readonly string[];
  resolve(reportPath: string): string | null;
  goPackageFolder(importPath: string): string | null;
}

export interface TestMatch {
  readonly site: DeclaredTest;
  /** For the test's id: with parameters as reported, and the same whichever runner reported it. */
  readonly titles: readonly string[];
  /** False if only a part of the name matches, or only a title that is built at run time. */
  readonly certain: boolean;
  /** How much of the reported name the source spells out, where that can differ between matches. */
  readonly spelled?: number;
}
