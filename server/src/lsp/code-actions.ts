import { type CodeAction, CodeActionKind, type CodeActionParams } from 'vscode-languageserver';
import { shortChange } from '../analysis/mutants/mutant-findings';
import type { FileEdit } from '../base/edit';
import { count, excerpt } from '../base/words';
import type { Finding } from '../model/finding';
import { isMutantFinding } from '../model/findings';
import type { ClientCommand } from '../protocol';
import { planAllow, planReopen } from '../service/allow';
import { type Plan, planMark, type Refused } from '../service/mark';
import { documentEdits, workspaceEdit } from './edits';
import { type FileView, type Session, spanOf } from './session';

const mostFindings = 6;

export async function codeActions(
  session: Session,
  { textDocument, range, context }: CodeActionParams,
): Promise<CodeAction[]> {
  const view = await session.view(textDocument.uri);
  if (view === null) return [];
  const { folder, file, result } = view;
  // The entries of a list are judged with the whole project.
  const elsewhere =
    folder.live.verdict?.evidence.elsewhere.some((finding) => finding.file === file) === true
      ? (await folder.live.settled()).evidence.elsewhere
      : [];
  const { start, end } = spanOf(range);
  const wanted = result.text.rangeOf({ start, end });
  const onLines = [...view.findings, ...elsewhere.filter((finding) => finding.file === file)].filter(
    ({ span, kind }) =>
      kind !== 'uncovered' &&
      kind !== 'partial-branch' &&
      span !== null &&
      span.start.line <= end.line &&
      start.line <= span.end.line,
  );
  const distance = ({ span }: Finding): number => {
    const own = span === null ? wanted : result.text.rangeOf(span);
    return (
      Math.abs(own.start - wanted.start) +
      Math.abs(own.end - wanted.end) +
      (own.start <= wanted.end && wanted.start <= own.end ? 0 : 1e9)
    );
  };
  const actions: CodeAction[] = [];
  for (const finding of onLines.sort((a, b) => distance(a) - distance(b)).slice(0, mostFindings)) {
    const diagnostics = context.diagnostics.filter(
      ({ data }) => (data as { id?: string } | undefined)?.id === finding.id,
    );
    const offered = session.richClient ? commandsFor(finding, view) : await editsFor(finding, view, session);
    const fixes = (finding.fixes ?? []).flatMap(({ title, edits }) => editAction(title, edits, view, session));
    actions.push(
      ...[...fixes, ...offered].map((action) => ({ ...action, kind: CodeActionKind.QuickFix, diagnostics })),
    );
  }
  return actions;
}

function commandsFor(finding: Finding, { folder }: FileView): CodeAction[] {
  const action = (title: string, command: ClientCommand): CodeAction => ({
    title,
    command: { title, command, arguments: [{ folder: folder.uri, id: finding.id }] },
  });
  const subject = subjectOf(finding);
  if (finding.review !== undefined) return [action(`Reopen ${subject}`, 'unproven.reopen')];
  if (finding.kind === 'skip') return [action(`Add ${subject} to the allow-list…`, 'unproven.allowSkip')];
  if (!isMutantFinding(finding) || finding.outdated) return [];
  return [
    action(`Mark as equivalent: ${subject}…`, 'unproven.markEquivalent'),
    action(`Re-test ${subject}`, 'unproven.retestMutant'),
  ];
}

/** A plain client cannot ask for a reason, so the entry is inserted with an empty one. It excuses nothing until filled. */
async function editsFor(finding: Finding, view: FileView, session: Session): Promise<CodeAction[]> {
  const { live } = view.folder;
  const analysis = await live.analysis();
  const offer = (title: string, plan: Plan | Refused): CodeAction[] =>
    'refused' in plan ? [] : editAction(title, plan.edits, view, session);
  const subject = subjectOf(finding);
  if (finding.review !== undefined) return offer(`Reopen ${subject}`, await planReopen(finding.review, analysis));
  if (finding.skip !== undefined) {
    const known = analysis.reviews.lists.suggest(finding.skip, finding.file);
    const [owner, runsForReal] = [known.owner ?? (await live.project.userName()), known.runsForReal ?? 'none'];
    const entry = { scope: 'test', reason: '', owner, runsForReal } as const;
    return offer(
      `Add ${subject} to the allow-list`,
      planAllow(finding, entry, analysis, (await live.settled()).evidence),
    );
  }
  const choices = isMutantFinding(finding) ? await planMark([finding], '', analysis, live.project.files) : null;
  if (choices === null || 'refused' in choices) return [];
  const { tool, ledger } = choices;
  const others =
    'refused' in tool || tool.collateral.length === 0
      ? ''
      : `, silencing ${count(tool.collateral.length, 'other mutant')} too: ${excerpt(tool.collateral.join('; '), 200)}`;
  const inTool = 'refused' in tool ? [] : offer(`Mark ${subject} as equivalent with ${tool.mechanism}${others}`, tool);
  const inLedger = offer(`Mark ${subject} as equivalent in the ledger`, ledger);
  return others === '' ? [...inTool, ...inLedger] : [...inLedger, ...inTool];
}

function editAction(title: string, edits: readonly FileEdit[], { folder }: FileView, session: Session): CodeAction[] {
  const planned = documentEdits(session, folder, edits);
  return planned === null ? [] : [{ title, edit: workspaceEdit(session, planned) }];
}

function subjectOf({ mutant, skip, file }: Finding): string {
  if (mutant !== undefined) return shortChange(mutant);
  return `"${excerpt(skip?.test.slice(`${file}::`.length) || (file ?? ''), 50)}"`;
}
