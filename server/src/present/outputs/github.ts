import { joinPath } from '../../base/paths';
import { count } from '../../base/words';
import type { Finding } from '../../model/finding';
import { isMutantFinding } from '../../model/findings';
import { kinds } from '../../model/kinds';
import { worstFirst } from '../ranking';
import { summaryOf, verdictSentence } from '../summary';
import { levelOf, type Output } from './output';
import { plain, plainLines } from './plain-text';

/** GitHub shows only the first few annotations of a step; the rest stand in its log, which should stay readable. */
const mostAnnotations = 1000;

export const github: Output = (verdict, { repositoryPrefix }) => {
  const failing = new Set(verdict.failing);
  const open = worstFirst(verdict.findings, failing).filter(
    ({ state, kind }) => state === 'open' && (kinds[kind].weight >= kinds.uncovered.weight || verdict.changed !== null),
  );
  const annotations = open.slice(0, mostAnnotations).map((finding) => {
    const level = levelOf(finding, failing);
    const message =
      isMutantFinding(finding) || finding.kind === 'skip' ? `${finding.message} (id ${finding.id})` : finding.message;
    return command(
      level === 'note' ? 'notice' : level,
      { ...placeProperties(finding, repositoryPrefix), title: kinds[finding.kind].title },
      message,
    );
  });
  const cut =
    open.length > mostAnnotations
      ? [`${count(open.length - mostAnnotations, 'more annotation')} left out. --format json has them all.`]
      : [];
  return [
    ...verdict.blockers.map((blocker) => command('error', { title: 'Unproven cannot judge' }, blocker)),
    ...annotations,
    plainLines([
      ...cut,
      ...summaryOf(verdict).map(([label, sentence]) => `${label}: ${sentence}`),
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
