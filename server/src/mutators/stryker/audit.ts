import type { TextEdit } from '../../base/edit';
import type { Range } from '../../base/source-text';
import { excerpt, nearestName } from '../../base/words';
import { insertion } from '../../config/text-edits';
import type { Fix, ReviewProblem } from '../../model/finding';
import { indentOf, removal, startsLine } from '../comment-text';
import { editFix } from '../../reviews/list-edits';
import { type Complaint, removalIn } from '../judgement';
import { type Instruction, readInstruction, writeInstruction } from './comment-syntax';
import { type StrykerComment, type LookAlike, names } from './directives';
import { mutatorNames, sitesOf } from './mutators';
import { inlineComment } from './placement';
import { removeComment, removeDirective } from './removal';
import { anchorAt, nextToken, restOfLine, type Script, takesComment } from './script';

/** What is wrong with one directive. If it has no effect, that is the only problem reported. */
export function auditDirective(
  script: Script,
  all: readonly StrykerComment[],
  directive: StrykerComment,
): ReviewProblem[] {
  const ineffective = unseen(script, directive) ?? unknownMutator(script, directive);
  const complaints = ineffective
    ? [ineffective]
    : [reasonless(directive), neverRestored(script, all, directive), coversNothing(script, directive)];
  const range = firstLine(script, directive.comment);
  return complaints
    .filter((complaint) => complaint !== null)
    .map(({ message, fixes = [], advisory = false }) => {
      // Removing a restore would silence more, so it is never offered.
      const remove = removalIn(script, 'Remove the comment', removeDirective(script.text, all, directive));
      const removals = directive.action === 'disable' ? [remove] : [];
      return { file: script.file, range, message, advisory, fixes: [...fixes, ...removals] };
    });
}

export function auditLookAlike(script: Script, { range, kind }: LookAlike): ReviewProblem[] {
  const complaint = kind === 'comment' ? unreadable(script, range) : notAComment(script, range);
  if (complaint === null) return [];
  return [{ file: script.file, range: firstLine(script, range), advisory: false, fixes: [], ...complaint }];
}

/** Stryker's mutators, and any other that the report has. */
export function mutatorsNamedBy(script: Script, instruction: Instruction): string[] {
  return knownMutators(script).filter((mutator) => names(instruction, mutator));
}

function knownMutators({ mutants }: Script): string[] {
  return [...new Set([...mutatorNames, ...mutants.map(({ mutator }) => mutator)])];
}

function unseen(script: Script, directive: StrykerComment): Complaint | null {
  if (directive.reach !== null) return null;
  const { comment, action } = directive;
  const from = nextToken(script, comment.end);
  const site = directive.nextLine
    ? firstSite(script, directive, restOfLine(script.text.text, from))
    : nextAnchor(script, from);
  // No code follows, so the range ends where its author meant it to.
  if (site === undefined && action === 'restore') return null;
  const effect = action === 'restore' ? 'so the mutants after it stay disabled' : 'so it disables nothing';
  const fixes = site === undefined ? [] : [moveFix(script, removeComment(script.text, comment), site, directive)];
  return {
    message: `Stryker never sees this comment, ${effect}. It must come right before a statement or an expression that Stryker mutates.`,
    fixes,
  };
}

function unknownMutator(script: Script, directive: StrykerComment): Complaint | null {
  const known = [...knownMutators(script), 'all'];
  const wrong = directive.mutators.find(
    (name) => name !== '' && !known.some((one) => one.toLowerCase() === name.toLowerCase()),
  );
  if (wrong === undefined && directive.mutators.some((name) => name !== '')) return null;
  if (wrong === undefined || wrong === 'next') {
    return {
      message:
        'This comment names no mutator, so Stryker ignores it. Write "Stryker disable next-line Mutator: reason".',
    };
  }
  const right = nearestName(wrong.split(' ')[0] ?? '', known) ?? 'all';
  const { comment } = directive;
  const head = /(?:disable|restore)(?: next-line)? /.exec(script.text.slice(comment));
  const start = script.text.text.indexOf(wrong, comment.start + (head?.index ?? 0) + (head?.[0].length ?? 0));
  const forgotColon = wrong.toLowerCase().startsWith(`${right.toLowerCase()} `);
  const fix = forgotColon
    ? editFix(`Put a colon after ${right}`, script, insertion(start + right.length, ':'))
    : editFix(`Change it to ${right}`, script, { start, end: start + wrong.length, text: right });
  // `all` is so short that it is the nearest name to any short word, and it would silence the most.
  const fixes = forgotColon || right !== 'all' ? [fix] : [];
  return { message: `Stryker has no mutator called "${excerpt(wrong)}", so that name has no effect.`, fixes };
}

function reasonless({ action, reason, blank }: StrykerComment): Complaint | null {
  if (action === 'restore' || (reason !== '' && !blank)) return null;
  if (reason === '')
    return { message: 'This Stryker comment gives no reason, so it excuses nothing. Say why after a colon.' };
  return { message: 'Only space follows the colon, so Stryker disables nothing. Start the reason on that line.' };
}

