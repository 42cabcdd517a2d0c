// What the commands that end in a verdict have in common.
import { resolve } from 'node:path';
import type { OutputContext } from '../present/outputs/output';
import { plainLines } from '../present/outputs/plain-text';
import { outputs } from '../present/outputs/registry';
import type { CheckedFolder } from '../service/checked-folder';
import type { Verdict } from '../service/judged';
import { saveOutput } from '../service/outputs';
import type { Terminal } from './terminal';
import { type ExitStatus, type Flag, type Input, UsageError } from './usage';
import { version } from './version';

export const verdictFlags = {
  format: { value: Object.keys(outputs), help: 'The output. The default is text.' },
  also: { value: 'FORMAT=FILE', repeats: true, help: 'Write the same verdict to a file too, in that format.' },
  require: {
    value: 'COMPONENT',
    repeats: true,
    needs: 'a component, such as postgres, or all',
    help: 'Keep skips for this component, family, comma list or `all` open, even when they are allow-listed.',
  },
} satisfies Record<string, Flag>;

/** Validates `--also` early, so that a typo is reported before any work is done. */
export function checkVerdictFlags(input: Input): void {
  input.list('also').forEach(copyOf);
}

export function contextOf({ project, pulledFigures }: CheckedFolder, { colors }: Terminal): OutputContext {
  const { repositoryPrefix } = project.root;
  return { files: project.files, pulledFigures, colors, repositoryPrefix, now: Date.now(), version };
}

/** Writes the verdict in each requested format. `shown`, if given, is printed instead of the `--format` output. */
export async function writeVerdict(
  input: Input,
  terminal: Terminal,
  verdict: Verdict,
  context: OutputContext,
  shown?: Iterable<string>,
): Promise<ExitStatus> {
  const format = (input.text('format') ?? 'text') as keyof typeof outputs;
  for (const part of shown ?? outputs[format](verdict, context)) terminal.write(part);
  for (const [other, file] of input.list('also').map(copyOf))
    await saveOutput(resolve(terminal.folder, file), outputs[other](verdict, { ...context, colors: false }));
  // These formats are usually redirected to a file, where nobody would see why the gate cannot judge.
  if (format !== 'text' && format !== 'github')
    terminal.writeError(plainLines(verdict.blockers.map((blocker) => `unproven: ${blocker}`)));
  return ({ holds: 0, fails: 1, 'cannot-judge': 2 } as const)[verdict.outcome];
}

function copyOf(value: string): [format: keyof typeof outputs, file: string] {
  const [, format = '', file = ''] = /^(\w+)=(.+)$/s.exec(value) ?? [];
  if (!Object.hasOwn(outputs, format))
    throw new UsageError(
      `--also needs one of ${Object.keys(outputs).join(', ')}, and a file: --also sarif=unproven.sarif.`,
    );
  return [format as keyof typeof outputs, file];
}
