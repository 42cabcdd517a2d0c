import * as vscode from 'vscode';
import * as protocol from '../../../server/src/protocol';
import { openLocation, placeOf, toRange } from '../locations';
import { mention, unlessRefused } from '../notifications';
import { plainText } from '../plain-text';
import type { Server } from '../server';
import { chooseFindings, isRowOfFindings, mutants } from './choose-findings';
import { has, type Services } from './command';

export async function showMutantDiff({ server, documents }: Services, ...given: unknown[]): Promise<void> {
  const mutant = await chooseMutant(server, 'Show Mutant Diff', given);
  if (!mutant) return;
  const { finding, location, mutatedText, title, name } = mutant;
  if (!location || mutatedText === null) {
    throw new Error(
      `The mutant ${name} has no diff: its code has changed since the report, or its tool names only a line. The hover says what is known.`,
    );
  }
  const file = vscode.Uri.parse(location.uri);
  // Both sides are copies, so that later edits to the file cannot pass for part of the mutant.
  const side = (fragment: string, text: string): vscode.Uri =>
    documents.hold(
      { scheme: 'unproven-mutant', path: file.path, query: protocol.linkArgument(finding), fragment },
      text,
    );
  const { start } = toRange(location.range);
  await vscode.commands.executeCommand(
    'vscode.diff',
    side('original', (await vscode.workspace.openTextDocument(file)).getText()),
    side('mutated', mutatedText),
    plainText(`${file.path.split('/').at(-1)}:${start.line + 1}: ${title}`),
    { selection: new vscode.Range(start, start) },
  );
}

export async function goToCoveringTest({ server }: Services, ...given: unknown[]): Promise<void> {
  const title = 'Go to Covering Test';
  const mutant = await chooseMutant(server, title, given);
  if (!mutant) return;
  const tests = mutant.tests.flatMap(({ name, location }) => {
    if (!location) return [];
    return [{ label: plainText(name), description: plainText(placeOf(location)), location }];
  });
  if (tests.length === 0) {
    throw new Error(
      mutant.tests[0]
        ? `The tests that ran ${mutant.name}, such as "${mutant.tests[0].name}", were not found in the source.`
        : `The report names no test that ran ${mutant.name}. "Copy Test Brief" says what a new test needs.`,
    );
  }
  const test =
    tests.length === 1
      ? tests[0]
      : await vscode.window.showQuickPick(tests, {
          title: plainText(`${title} · ${mutant.name}`),
          placeHolder: 'These tests ran the mutant and passed',
        });
  if (test) await openLocation(test.location, { preview: false });
}

export async function copyTestBrief({ server }: Services, ...given: unknown[]): Promise<void> {
  const [first] = given;
  // Any finding of the view has a brief. The palette offers the mutants.
  const kinds = has(first, 'key') ? protocol.findingKinds : mutants.kinds;
  const [finding] = isRowOfFindings(first)
    ? await server.request(protocol.rowFindings, { row: first.key, kinds })
    : await chooseFindings(server, { ...mutants, kinds, title: 'Copy Test Brief' }, given);
  if (!finding) return;
  const { text, name } = unlessRefused(await server.request(protocol.brief, finding));
  await vscode.env.clipboard.writeText(text);
  mention(`Copied the test brief for ${name}.`);
}

async function chooseMutant(
  server: Server,
  title: string,
  given: readonly unknown[],
): Promise<(protocol.MutantDetail & { readonly finding: protocol.FindingRef; readonly name: string }) | undefined> {
  const [finding] = await chooseFindings(server, { ...mutants, title }, given);
  if (!finding) return undefined;
  const detail = unlessRefused(await server.request(protocol.mutantDetail, finding));
  return { ...detail, finding, name: `${detail.title}${detail.location ? ` at ${placeOf(detail.location)}` : ''}` };
}