function neverRestored(script: Script, all: readonly StrykerComment[], directive: StrykerComment): Complaint | null {
  if (directive.action === 'restore' || directive.nextLine) return null;
  // Restores that Stryker never sees count here too, since they are reported separately.
  const restores = all
    .slice(all.indexOf(directive) + 1)
    .filter((later) => later.action === 'restore' && !later.nextLine);
  if (mutatorsNamedBy(script, directive).every((mutator) => restores.some((later) => names(later, mutator))))
    return null;
  const afterVerb = script.text.text.indexOf('disable', directive.comment.start) + 'disable'.length;
  return {
    message: `This range is never restored, so it disables mutants to the end of the file. End it with "// Stryker restore ${directive.mutators.join(',')}".`,
    fixes: [editFix('Disable only the next line', script, insertion(afterVerb, ' next-line'))],
  };
}

function coversNothing(script: Script, directive: StrykerComment): Complaint | null {
  const { action, nextLine, reach, mutators } = directive;
  if (action === 'restore' || !nextLine || reach === null || firstSite(script, directive, reach) !== undefined)
    return null;
  const what = names(directive, 'all') ? 'mutant' : `${mutators.join(' or ')} mutant`;
  return {
    message: `No ${what} starts on line ${script.text.lineAt(reach.start)}, so this comment disables nothing. It covers only that line.`,
    advisory: true,
  };
}

function unreadable(script: Script, range: Range): Complaint {
  const words = /stryker[ :-]+(disable|restore)([ -]+next[ -]?line)?[ :]*/i.exec(script.text.slice(range));
  const [found = '', action = '', nextLine] = words ?? [];
  const text = ` Stryker ${action.toLowerCase()}${nextLine === undefined ? '' : ' next-line'} `;
  const respelt = { start: range.start + 2, end: range.start + (words?.index ?? 0) + found.length, text };
  const result = readInstruction(
    script.text.text.slice(range.start, respelt.start) + text + script.text.text.slice(respelt.end, range.end),
  );
  const helps = result !== null && mutatorsNamedBy(script, result).length > 0;
  return {
    message:
      'Stryker cannot read this comment, so it has no effect. Write exactly "// Stryker disable next-line Mutator: reason".',
    fixes: [
      ...(helps ? [editFix('Spell it as Stryker expects', script, respelt)] : []),
      removalIn(script, 'Remove the comment', [removeComment(script.text, range)]),
    ],
  };
}

/** A template may quote a directive on purpose, so it counts only with a mutant of that template on the next line. */
function notAComment(script: Script, range: Range): Complaint | null {
  const { root, text } = script;
  const instruction = readInstruction(text.slice(range));
  let holder = root.descendantForIndex(range.start, range.start + 1);
  if (holder?.type !== 'jsx_element' && holder?.type !== 'template_string') holder = holder?.parent ?? null;
  if (instruction === null || holder === null) return null;
  const below = text.trimmedLine(text.lineAt(range.start) + 1);
  const site = firstSite(script, instruction, { start: below.start, end: Math.min(below.end, holder.endIndex) });
  if (holder.type !== 'jsx_element' && (holder.type !== 'template_string' || site === undefined)) return null;
  const remove = removal(text, range);
  return {
    message:
      'This is text that the program outputs, not a comment, so Stryker never sees it. Put a /* */ comment inside the braces.',
    fixes: [
      site === undefined ? removalIn(script, 'Remove the text', [remove]) : moveFix(script, remove, site, instruction),
    ],
  };
}

function moveFix(script: Script, remove: TextEdit, site: number, instruction: Instruction): Fix {
  const { root, text } = script;
  const line = text.lineAt(site);
  const write =
    startsLine(text, site) && takesComment(root, site)
      ? insertion(site, writeInstruction(instruction, 'line') + text.eol + indentOf(text, line))
      : inlineComment(text, site, instruction);
  return editFix(`Move it to where it takes effect, on line ${line}`, script, remove, write);
}

function firstSite(script: Script, instruction: Instruction, range: Range): number | undefined {
  if (range.start >= range.end) return undefined;
  const firsts = mutatorsNamedBy(script, instruction).flatMap((mutator) => sitesOf(script, mutator, range).slice(0, 1));
  return firsts.length === 0 ? undefined : Math.min(...firsts);
}

/** The first place at or after `from` where Stryker would see a comment. */
function nextAnchor(script: Script, from: number): number | undefined {
  const { root, text } = script;
  for (let at = from; at < text.text.length; ) {
    if (takesComment(root, at) && anchorAt(script, at) !== null) return at;
    const token = root.descendantForIndex(at, at + 1);
    at = nextToken(script, token?.childCount === 0 ? token.endIndex : at + 1);
  }
  return undefined;
}

function firstLine({ text }: Script, { start, end }: Range): Range {
  return { start, end: Math.min(end, text.lineEnd(text.lineAt(start))) };
}
