import { groupBy } from '../base/collections';
import { type Enclosing, enclosingLine } from '../languages/enclosing';
import type { Finding } from '../model/finding';
import { bySourceOrder } from '../model/findings';
import { isCodeKind } from '../model/kinds';
import { factsOf } from '../present/gaps/file-facts';
import { type Gap, gapsOf } from '../present/gaps/gaps';
import { byRank } from '../present/ranking';
import { type ChangesOrError, changesSince } from '../workspace/history/git-changes';
import type { Project } from '../workspace/project';
import type { Analysed, Judged } from './judged';

/** The innermost named function or test that a line belongs to, in today's text. */
export async function functionAround(
  { project, files }: Pick<Analysed, 'project' | 'files'>,
  file: string,
  line: number,
): Promise<Enclosing | null> {
  const text = files.text(file);
  if (text === null || line < 1 || line > text.lineCount) return null;
  return enclosingLine(await project.syntax.outline(file, text), text, line);
}

/** Some findings as gaps, the best first. It parses each file that they lie in. */
export async function rankedGaps(
  { project, files, verdict }: Omit<Judged, 'analysis'>,
  findings: readonly Finding[],
): Promise<Gap[]> {
  const byFile = groupBy(findings, (finding) => finding.file);
  const changes = await recentChanges(project);
  const sources = [...byFile.keys()].filter((file): file is string => file !== null && files.has(file));
  const changed = 'error' in changes ? null : await changes.among(sources);
  const gaps: Gap[] = [];
  for (const [file, own] of byFile) {
    const facts = { ...factsOf(verdict, files, file), change: changed?.get(file ?? '') ?? null };
    const hasCode = file !== null && own.some(({ kind }) => isCodeKind(kind));
    const outline = hasCode && facts.text !== null ? await project.syntax.outline(file, facts.text) : null;
    for (const gap of gapsOf(own.sort(bySourceOrder), facts, outline)) gaps.push(gap);
    await project.pause();
  }
  return gaps.sort(byRank);
}

const sinceDefaultBranch = new WeakMap<Project, { asked: unknown; changes: Promise<ChangesOrError> }>();

/** What differs from the ref that was asked for, or else from the default branch. Git is asked once for each refresh. */
export async function recentChanges(project: Project): Promise<ChangesOrError> {
  const asked = project.changes;
  const filter = await asked;
  if (filter) return filter;
  const known = sinceDefaultBranch.get(project);
  if (known !== undefined && known.asked === asked) return known.changes;
  const changes = changesSince('', project.git, project.files, known?.changes);
  sinceDefaultBranch.set(project, { asked, changes });
  return changes;
}
