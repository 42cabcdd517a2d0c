import { jobsSentence } from '../../analysis/skips/jobs';
import { formatFigure, formatPercent } from '../../analysis/gate/figures';
import type { FloorResult } from '../../analysis/gate/floors';
import type { Verdict } from '../../analysis/gate/verdict';
import { codeBlock, plainMarkdown, sentenceMarkdown } from '../../base/markdown';
import { folderLabel } from '../../base/paths';
import { excerpt } from '../../base/words';
import type { Finding } from '../../model/finding';
import { isMutantFinding, placeOf } from '../../model/findings';
import { isCodeKind } from '../../model/kinds';
import type { ProjectFiles } from '../../model/project-files';
import { againstBase } from '../against-base';
import { coverageWords } from '../coverage-words';
import { factsOf, isUnreached } from '../gaps/file-facts';
import { adviceOf, titleOfSkip } from '../gaps/words';
import { mutantDiff } from '../mutant-diff';
import { worstFirst } from '../ranking';
import { summaryOf, verdictSentence } from '../summary';
import { changeSections } from './markdown-change';
import { capped, share, table, titled } from './markdown-parts';
import type { Output } from './output';

export const markdown: Output = (verdict, { files, pulledFigures }) => {
  const comparison = againstBase(verdict, pulledFigures);
  const { blockers, packages, floors, mutation } = verdict;
  // The summary counts what is baselined, and listing it would bury what is new.
  const findings = verdict.findings.filter(({ baselined }) => baselined !== true);
  const others = findings.filter(({ kind }) => !isCodeKind(kind) && kind !== 'weakening');
  const mutants = findings.filter((finding) => isMutantFinding(finding) && finding.state === 'open');
  const reviewed = findings.filter((finding) => isMutantFinding(finding) && finding.state === 'reviewed');
  const withSource = packages.filter(({ hasSource }) => hasSource);
  const labels = new Set(withSource.map(({ folder }) => folderLabel(folder)));
  const skips = findings.filter(({ kind }) => kind === 'skip');
  const survivors = mutants.filter(({ kind }) => kind === 'survivor');
  const problem = (one: Finding): string => `- ${plainMarkdown(placeOf(one))} ${sentenceMarkdown(one.message)}\n`;
  const messageRow = (one: Finding): string[] => [placeOf(one), one.message.replaceAll('`', '')];
  const entry = (survivor: Finding): string => mutantEntry(survivor, verdict, files);
  const summary = summaryOf(verdict)
    .map(([label, sentence]) => `- **${label}:** ${plainMarkdown(excerpt(sentence, 4000))}\n`)
    .join('');
  const sections = [
    `## Unproven\n\n**${plainMarkdown(verdictSentence(verdict))}**\n`,
    capped(blockers, share.table, 'error', (blocker) => `- ${sentenceMarkdown(blocker)}\n`),
    ...changeSections(verdict),
    verdict.evidence.change === undefined ? summary : titled('Figures', summary),
    table(comparison?.title ?? '', ['Figure', 'Then', 'Now', 'Change'], comparison?.rows ?? [], (row) => row),
    titled('Problems', capped(others, share.table, 'problem', problem)),
    table('Coverage by package', ['Package', 'Coverage', 'Floor', 'Mutation score'], withSource, (figures) => [
      folderLabel(figures.folder),
      coverageWords(figures.coverage, figures.files) ?? 'no data',
      floors
        .filter(({ label }) => label === folderLabel(figures.folder))
        .map(floorCell)
        .join('; '),
      figures.mutation === null
        ? 'no data'
        : `${formatPercent(figures.mutation)}, ${figures.mutation.reviewed} reviewed`,
    ]),
    table(
      'Other floors',
      ['Over', 'Today', 'Floor'],
      floors.filter(({ label }) => !labels.has(label)),
      (floor) => [
        floor.label,
        floor.figure === null ? 'no data' : formatFigure(floor.figure, floor.percent),
        floorCell(floor),
      ],
    ),
    table(
      'Mutants by outcome',
      ['Killed', 'Timed out', 'Survived', 'Not reached', 'Reviewed'],
      mutation === null ? [] : [mutation],
      (tally) => [tally.killed, tally.timeout, tally.survived, tally.uncovered, tally.reviewed].map(String),
    ),
    table(
      'Skipped tests',
      ['Test', 'Place', 'Why it skipped', 'Reviewed by', 'Review', 'Runs for real'],
      worstFirst(skips, new Set()),
      skipRow,
      share.skips,
    ),
    table(
      'Tests that prove nothing',
      ['Place', 'Why'],
      findings.filter(({ kind }) => kind === 'idle-test'),
      messageRow,
    ),
    titled('Surviving mutants', capped(survivors, share.mutants, 'survivor', entry)),
    table(
      'Mutants that no test reaches',
      ['Place', 'Change'],
      mutants.filter(({ kind }) => kind !== 'survivor'),
      messageRow,
    ),
    table('Reviewed mutants', ['Place', 'Reason', 'Recorded in'], reviewed, (finding) => [
      placeOf(finding),
      finding.review?.reason ?? '',
      `${finding.review?.file}:${finding.review?.line}`,
    ]),
  ];
  return [sections.filter((section) => section !== '').join('\n')];
};

function floorCell({ measure, percent, holds, advisory, atBase }: FloorResult): string {
  const note = atBase ? ' (as at the merge base)' : ' (advisory)';
  return `${holds ? '✅' : advisory ? '⚠️' : '❌'} ${measure === 'mutation' ? 'mutation ' : ''}${percent}%${holds ? '' : ' breached'}${advisory ? note : ''}`;
}

function skipRow(finding: Finding): string[] {
  const { skip, review } = finding;
  const name = titleOfSkip(finding) || (skip?.test ?? '');
  const why = [skip?.marker?.component, skip?.reason].filter((part) => typeof part === 'string').join(': ');
  return [
    name,
    placeOf(finding),
    (why || 'no reason given') + (skip === undefined ? '' : jobsSentence(skip).replace(/^ /, ' – ')),
    review?.owner ?? (finding.advisory ? 'none needed' : '❌ unreviewed'),
    review?.reason ?? '',
    review?.runsForReal ?? '',
  ];
}

function mutantEntry(finding: Finding, verdict: Verdict, files: ProjectFiles): string {
  const { mutant, file, id, message } = finding;
  if (mutant === undefined) return '';
  const diff = mutantDiff(mutant, file === null ? null : files.text(file), 8);
  const advice = adviceOf(finding, isUnreached(finding, factsOf(verdict, files, file)));
  const heading = `**${plainMarkdown(placeOf(finding) || 'Not placed')}** \`${id}\`: ${sentenceMarkdown(message)} ${sentenceMarkdown(advice)}`;
  return `${heading}\n\n${diff === null ? '' : `${codeBlock('diff', diff)}\n\n`}`;
}
