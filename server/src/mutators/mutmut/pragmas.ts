import type { FileEdit, TextEdit } from '../../base/edit';
import type { SourceText } from '../../base/source-text';
import { insertion } from '../../config/text-edits';
import type { Node } from '../../languages/syntax';
import type { Judgement } from '../../model/evidence';
import type { Mutant, Review } from '../../model/finding';
import type { ProjectFiles } from '../../model/project-files';
import { endsLine, removal } from '../comment-text';
import { editFix } from '../../reviews/list-edits';
import { isReviewAt, needsExcuse, nothingToJudge, reviewAt } from '../judgement';
import type { Mechanism, PlanRequest, Source, SuppressionPlan } from '../tool';
import type { LineRange } from '../../model/run';
import { isDropped, linesAfterToken, linesOfMutant, logicalLineEnd } from './lines';
import { mention, type Pragma, readPragmas, writeReason } from './pragma';
import { readsWholeStatements } from './release';

/** `# pragma: no mutate`, which takes out a whole line. */
export const mutmutPragmas: Mechanism = {
  name: 'a "no mutate" pragma',
  mayHold,

  judge: async ({ syntax }, source) =>
    (await syntax.withTree(source.file, source.text, (root) => judge(root, source))) ?? nothingToJudge,

  async plan({ syntax, files }, requests, reason): Promise<SuppressionPlan> {
    const edits: FileEdit[] = [];
    const silenced: Mutant[] = [];
    for (const request of requests) {
      const { file, text } = request;
      const placed =
        (await syntax.withTree(file, text, (root) => place(root, request, reason, files))) ?? unparsed(file);
      if (typeof placed === 'string') return { unavailable: placed };
      edits.push({ file, base: text, edits: placed.edits });
      silenced.push(...placed.silenced);
    }
    return { edits, silenced };
  },

  async planRemoval({ syntax }, { file, text }, review): Promise<FileEdit | null> {
    const pragmas = mayHold(file, text.text)
      ? await syntax.withTree(file, text, (root) => readPragmas(root, text))
      : null;
    const pragma = pragmas?.find(({ range, reason }) => isReviewAt(review, text, range.start, reason));
    return pragma === undefined ? null : { file, base: text, edits: removePragma(text, pragma) };
  },
};

function mayHold(file: string, text: string): boolean {
  return file.endsWith('.py') && text.includes(mention);
}

function unparsed(file: string): string {
  return `Unproven cannot parse ${file}, so it cannot tell where a pragma would take effect.`;
}

/**
 * From mutmut 3.6, a pragma at the end of a statement drops the mutants of the statement's first line. Up to 3.5 it
 * drops only those of the line that it is on.
 */
function place(
  root: Node,
  { file, text, targets, mutants }: PlanRequest,
  reason: string,
  files: ProjectFiles,
): { edits: TextEdit[]; silenced: Mutant[] } | string {
  const existing = readPragmas(root, text);
  const edits = new Map<number, TextEdit>();
  const off: LineRange[] = [];
  for (const target of targets) {
    const { anchor } = linesOfMutant(root, text, target);
    const end = logicalLineEnd(root, text, anchor);
    if (end === null) return unparsed(file);
    const lines = linesAfterToken(root, text, end, false);
    if (lines[0]?.first !== text.lineAt(anchor))
      return 'Releases of mutmut differ on a pragma for the later lines of a statement.';
    const line = text.lineAt(end);
    if (line !== text.lineAt(anchor) && !readsWholeStatements(target, files))
      return 'A pragma for a statement of several lines needs mutmut 3.6 or later.';
    const there = existing.find(({ range }) => text.lineAt(range.start) === line);
    const isBare = there !== undefined && there.fault === null && /no mutate(?: -)?$/.test(text.slice(there.range));
    if (!isBare && text.text.slice(end, text.lineEnd(line)).includes(mention))
      return `${file}:${line} already has a pragma. Give that one the reason.`;
    const afterWords = text.text.indexOf(mention, there?.range.start) + mention.length;
    edits.set(
      line,
      there === undefined
        ? insertion(text.trimmedLine(line).end, `  # pragma: ${mention}${writeReason(reason)}`)
        : { start: afterWords, end: there.range.end, text: writeReason(reason) },
    );
    off.push(...lines);
  }
  return {
    edits: [...edits.values()],
    silenced: mutants.filter((mutant) => isDropped(text, linesOfMutant(root, text, mutant), off)),
  };
}

function removePragma(text: SourceText, { range, end }: Pragma): TextEdit[] {
  return [range, ...(end === null ? [] : [end])].map((part) => {
    if (text.text[part.start] === ',') return { ...part, text: '' };
    // In `# pragma: no mutate, no cover` the second half is coverage.py's.
    const shared = /(?<=^# pragma: )no mutate, ?(?=no (?:cover|branch))/.exec(text.slice(part));
    if (shared !== null)
      return { start: part.start + shared.index, end: part.start + shared.index + shared[0].length, text: '' };
    return endsLine(text, part.end)
      ? removal(text, part)
      : { start: part.start, end: text.text.indexOf('#', part.end), text: '' };
  });
}

function judge(root: Node, source: Source): Judgement {
  const { file, text } = source;
  const pragmas = readPragmas(root, text);
  const excusing = pragmas
    .filter(({ reason, off }) => reason !== '' && off.length > 0)
    .map(({ off, range, reason }) => ({ off, review: reviewAt(source, range.start, reason) }));
  const reviews = new Map<Mutant, Review>();
  for (const mutant of source.mutants.filter(needsExcuse)) {
    const lines = linesOfMutant(root, text, mutant);
    const nearest = excusing.findLast(({ off }) => isDropped(text, lines, off));
    if (nearest !== undefined) reviews.set(mutant, nearest.review);
  }
  return {
    reviews,
    exceptions: excusing.map(({ off, review }) => ({ subject: subjectOf(off), review })),
    problems: pragmas.flatMap((pragma) => {
      const message = pragma.fault ?? complaintAbout(pragma);
      const fixes = [editFix('Remove the pragma', source, ...removePragma(text, pragma))];
      return message === null ? [] : [{ file, range: pragma.range, message, advisory: false, fixes }];
    }),
  };
}

function complaintAbout({ off, reason }: Pragma): string | null {
  if (off.length === 0) return 'mutmut does not obey this pragma here. Put it at the end of a statement.';
  return reason === '' ? 'This pragma gives no reason, so it excuses nothing. Say why after a dash.' : null;
}

function subjectOf(off: readonly LineRange[]): string {
  const [first, last] = [off[0]?.first, off.at(-1)?.last];
  return `All mutants excluded on ${first === last ? `line ${first}` : `lines ${first} to ${last}`}`;
}
