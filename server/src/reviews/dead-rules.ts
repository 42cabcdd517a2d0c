import { remembered } from '../base/collections';
import { baseName } from '../base/paths';
import { fnmatch, splitFnmatch } from '../base/wildcard';
import type { Language, OutlinedConstruct } from '../languages/language';
import { contains } from '../languages/nodes';
import { languageOf, mayHoldSkip } from '../languages/registry';
import type { Syntax } from '../languages/syntax';
import { anyText } from '../languages/titles';
import type { Skip } from '../model/finding';
import type { ProjectFiles } from '../model/project-files';
import { isOfConstruct } from '../languages/fingerprints';
import {
  constructFileOf,
  coversConstruct,
  coversName,
  noComponent,
  type ConstructRule,
  type Rule,
} from './allow-rules';

/**
 * Proves from the source that an allow-list rule covers nothing. A run without the skip is no proof, since another
 * machine may skip. A rule for a marker is never proved dead, since its component and name are made at run time. Make a
 * new instance for each audit.
 */
export class DeadRules {
  private readonly helpers = new Map<Language['naming'], Promise<boolean>>();

  constructor(
    private readonly files: ProjectFiles,
    private readonly syntax: Syntax,
  ) {}

  /** The cause, or null when the rule may still cover something. */
  async whyDead(rule: Rule, skips: readonly Skip[]): Promise<string | null> {
    const { fingerprint = '' } = rule;
    if (isOfConstruct(fingerprint)) {
      const file = constructFileOf(rule);
      if (!this.files.has(file)) return `${file} does not exist`;
      const isThere = (await this.constructsIn(file)).some((construct) => construct.fingerprint === fingerprint);
      if (!isThere) return `${file} no longer has the construct that was reviewed`;
    }
    if ('path' in rule) {
      const covers = coversConstruct(rule);
      return skips.some((skip) => skip.constructs.some(covers)) ? null : this.whyNoConstruct(rule);
    }
    return rule.component !== noComponent || skips.some(coversName(rule)) ? null : this.whyNoTest(rule.test);
  }

  /**
   * Empty while the rule's file exists. Otherwise that file, then the files with its base name, to which it may have
   * moved.
   */
  namesakesOfGone(rule: Rule): string[] {
    const file = constructFileOf(rule);
    return this.files.has(file) ? [] : [file, ...this.files.named(baseName(file))];
  }

  private async whyNoConstruct(rule: ConstructRule): Promise<string | null> {
    const { prefix, rest } = splitFnmatch(rule.path);
    const matched =
      rest === '' ? [prefix].filter((file) => this.files.has(file)) : this.files.all().filter(fnmatch(rule.path));
    if (matched.length === 0) return `no file matches ${rule.path}`;
    const scanned = matched.filter((file) => languageOf(file) !== null);
    const covers = coversConstruct(rule);
    for (const file of scanned) {
      const constructs = await this.constructsIn(file);
      if (constructs.some((construct) => covers({ file, construct }))) return null;
    }
    const kind = rule.pattern === '*' ? 'skip' : `\`${rule.pattern}\``;
    return scanned.length === 0 ? null : `${rule.path} has no ${kind} construct`;
  }

  private async whyNoTest(pattern: string): Promise<string | null> {
    const { prefix, rest } = splitFnmatch(pattern);
    const [file = '', ...afterFile] = prefix.split('::');
    const language = languageOf(file);
    if (afterFile.length === 0 || language === null) return null;
    if (!this.files.has(file)) return `${file} does not exist`;
    const text = this.files.text(file);
    const titles = afterFile.join('::');
    // Examples in documentation are tests that no outline lists.
    if (text === null || titles.includes('(doctest')) return null;
    const { tests, constructs } = await this.syntax.outline(file, text);
    const name = letters(titles);
    const couldName = (patterns: readonly string[]): boolean => {
      const fixed = letters(patterns.join('').split(anyText)[0] as string);
      return name.startsWith(fixed) || (rest !== '' && fixed.startsWith(name));
    };
    // Every suite around a test starts its name too, so a suite counts only by its whole name.
    const named = tests.filter(({ isSuite, patterns }) =>
      isSuite ? letters(patterns.join('')) === name : couldName(patterns),
    );
    const reaches = (construct: OutlinedConstruct): boolean =>
      construct.reach === 'others' ||
      couldName(construct.titles) ||
      named.some(({ range }) => contains(construct.scope, range));
    if (constructs.some(reaches)) return null;
    if (named.length === 0) {
      // A suite may inherit a test, or get it from a shared function.
      const isBorrowed = tests.some(({ patterns }) => couldName(patterns)) && this.isMentioned(titles, language.naming);
      return tests.length === 0 || isBorrowed ? null : `${file} has no such test`;
    }
    // A runner itself skips a test that has no parameters to take, or a scenario with an undefined step. The scan sees
    // neither, so the proof needs a plain test in a language that has a syntax tree.
    const isPlain =
      rest === '' && named.every(({ isSuite, patterns }) => !isSuite && letters(patterns.join('')) === name);
    if (!isPlain || !('grammar' in language.reader) || (await this.hasHelper(language.naming))) return null;
    return 'nothing in the source skips that test any more';
  }

  /** Whether any source spells the last title, apart from its parameters. */
  private isMentioned(titles: string, naming: Language['naming']): boolean {
    const title = (titles.split(' > ').at(-1) as string).split(/[[(]/)[0] as string;
    return this.sourcesFor(naming).some((file) => this.files.text(file)?.text.includes(title));
  }

  private sourcesFor(naming: Language['naming']): string[] {
    return this.files.all().filter((file) => languageOf(file)?.naming === naming);
  }

  /**
   * Whether any helper function or folder-wide construct could skip tests in the languages that name tests this way.
   */
  private hasHelper(naming: Language['naming']): Promise<boolean> {
    return remembered(this.helpers, naming, async () => {
      for (const file of this.sourcesFor(naming)) {
        const constructs = await this.constructsIn(file);
        if (constructs.some(({ reach }) => reach === 'callers' || reach === 'folder')) return true;
      }
      return false;
    });
  }

  private async constructsIn(file: string): Promise<readonly OutlinedConstruct[]> {
    const text = this.files.text(file);
    return text !== null && mayHoldSkip(file, text.text) ? (await this.syntax.outline(file, text)).constructs : [];
  }
}

/** Runners respell spaces and punctuation, so only letters and digits are compared. */
function letters(text: string): string {
  return text.replace(/[^\p{L}\p{N}]/gu, '');
}
