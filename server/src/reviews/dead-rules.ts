import { languageOf, mayHoldSkip } from '../languages/registry';
import type { Syntax } from '../languages/syntax';
import type { Skip } from '../model/finding';
import type { Outline, SkipConstruct } from '../model/outline';
import type { ProjectFiles } from '../model/project-files';
import { fnmatch, splitFnmatch } from '../model/wildcard';
import { coversConstruct, coversName, noComponent, type Rule } from './allow-list';

/**
 * Proves from the source that an allow-list rule covers nothing. That this machine's run did not skip proves nothing,
 * and neither can the source rule out a marker, whose component and name are made at run time. One is made for each audit.
 */
export class DeadRules {
  private readonly helpers = new Map<string, boolean>();

  constructor(
    private readonly files: ProjectFiles,
    private readonly syntax: Syntax,
  ) {}

  /** The cause, or null when the rule may still cover something. */
  async whyDead(rule: Rule, skips: readonly Skip[]): Promise<string | null> {
    if ('path' in rule) {
      const covers = coversConstruct(rule);
      return skips.some((skip) => skip.constructs.some(covers)) ? null : this.whyNoConstruct(rule);
    }
    return rule.component !== noComponent || skips.some(coversName(rule)) ? null : this.whyNoTest(rule.test);
  }

  private async whyNoConstruct(rule: Extract<Rule, { path: string }>): Promise<string | null> {
    const { prefix, rest } = splitFnmatch(rule.path);
    const matched =
      rest === '' ? [prefix].filter((file) => this.files.has(file)) : this.files.all().filter(fnmatch(rule.path));
    if (matched.length === 0) return `no file matches ${rule.path}`;
    const scanned = matched.filter((file) => languageOf(file) !== null);
    const covers = coversConstruct(rule);
    for (const file of scanned) {
      const { constructs } = await this.skipsIn(file);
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
    if (text === null) return null;
    const outline = await this.syntax.outline(file, text);
    const name = letters(afterFile.join(''));
    const couldName = ({ titles }: { titles: readonly string[] }): boolean => {
      const fixed = fixedLetters(titles);
      return name.startsWith(fixed) || (rest !== '' && fixed.startsWith(name));
    };
    const reaches = (construct: SkipConstruct): boolean =>
      construct.pattern === 'only' || isInHelper(construct, outline) || couldName(construct);
    if (outline.constructs.some(reaches)) return null;
    const tests = outline.tests.filter(({ isSuite }) => !isSuite);
    if (tests.length > 0 && !tests.some(couldName)) return `${file} has no such test`;
    if (language.id === 'gherkin' || (await this.hasHelper(language.id))) return null;
    return `nothing in ${file} skips that test any more`;
  }

  /** Whether some function could skip a test from another file. */
  private async hasHelper(language: string): Promise<boolean> {
    const known = this.helpers.get(language);
    if (known !== undefined) return known;
    let found = false;
    for (const file of this.files.all().filter((name) => languageOf(name)?.id === language)) {
      const outline = await this.skipsIn(file);
      found = outline.constructs.some((construct) => isInHelper(construct, outline));
      if (found) break;
    }
    this.helpers.set(language, found);
    return found;
  }

  private async skipsIn(file: string): Promise<Pick<Outline, 'tests' | 'constructs'>> {
    const text = this.files.text(file);
    return text !== null && mayHoldSkip(file, text.text)
      ? this.syntax.outline(file, text)
      : { tests: [], constructs: [] };
  }
}

function isInHelper({ titles }: SkipConstruct, { tests }: Pick<Outline, 'tests'>): boolean {
  return !tests.some((test) => test.titles.join('\n') === titles.join('\n'));
}

/** Titles up to the first placeholder, which a runner fills in. */
function fixedLetters(titles: readonly string[]): string {
  return letters(titles.join('').split(/[%$<{]/)[0] as string);
}

/** Runners respell spaces and punctuation, so only letters and digits are compared. */
function letters(text: string): string {
  return text.replace(/[^\p{L}\p{N}]/gu, '');
}
