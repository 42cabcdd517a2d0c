import { joinPath } from '../../base/paths';
import { count } from '../../base/words';
import type { Finding } from '../../model/finding';
import { isMutantFinding } from '../../model/findings';
import { kinds } from '../../model/kinds';
import type { Entry } from '../gaps/gaps';
import { rankedEntries, restSentence } from '../gaps/verdict-entries';
import { messageOfEntry } from '../gaps/words';
import { summaryOf, verdictSentence } from '../summary';
import { levelOf, type Output } from './output';
import { plain, plainLines } from './plain-text';

/** GitHub shows only the first few annotations of a step; the rest stand in its log, which should stay readable. */
const mostAnnotations = 1000;

/** Findings on old code that fail nothing are no news, so only the best few are annotated. */
const mostOnOldCode = 5;

export const github: Output = (verdict, { files, repositoryPrefix }) => {
  const failing = new Set(verdict.failing);
  const open = verdict.findings.filter((finding) => finding.state === 'open' && finding.baselined !== true);
  const entries = rankedEntries(verdict, files, open);
  const isNews = ({ fails, concern }: Entry): boolean => fails || concern === 'project' || verdict.changed !== null;
  const news = entries.filter(isNews).sort((a, b) => Number(b.fails) - Number(a.fails));
  const old = entries
    .filter((entry) => !isNews(entry) && entry.concern !== 'branch' && entry.concern !== 'ignored')
    .slice(0, mostOnOldCode);
  const wanted = [...news, ...old];
  const annotations = wanted.slice(0, mostAnnotations).map((entry) => {
    const [finding] = entry.findings;
    const level = levelOf(finding, failing);
    const said = messageOfEntry(entry);
    const message = isMutantFinding(finding) || finding.kind === 'skip' ? `${said} (id ${finding.id})` : said;
    return command(
      level === 'note' ? 'notice' : level,
      { ...placeProperties(finding, repositoryPrefix), title: kinds[finding.kind].title },
      message,
    );
  });
  const cut =
    wanted.length > mostAnnotations
      ? [`${count(wanted.length - mostAnnotations, 'more annotation')} left out. --format json has them all.`]
      : [];
  const rest = restSentence(verdict, files);
  return [
    ...verdict.blockers.map((blocker) => command('error', { title: 'Unproven cannot judge' }, blocker)),
    ...annotations,
    plainLines([
      ...cut,
      ...summaryOf(verdict).map(([label, sentence]) => `${label}: ${sentence}`),
      ...(rest === null ? [] : [`Not failing: ${rest}`]),
      verdictSentence(verdict),
    ]),
  ];
};

/** GitHub takes columns only for an annotation on one line. */
function placeProperties({ file, span }: Finding, prefix: string): Record<string, string | number> {
  if (file === null) return {};
  const lines: Record<string, number> = span === null ? {} : { line: span.start.line, endLine: span.end.line };
  const columns: Record<string, number> =
    span !== null && span.start.line === span.end.line ? { col: span.start.column, endColumn: span.end.column } : {};
  return { file: joinPath(prefix, file), ...lines, ...columns };
}

function command(level: string, properties: Readonly<Record<string, string | number>>, message: string): string {
  const data = (value: string): string => plain(value).replaceAll('%', '%25');
  const list = Object.entries(properties).map(
    ([key, value]) => `${key}=${data(String(value)).replaceAll(':', '%3A').replaceAll(',', '%2C')}`,
  );
  return `::${level} ${list.join(',')}::${data(message)}\n`;
}
