import { groupBy } from '../../base/collections';
import type { TextEdit } from '../../base/edit';
import type { SourceText } from '../../base/source-text';
import { insertion } from '../../config/text-edits';
import { indentOf } from '../comment-text';
import type { SitedMutant } from '../tool';
import { type Instruction, isOtherToolsComment, writeInstruction } from './comment-syntax';
import { decidingDirective, type StrykerComment, reachOf, silences } from './directives';
import { sitesOf } from './mutators';
import { commentAt, restOfLine, type Script, takesComment } from './script';

/** Comments that silence the targets and as little else as Stryker allows, and all the mutants that they silence. */
export function placeComments(
  script: Script,
  existing: readonly StrykerComment[],
  targets: readonly SitedMutant[],
  reason: string,
): { edits: TextEdit[]; silenced: SitedMutant[] } {
  const placed = byLineAndMutator(script.text.text, targets).flatMap((group) =>
    placeGroup(script, existing, group, reason),
  );
  const added = new Set(placed.map(({ directive }) => directive));
  const all = merged(existing, placed);
  const silenced = script.mutants.filter(({ mutator, range }) => {
    const deciding = decidingDirective(all, mutator, range.start);
    return silences(deciding) && added.has(deciding);
  });
  return { edits: placed.map(({ edit }) => edit), silenced };
}

/** A block comment with no line break in it, which cannot end a statement after `return`, `throw` or `yield`. */
export function inlineComment(text: SourceText, offset: number, instruction: Instruction): TextEdit {
  const comment = writeInstruction(instruction, 'block');
  return insertion(offset, wouldFuse(text.text[offset - 1]) ? ` ${comment}` : `${comment} `);
}

/** Straight after `/` a comment would comment out the line, and after `<` it would look like a closing tag. */
export function wouldFuse(character: string | undefined): boolean {
  return character === '/' || character === '<';
}

interface Group {
  readonly mutator: string;
  /** All on one line. */
  readonly starts: number[];
}

interface Placed {
  readonly directive: StrykerComment;
  readonly edit: TextEdit;
}

function byLineAndMutator(text: string, targets: readonly SitedMutant[]): Group[] {
  const groups = groupBy(targets, ({ mutator, range }) => `${restOfLine(text, range.start).end} ${mutator}`);
  return Array.from(groups, ([key, group]) => ({
    mutator: key.slice(key.indexOf(' ') + 1),
    starts: group.map(({ range }) => range.start),
  }));
}

function placeGroup(script: Script, existing: readonly StrykerComment[], group: Group, reason: string): Placed[] {
  const { text } = script;
  const [first = 0] = group.starts;
  const line = text.trimmedLine(text.lineAt(first));
  const sites = sitesOf(script, group.mutator, { start: line.start, end: restOfLine(text.text, first).end });
  const disable: Instruction = { action: 'disable', nextLine: true, mutators: [group.mutator], reason };
  const inline = placeInline(script, existing, group, sites, disable);
  const above = placeAbove(script, line.start, disable);
  if (above === null) return inline;
  const covered = (placed: readonly Placed[]): string => {
    const all = merged(existing, placed);
    const ours = placed.map(({ directive }) => directive).filter(silences);
    return sites.filter((site) => ours.some((one) => one === decidingDirective(all, group.mutator, site))).join();
  };
  // The comment above must be as narrow by itself, or removing a neighbour's comment would widen it.
  return sites.join() === covered(inline) && sites.join() === covered([above]) ? [above] : inline;
}

/** Switches the mutator off before each run of targets, and on again before the next mutant that is no target. */
function placeInline(
  { text }: Script,
  existing: readonly StrykerComment[],
  { mutator, starts }: Group,
  sites: readonly number[],
  disable: Instruction,
): Placed[] {
  const placed: Placed[] = [];
  const add = (offset: number, instruction: Instruction): StrykerComment => {
    const edit = inlineComment(text, offset, instruction);
    const directive = { ...instruction, blank: false, comment: edit, reach: restOfLine(text.text, offset) };
    placed.push({ directive, edit });
    return directive;
  };
  const restore: Instruction = { ...disable, action: 'restore' };
  let open: StrykerComment | null = null;
  for (const site of sites) {
    const theirs = decidingDirective(existing, mutator, site);
    const theirsIsLater: boolean = open !== null && theirs !== undefined && theirs.comment.start > open.comment.start;
    if (starts.includes(site)) {
      if (open === null || theirsIsLater) open = add(site, disable);
    } else if (open !== null && !(silences(theirs) && !theirsIsLater)) {
      // A restore goes before a later comment, never after it, so it reopens nothing that someone else disabled.
      if (theirs === undefined || !theirsIsLater) add(site, restore);
      else if (theirs.action === 'disable') add(theirs.comment.start, restore);
      open = null;
    }
  }
  return placed;
}

/**
 * Puts a `//` comment above the line. The line already follows a line break, so one more cannot change how it parses.
 */
function placeAbove(script: Script, firstToken: number, disable: Instruction): Placed | null {
  const { root, text } = script;
  // In semicolon-free style, a `;` at the start of a line belongs to the statement before it.
  if (!takesComment(root, firstToken) || text.text[firstToken] === ';') return null;
  const line = text.lineAt(firstToken);
  let top = line;
  while (top > 1 && holdsOtherToolsComment(script, top - 1)) top--;
  const edit = insertion(text.lineStart(top), indentOf(text, line) + writeInstruction(disable, 'line') + text.eol);
  const reach = reachOf(script, firstToken, true);
  return reach === null ? null : { edit, directive: { ...disable, blank: false, comment: edit, reach } };
}

function holdsOtherToolsComment({ root, text }: Script, line: number): boolean {
  const { start, end } = text.trimmedLine(line);
  const comment = commentAt(root, start);
  return comment?.startIndex === start && comment.endIndex >= end && isOtherToolsComment(text.lineText(line));
}

/** An insertion at the start of an existing comment comes before it. */
function merged(existing: readonly StrykerComment[], placed: readonly Placed[]): StrykerComment[] {
  return [...placed.map(({ directive }) => directive), ...existing].sort((a, b) => a.comment.start - b.comment.start);
}
