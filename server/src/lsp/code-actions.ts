import { type CodeAction, CodeActionKind, type CodeActionParams } from 'vscode-languageserver';
import type { FileEdit } from '../base/edit';
import { count, excerpt } from '../base/words';
import type { Finding } from '../model/finding';
import { isCoverageFinding, isMutantFinding } from '../model/findings';
import type { Plan, Refusal } from '../model/plan';
import { subjectOf } from '../present/change-words';
import type { ClientCommand } from '../protocol';
import { allowOptions, planAllow } from '../service/allow';
import { planMark } from '../service/mark';
import { planReopen } from '../service/reopen';
import { documentEdits, workspaceEdit } from './edits';
import { type Folder, positionOf, type Session } from './session';

const mostFindings = 6;

export async function codeActions(
  session: Session,
  { textDocument, range, context }: CodeActionParams,
): Promise<CodeAction[]> {
  const view = await session.view(textDocument.uri);
  if (view === null) return [];
  const { folder, file, result } = view;
  // Findings on the entries of an allow-list or ledger come only from the whole project's verdict.
  const elsewhere =
    folder.live.verdict?.evidence.elsewhere.some((finding) => finding.file === file) === true
      ? (await folder.live.settled()).evidence.elsewhere
      : [];
  const [start, end] = [positionOf(range.start), positionOf(range.end)];
  const wanted = result.text.rangeOf({ start, end });
  const onLines = [...view.findings, ...elsewhere.filter((finding) => finding.file === file)].filter(
    (finding) =>
      !isCoverageFinding(finding) &&
      finding.span !== null &&
      finding.span.start.line <= end.line &&
      start.line <= finding.span.end.line,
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
    const offered = session.richClient ? commandsFor(finding, folder) : await editsFor(finding, folder, session);
    const fixes = (finding.fixes ?? []).flatMap(({ title, edits }) => editAction(title, edits, folder, session));
    actions.push(
      ...[...fixes, ...offered].map((action) => ({ ...action, kind: CodeActionKind.QuickFix, diagnostics })),
    );
  }
  return actions;
}

function commandsFor(finding: Finding, folder: Folder): CodeAction[] {
  const action = (title: string, command: ClientCommand): CodeAction => ({
    title,
    command: { title, command, arguments: [{ folder: folder.uri, id: finding.id }] },
  });
  const subject = subjectOf(finding);
  if (finding.kind === 'ignored') return [];
  if (finding.review !== undefined) return [action(`Reopen ${subject}`, 'unproven.reopen')];
  if (finding.kind === 'skip') return [action(`Add ${subject} to the allow-list…`, 'unproven.allowSkip')];
  if (!isMutantFinding(finding) || finding.outdated) return [];
  return [
    action(`Mark as equivalent: ${subject}…`, 'unproven.markEquivalent'),
    action(`Re-test ${subject}`, 'unproven.retestMutant'),
  ];
}

/** A generic LSP client cannot prompt for a reason, so the entry gets an empty one. It excuses nothing until that is filled in. */
async function editsFor(finding: Finding, folder: Folder, session: Session): Promise<CodeAction[]> {
  if (finding.kind === 'ignored' || finding.kind === 'idle-test') return [];
  const { live } = folder;
  const analysed = await live.analysed();
  const offer = (title: string, plan: Plan | Refusal): CodeAction[] =>
    'refused' in plan ? [] : editAction(title, plan.edits, folder, session);
  const subject = subjectOf(finding);
  if (finding.review !== undefined) return offer(`Reopen ${subject}`, await planReopen(analysed, finding.review));
  if (finding.skip !== undefined) {
    const judged = await live.judge();
    const options = await allowOptions(judged, [finding]);
    const plan =
      'refused' in options ? options : planAllow(judged, [finding], { ...options, scope: 'test', reason: '' });
    return offer(`Add ${subject} to the allow-list`, plan);
  }
  const choices = isMutantFinding(finding) ? await planMark(analysed, [finding], '') : null;
  return (choices === null || 'refused' in choices ? [] : choices.offered).flatMap((choice) => {
    const { where, mechanism, collateral } = choice;
    const others =
      collateral.length === 0
        ? ''
        : `, silencing ${count(collateral.length, 'other mutant')} too: ${excerpt(collateral.join('; '), 200)}`;
    return offer(`Mark ${subject} as equivalent ${where === 'tool' ? 'with' : 'in'} ${mechanism}${others}`, choice);
  });
}

function editAction(title: string, edits: readonly FileEdit[], folder: Folder, session: Session): CodeAction[] {
  const planned = documentEdits(session, folder, edits);
  return planned === null ? [] : [{ title, edit: workspaceEdit(session, planned) }];
}
