import { joinPath } from '../../base/paths';
import { count } from '../../base/words';
import type { Finding } from '../../model/finding';
import { isMutantFinding } from '../../model/findings';
import { kinds } from '../../model/kinds';
import type { GapEntry } from '../gaps/gaps';
import { rankedEntries, restSentence } from '../gaps/verdict-entries';
import { messageOfEntry } from '../gaps/words';
import { summaryOf, verdictSentence } from '../summary';
import { levelOf, type Output } from './output';
import { plain, plainLines } from './plain-text';

/** GitHub shows this many annotations of each level for a step, and silently drops the rest. */
const mostOfALevel = 10;

/** The remaining findings go to the step's log, up to this many, so that it stays readable. */
const mostLines = 1000;

interface Annotation {
  readonly level: 'error' | 'warning' | 'notice';
  readonly properties: Readonly<Record<string, string | number>>;
  readonly message: string;
}

/** Findings on unchanged code that do not fail the gate matter less, so only the top few are annotated. */
const mostOnOldCode = 5;

export const github: Output = (verdict, { files, repositoryPrefix }) => {
  const failing = new Set(verdict.failing);
  const open = verdict.findings.filter((finding) => finding.state === 'open' && finding.baselined !== true);
  const entries = rankedEntries(verdict, files, open);
  const isNews = ({ fails, concern }: GapEntry): boolean => fails || concern === 'project' || verdict.changed !== null;
  const news = entries.filter(isNews).sort((a, b) => Number(b.fails) - Number(a.fails));
  const old = entries
    .filter((entry) => !isNews(entry) && entry.concern !== 'branch' && entry.concern !== 'ignored')
    .slice(0, mostOnOldCode);
  const annotations = [
    ...verdict.blockers.map(
      (message): Annotation => ({ level: 'error', properties: { title: 'Unproven cannot judge' }, message }),
    ),
    ...[...news, ...old].map((entry): Annotation => {
      const [finding] = entry.findings;
      const level = levelOf(finding, failing);
      const said = messageOfEntry(entry);
      return {
        level: level === 'note' ? 'notice' : level,
        properties: { ...placeProperties(finding, repositoryPrefix), title: kinds[finding.kind].title },
        message: isMutantFinding(finding) || finding.kind === 'skip' ? `${said} (id ${finding.id})` : said,
      };
    }),
  ];
  const { shown, logged } = withinLimits(annotations);
  const cut = logged.length - mostLines;
  const rest = restSentence(verdict);
  const log = plainLines([
    ...logged
      .slice(0, mostLines)
      .map(
        ({ level, properties: { file, line }, message }) =>
          `${level}: ${file === undefined ? '' : `${file}:${line ?? 1}: `}${message}`,
      ),
    ...(cut > 0 ? [`${count(cut, 'more finding')} left out. --format json has them all.`] : []),
    ...summaryOf(verdict).map(([label, sentence]) => `${label}: ${sentence}`),
    ...(rest === null ? [] : [`Not failing: ${rest}`]),
    verdictSentence(verdict),
  ]);
  return [...shown.map(command), log];
};

/** If a level has too many annotations, the last one shown is a note that points to the log. */
function withinLimits(annotations: readonly Annotation[]): { shown: Annotation[]; logged: Annotation[] } {
  const levels = (['error', 'warning', 'notice'] as const).map((level) => {
    const own = annotations.filter((annotation) => annotation.level === level);
    if (own.length <= mostOfALevel) return { shown: own, logged: [] };
    const logged = own.slice(mostOfALevel - 1);
    const message = `${count(logged.length, `more ${level}`)} cannot be shown here, since GitHub shows ${mostOfALevel} a step. See the log of this step.`;
    return {
      shown: [...own.slice(0, mostOfALevel - 1), { level, properties: { title: 'Unproven found more' }, message }],
      logged,
    };
  });
  return { shown: levels.flatMap(({ shown }) => shown), logged: levels.flatMap(({ logged }) => logged) };
}

/** GitHub takes columns only for an annotation on one line. */
function placeProperties({ file, span }: Finding, prefix: string): Record<string, string | number> {
  if (file === null) return {};
  const lines: Record<string, number> = span === null ? {} : { line: span.start.line, endLine: span.end.line };
  const columns: Record<string, number> =
    span !== null && span.start.line === span.end.line ? { col: span.start.column, endColumn: span.end.column } : {};
  return { file: joinPath(prefix, file), ...lines, ...columns };
}

function command({ level, properties, message }: Annotation): string {
  const data = (value: string): string => plain(value).replaceAll('%', '%25');
  const list = Object.entries(properties).map(
    ([key, value]) => `${key}=${data(String(value)).replaceAll(':', '%3A').replaceAll(',', '%2C')}`,
  );
  return `::${level} ${list.join(',')}::${data(message)}\n`;
}
