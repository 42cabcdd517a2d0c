import type { LocatedTest } from '../analysis/mutants/covering-tests';
import { codeBlock, codeSpan, sentenceMarkdown } from '../base/markdown';
import { languageOf } from '../languages/registry';
import type { Syntax } from '../languages/syntax';
import type { Finding, Mutant } from '../model/finding';
import { placeOf } from '../model/findings';
import type { ProjectFiles } from '../model/project-files';
import { explainMutant } from './explain/explain';
import { mutantDiff } from './mutant-diff';

const mostLines = 80;

/** What a colleague or a coding agent needs in order to write the test that kills a mutant. */
export async function testBrief(
  finding: Finding,
  mutant: Mutant,
  tests: readonly LocatedTest[],
  surroundings: { readonly files: ProjectFiles; readonly syntax: Syntax },
): Promise<string> {
  const text = finding.file === null ? null : surroundings.files.text(finding.file);
  const diff = mutantDiff(mutant, text, 40);
  const { missed, hint } = explainMutant(mutant);
  const listed = tests.map(
    ({ name, file, line }) =>
      `- ${codeSpan(name)}${file === null ? '' : ` in ${codeSpan(line === null ? file : `${file}:${line}`)}`}`,
  );
  const noTests = finding.kind === 'survivor' ? 'The report does not say which tests ran it.' : 'No test reaches it.';
  return [
    `# Write a test that kills the mutant${finding.file === null ? '' : ` at ${codeSpan(placeOf(finding))}`}`,
    sentenceMarkdown(finding.message),
    ...(diff === null ? [] : ['## The change', codeBlock('diff', diff)]),
    ...(await codeAround(mutant, surroundings)),
    '## What is missing',
    sentenceMarkdown(`${missed} ${hint}`),
    '## Tests that run this code today',
    listed.length === 0 ? noTests : listed.join('\n'),
    '## Done when',
    `The new test passes on the code as it is and fails with the change. Do not change the code under test. Check with \`unproven retest ${finding.id}\`.\n`,
  ].join('\n\n');
}

async function codeAround(
  { file, range }: Mutant,
  { files, syntax }: { readonly files: ProjectFiles; readonly syntax: Syntax },
): Promise<string[]> {
  const text = file === null ? null : files.text(file);
  if (file === null || text === null || range === null) return [];
  const { functions } = await syntax.outline(file, text);
  const [enclosing] = functions
    .filter((site) => site.range.start <= range.start && range.end <= site.range.end)
    .sort((a, b) => b.range.start - a.range.start);
  const line = text.lineAt(range.start);
  const first = Math.max(
    enclosing === undefined ? line - 5 : text.lineAt(enclosing.range.start),
    line - mostLines / 2,
    1,
  );
  const last = Math.min(enclosing === undefined ? line + 5 : text.lineAt(enclosing.range.end), first + mostLines);
  const code = text.slice({ start: text.lineStart(first), end: text.lineEnd(last) });
  return [
    enclosing === undefined ? '## The code' : `## The function ${codeSpan(enclosing.name)}`,
    codeBlock(languageOf(file)?.id ?? '', code),
  ];
}
