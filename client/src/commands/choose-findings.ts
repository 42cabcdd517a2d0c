import * as vscode from 'vscode';
import * as protocol from '../../../server/src/protocol';
import { activeFileEditor, toRange } from '../locations';
import { count, plainText } from '../plain-text';
import type { Server } from '../server';
import { has } from './command';
import { givenRows } from './given-rows';

export interface Wanted {
  readonly title: string;
  readonly kinds: readonly protocol.Kind[];
  readonly state: 'open' | 'reviewed';
  /** What one of them is called: `surviving mutant`. */
  readonly noun: string;
  readonly several?: boolean;
}

export const mutants = { kinds: ['survivor', 'uncovered-mutant'], state: 'open', noun: 'surviving mutant' } as const;

const pickerLimit = 2000;

/** Heads the picker, since the user comes back to a mutant from the test that they wrote for it. */
let lastChosen: protocol.FindingRef | undefined;

/**
 * The findings that a command is for: those named by a link, the view, a mutant's diff or a line's menu; else the one
 * at the cursor; else the user's pick. Empty when the user backs out.
 */
export async function chooseFindings(
  server: Server,
  wanted: Wanted,
  given: readonly unknown[],
): Promise<protocol.FindingRef[]> {
  const named = namedFindings(given, wanted);
  const chosen = named.length > 0 ? named : await findOrPick(server, wanted, given[0]);
  lastChosen = chosen[0] ?? lastChosen;
  return chosen.map(({ folder, id }) => ({ folder, id }));
}

function namedFindings(given: readonly unknown[], wanted: Wanted): protocol.FindingRef[] {
  if (isRowOfFindings(given[0])) return [];
  const rows = givenRows(given, wanted.several);
  if (rows) {
    const findings = rows.flatMap(({ finding, others = [] }) =>
      finding && wanted.kinds.includes(finding.kind) ? [finding, ...others] : [],
    );
    if (findings.length === 0) throw new Error(`That row is no ${wanted.noun}.`);
    return findings;
  }
  const [first] = given;
  const linked = [first].flat();
  if (linked.every(isFindingRef)) return linked;
  if (has(first, 'lineNumber') || wanted.state !== 'open' || !wanted.kinds.includes('survivor')) return [];
  const shown = first instanceof vscode.Uri ? first : vscode.window.activeTextEditor?.document.uri;
  if (shown?.scheme !== 'unproven-mutant') return [];
  const finding = protocol.fromLinkArgument(shown.query);
  return isFindingRef(finding) ? [finding] : [];
}

/** A file's or a function's row, from the view or from a CodeLens. */
export function isRowOfFindings(value: unknown): value is protocol.TreeNode {
  return has(value, 'key') && has(value, 'type') && (value.type === 'file' || value.type === 'function');
}

function isFindingRef(value: unknown): value is protocol.FindingRef {
  return has(value, 'folder') && has(value, 'id') && typeof value.folder === 'string' && typeof value.id === 'string';
}

async function findOrPick(server: Server, wanted: Wanted, first: unknown): Promise<readonly protocol.FindingItem[]> {
  const ask = (where: {
    uri?: string;
    line?: number;
  }): Promise<{ items: readonly protocol.FindingItem[]; leftOut: number }> =>
    server.request(protocol.findings, { kinds: wanted.kinds, state: wanted.state, limit: pickerLimit, ...where });

  if (isRowOfFindings(first)) {
    const items = await server.request(protocol.rowFindings, { row: first.key, kinds: wanted.kinds });
    if (items.length === 0) throw new Error(`There is no ${wanted.noun} in ${first.label}.`);
    return items.length === 1 ? items : await pick(items, 0, wanted);
  }

  if (has(first, 'lineNumber') && has(first, 'uri')) {
    const line = Number(first.lineNumber) - 1;
    const items = narrow((await ask({ uri: String(first.uri), line })).items, (range) => range.start.line === line);
    if (items.length === 0) throw new Error(`There is no ${wanted.noun} on line ${line + 1}.`);
    return items.length === 1 ? items : await pick(items, 0, wanted);
  }

  const editor = activeFileEditor();
  const uri = editor?.document.uri.toString();
  if (editor) {
    const cursor = editor.selection.active;
    const onLine = (await ask({ uri, line: cursor.line })).items;
    const startingHere = narrow(onLine, (range) => range.start.line === cursor.line);
    const items = narrow(startingHere, (range) => range.contains(cursor));
    if (items.length > 0) return items.length === 1 ? items : await pick(items, 0, wanted);
  }

  const [inFile, all] = await Promise.all([uri === undefined ? undefined : ask({ uri }), ask({})]);
  const byKey = new Map([...(inFile?.items ?? []), ...all.items].map((item) => [keyOf(item), item]));
  if (byKey.size === 0) throw new Error(`There is no ${wanted.noun} in this workspace.`);
  return await pick([...byKey.values()], all.items.length + all.leftOut - byKey.size, wanted);
}

/** Those that pass the test, or all of them when none does. */
function narrow(
  items: readonly protocol.FindingItem[],
  test: (range: vscode.Range) => boolean,
): readonly protocol.FindingItem[] {
  const passing = items.filter(({ location }) => location && test(toRange(location.range)));
  return passing.length > 0 ? passing : items;
}

function keyOf({ folder, id }: protocol.FindingRef): string {
  return `${id} ${folder}`;
}

function pick(
  findings: readonly protocol.FindingItem[],
  leftOut: number,
  wanted: Wanted,
): Promise<protocol.FindingItem[]> {
  const isLast = (finding: protocol.FindingItem): boolean => !!lastChosen && keyOf(finding) === keyOf(lastChosen);
  const picker = vscode.window.createQuickPick<vscode.QuickPickItem & { finding: protocol.FindingItem }>();
  picker.title = wanted.title;
  picker.placeholder = [
    wanted.several ? `Choose one ${wanted.noun}, or tick several` : `Choose a ${wanted.noun}`,
    ...(leftOut > 0 ? [`the Unproven view has ${count(leftOut, 'other')}`] : []),
  ].join('; ');
  picker.canSelectMany = wanted.several ?? false;
  picker.matchOnDescription = true;
  picker.items = [...findings.filter(isLast), ...findings.filter((finding) => !isLast(finding))].map((finding) => ({
    label: plainText(finding.message),
    description: plainText(isLast(finding) ? `${finding.place} · last used` : finding.place),
    finding,
  }));
  return new Promise((resolve) => {
    picker.onDidAccept(() => {
      // With tick boxes, Enter on an unticked row means that row.
      const rows = picker.selectedItems.length > 0 ? picker.selectedItems : picker.activeItems;
      if (rows.length === 0) return;
      resolve(rows.map(({ finding }) => finding));
      picker.hide();
    });
    picker.onDidHide(() => {
      resolve([]);
      picker.dispose();
    });
    picker.show();
  });
}
