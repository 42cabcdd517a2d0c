import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { commitAll, judged } from './cli';
import { scratch, write } from './scratch';

type Files = Record<string, string | null>;

/** A repository with `base` committed and `change` laid over it, uncommitted. Null deletes a file. */
export function changedProject(base: Record<string, string>, change: Files) {
  const folder = scratch(base);
  commitAll(folder, 20);
  for (const [file, text] of Object.entries(change)) {
    if (text === null) rmSync(join(folder, file));
    else write(folder, { [file]: text });
  }
  return folder;
}

/** The exit status of the change, and `file:line fails|warns|excused` for each of its weakenings. */
export async function weakenings(base: Record<string, string>, change: Files, ...args: string[]) {
  const result = await judged(changedProject(base, change), '--changed', 'HEAD', ...args);
  const found = result.of('weakening');
  return {
    status: result.status,
    found: found.map(
      ({ file, line, state, fails }) =>
        `${file}:${line} ${state === 'reviewed' ? 'excused' : fails ? 'fails' : 'warns'}`,
    ),
    messages: found.map(({ message }) => message).join('\n'),
  };
}
