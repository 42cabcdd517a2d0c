import type { SourceText } from '../base/source-text';
import type { ReportedTest } from '../model/facts';
import type { DeclaredTest, Language, Sites, TestMatch, TestNaming } from './language';
import { endOfLine, isLineBreak, type Lexicon, rawEnd } from './lexer';
import { anyText, captures, fillTitles, sourceIndex, spelledLength } from './titles';

const lexicon: Lexicon = {
  layout: 'lines',
  triggers: '#"`',
  read(text, at, { previousEnd }) {
    const startsLine = previousEnd === 0 || /[\r\n]/.test(text.slice(previousEnd, at));
    const fence = text.slice(at, at + 3);
    if (startsLine && (fence === '"""' || fence === '```')) return rawEnd(text, at + 3, fence);
    if (text[at] === '#') return startsLine ? -endOfLine(text, at) : 0;
    let end = at + 1;
    while (end < text.length && text[end] !== text[at] && !isLineBreak(text.charCodeAt(end))) end++;
    return text[end] === text[at] ? end + 1 : end;
  },
};

const naming: TestNaming = {
  isGuest: true,
  finder(project) {
    const byHeading = sourceIndex(project, (text) =>
      captures(text, /^[^:#\n]{1,60}:(.*)/gm).map((title) => title.trim()),
    );
    return (test) => {
      const path = featureNamesOf(test).find((name) => name.endsWith('.feature'));
      const file = path === undefined ? null : project.resolve(path.replace(/^classpath:/, ''));
      return file === null ? [...new Set(featureNamesOf(test).flatMap((name) => byHeading().get(name) ?? []))] : [file];
    };
  },

  match(test, file, { tests }) {
    const [feature] = tests;
    const isNamed = featureNamesOf(test).some((name) => name === feature?.titles[0] || name.endsWith('.feature'));
    if (feature === undefined || !(isNamed || (test.path !== null && file.endsWith('.feature')))) return [];
    return tests.flatMap((site) => (site.isSuite ? [] : (matchScenario(site, test.name.trim()) ?? [])));
  },
};

/** Nothing in a feature file skips: a scenario is pending or undefined because of its steps' code. */
export const gherkin: Language = {
  id: 'gherkin',
  extensions: ['.feature'],
  lexicon: () => lexicon,
  mayHoldSkip: () => false,
  reader: { readText: (_file, text) => readSites(text) },
  naming,
};

const notAScenario = /^(?:Background|Examples|Scenarios)$/;
const scenarioKeyword = /^(?:Scenario(?: Outline| Template)?|Example)$/;

function readSites(text: SourceText): Sites {
  // Other spoken languages have other keywords, so there any heading with a title is taken for a scenario.
  const isEnglish = !/^\s*#\s*language:\s*(?!en\b)\w/.test(text.text);
  const headings: { line: number; depth: number; title: string }[] = [];
  let inDocString = false;
  for (let line = 1; line <= text.lineCount; line++) {
    const content = text.lineText(line).trim();
    if (/^(?:"""|```)/.test(content)) inDocString = !inDocString;
    const [, keyword, rest = ''] = (inDocString ? null : /^([^:#@|"]{1,40}):(.*)/.exec(content)) ?? [];
    if (keyword === undefined || notAScenario.test(keyword)) continue;
    const title = rest.trim();
    if (headings.length === 0) headings.push({ line, depth: 0, title });
    else if (keyword === 'Rule') headings.push({ line, depth: 1, title });
    else if (isEnglish ? scenarioKeyword.test(keyword) : title !== '') headings.push({ line, depth: 2, title });
  }
  let rule: string[] = [];
  const tests = headings.map(({ line, depth, title }, index): DeclaredTest => {
    if (depth === 1) rule = [title];
    const titles = [headings[0]?.title ?? '', ...rule, ...(depth === 2 ? [title] : [])];
    const next = headings.find((later, at) => at > index && later.depth <= depth);
    const nameRange = text.trimmedLine(line);
    const range = { start: nameRange.start, end: next ? text.lineEnd(next.line - 1) : text.text.length };
    return {
      titles,
      patterns: titles.map((own) => own.replace(/<[^<>]+>/g, anyText)),
      isSuite: depth < 2,
      range,
      nameRange,
    };
  });
  return { tests, constructs: [], functions: [] };
}

function featureNamesOf({ group, suites }: ReportedTest): string[] {
  return [...(group === null ? [] : [group]), ...suites].map((name) => name.trim());
}

/** Cucumber reports `Rule - Scenario - Examples - #1.2`, and godog `Scenario #2`. */
function matchScenario(site: DeclaredTest, name: string): TestMatch | null {
  const own = site.patterns.slice(-1);
  for (const patterns of [site.patterns, site.patterns.slice(1), own]) {
    const whole = fillTitles(patterns, name, ' - ');
    const titles =
      whole ?? [' - ', ' #', ' ('].map((mark) => withEnding(patterns, name, mark)).find((found) => found !== null);
    if (!titles) continue;
    const spelled = 2 * spelledLength(patterns) + Number(whole !== null);
    return { site, titles: [...site.titles.slice(0, -1), ...titles.slice(-1)], certain: true, spelled };
  }
  return null;
}

function withEnding(patterns: readonly string[], name: string, mark: string): string[] | null {
  return fillTitles([...patterns.slice(0, -1), `${patterns.at(-1)}${mark}${anyText}`], name, ' - ');
}
