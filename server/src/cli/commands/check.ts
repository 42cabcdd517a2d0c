import { resolve } from 'node:path';
import { plainLines } from '../../present/outputs/plain-text';
import { outputs } from '../../present/outputs/registry';
import { fix } from '../../service/fix';
import { saveOutput } from '../../service/outputs';
import { artifactFlag, jobFlag, openFolder } from '../open';
import { type Command, UsageError } from '../usage';
import { version } from '../version';

export const check: Command = {
  name: 'check',
  summary: 'Judge the reports, the source and the reviews of DIR, by default the current folder.',
  operand: '[DIR]',
  flags: {
    format: { value: Object.keys(outputs), help: 'The output. The default is text.' },
    also: { value: 'FORMAT=FILE', repeats: true, help: 'Write the same verdict to a file too, in that format.' },
    artifact: artifactFlag,
    changed: { value: 'REF', help: 'Keep only findings on lines changed since the merge base with REF.' },
    job: jobFlag,
    require: {
      value: 'COMPONENT',
      repeats: true,
      help: 'Keep skips for this component, family, comma list or `all` open, even when they are allow-listed.',
    },
    strict: { help: 'Fail when a report is outdated.' },
    'scan-only': { help: 'Read no report: judge the skip scan and the reviewed lists alone.' },
    fix: {
      help: 'First repair the reviews where that needs no judgement: follow renames, re-pin, remove dead entries.',
    },
  },
  async run(input, terminal) {
    if (input.has('scan-only') && input.has('artifact'))
      throw new UsageError('--scan-only reads no report, so it cannot take --artifact.');
    // An unset variable in a CI script must not quietly compare with some other branch.
    if (input.text('changed') === '') throw new UsageError('--changed needs a ref, such as origin/main.');
    if (input.list('require').some((value) => /^[\s,]*$/.test(value)))
      throw new UsageError('--require needs a component, such as postgres, or all.');
    const copies = input.list('also').map(copyOf);
    const folder = openFolder(input, terminal, input.operands[0]);
    const fixed = input.has('fix') ? await fix(folder) : [];
    // The standard output may be a document for a program.
    terminal.writeError(plainLines('refused' in fixed ? [`unproven: ${fixed.refused}`] : fixed));
    const { verdict, files } = await folder.judge();
    const format = (input.text('format') ?? 'text') as keyof typeof outputs;
    const context = {
      files,
      colors: terminal.colors,
      repositoryPrefix: folder.repositoryPrefix,
      now: Date.now(),
      version,
    };
    for (const part of outputs[format](verdict, context)) terminal.write(part);
    for (const [other, file] of copies)
      await saveOutput(resolve(terminal.folder, file), outputs[other](verdict, { ...context, colors: false }));
    // These usually go to a file, where the cause would not be seen.
    if (format !== 'text' && format !== 'github')
      terminal.writeError(plainLines(verdict.blockers.map((blocker) => `unproven: ${blocker}`)));
    return ({ holds: 0, fails: 1, 'cannot-judge': 2 } as const)[verdict.outcome];
  },
};

function copyOf(value: string): [format: keyof typeof outputs, file: string] {
  const [, format = '', file = ''] = /^(\w+)=(.+)$/s.exec(value) ?? [];
  if (!Object.hasOwn(outputs, format))
    throw new UsageError(
      `--also needs one of ${Object.keys(outputs).join(', ')}, and a file: --also sarif=unproven.sarif.`,
    );
  return [format as keyof typeof outputs, file];
}
