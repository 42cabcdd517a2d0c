// The words of a finding's row. The side bar shows about 34 characters at its default width, so a label is short enough to
// leave room for the line number after it.
import { groupBy } from '../../base/collections';
import { baseName } from '../../base/paths';
import type { SourceText } from '../../base/source-text';
import { count, excerpt } from '../../base/words';
import type { MutantChange, Finding } from '../../model/finding';
import { isCoverageFinding, lineCountOf } from '../../model/findings';
import { changedPart } from '../change-words';
import type { SameThing } from '../gaps/entries';
import { titleOfSkip } from '../gaps/words';

export const labelRoom = 24;

/** What tells a finding from its neighbours, in a few words that need no source beside them. */
export function labelOf(findings: SameThing): string {
  const [lead] = findings;
  const { kind, mutant, skip, message } = lead;
  if (mutant !== undefined) return changeLabel(mutant);
  if (skip !== undefined) {
    const cause = skip.constructs[0]?.construct;
    const title = (findings.length > 1 ? cause?.titles.at(-1) : undefined) ?? lastTitle(titleOfSkip(lead));
    const rows = findings.length > 1 ? `${findings.length} × ` : '';
    return excerpt(`${rows}${title || 'The whole file'}`, labelRoom);
  }
  if (lead.test !== undefined) return 'Proves nothing';
  if (kind === 'uncovered') return `${count(lineCountOf(lead), 'line')} never ran`;
  if (kind === 'partial-branch') return 'Branch not taken';
  return kind === 'ignored' ? 'Hidden from coverage' : excerpt(message, 160);
}

/** The code that a finding is about, for the end of its row. Empty where the label says it all. */
export function codeOf(finding: Finding, text: SourceText | null): string {
  const { mutant, span, outdated } = finding;
  if (mutant?.original && /\w/.test(mutant.original)) return excerpt(mutant.original.slice(0, 400));
  if (text === null || span === null || outdated || (mutant === undefined && !isCoverageFinding(finding))) return '';
  let { line } = span.start;
  while (line < span.end.line && !/\w/.test(text.lineText(line))) line++;
  return excerpt(text.lineText(line).slice(0, 400));
}

/** A test's own title, without those of the suites around it. */
export function lastTitle(title: string): string {
  return title.replace(/.*(?: > |::)/s, '');
}

/** `<= becomes <`, `Always true`, `! removed`. */
export function changeLabel(mutant: MutantChange): string {
  const { original, replacement, description, mutator, twin } = mutant;
  if (original === null || replacement === null) {
    // PIT describes its changes in sentences that all begin alike.
    const which = twin ? ` (${twin.number}/${twin.of})` : '';
    const words = (description ?? mutator)
      .replace(/^changed conditional boundary/, 'Boundary moved')
      .replace(/^replaced (?:\w+ )?return (?:value )?with (\S+).*/, 'Returns $1')
      .replace(/^removed call to .*::(\w+).*/, '$1() removed')
      .replace(/^Replaced \w+ (\w+) with (\w+)/, '$1 → $2');
    return excerpt(words, labelRoom - which.length) + which;
  }
  const [before = '', after = ''] = [original, replacement].map((code) => excerpt(code.slice(0, 2000), 2000));
  if (/^(?:true|false)$/i.test(after) && /\W/.test(before)) return `Always ${after}`;
  if (after === '{}') return 'Emptied';
  const part = changedPart(before, after);
  const [old, fresh] = [part.old.trim(), part.fresh.trim()];
  if (old === '') return `${excerpt(fresh, labelRoom - 6)} added`;
  if (fresh === '') return `${excerpt(old, labelRoom - 8)} removed`;
  const wordings = [`${old} becomes ${fresh}`, `${old} → ${fresh}`];
  return wordings.find(({ length }) => length <= labelRoom) ?? excerpt(`Becomes ${fresh}`, labelRoom);
}

/** Gives the end of a file's folder path: one segment, or as many as distinguish it from other files of the same name. */
export function folderHints(files: readonly string[]): (file: string) => string {
  const byName = groupBy([...new Set(files)], baseName);
  return (file) => {
    const parts = file.split('/');
    const namesakes = (byName.get(baseName(file)) ?? []).filter((other) => other !== file);
    let length = 2;
    const isShared = (tail: string): boolean => namesakes.some((other) => `/${other}`.endsWith(`/${tail}`));
    while (length < parts.length && isShared(parts.slice(-length).join('/'))) length++;
    return parts.slice(-length, -1).join('/');
  };
}
