import { delimiter, join } from 'node:path';
import type { Step } from '../../model/run';
import { type CopyFolders, variablesInCopy } from '../../toolchains/in-copy';
import { type Root, slashed } from '../disk/root';

export interface CopyLayout extends CopyFolders {
  /** The folder that holds the copy, and the root's place in the copy. */
  readonly slot: string;
  readonly root: string;
}

/** Rewrites each path into the project, in the step's arguments and in the environment, to point into the copy. */
export function intoCopy(step: Step, root: Root, layout: CopyLayout): Step {
  const twins = new Map([
    [root.path, layout.root],
    [slashed(root.path), slashed(layout.root)],
    [layout.original, layout.copy],
  ]);
  const anyPath = [...twins.keys()].map((path) => path.replace(/[^\w/]/g, '\\$&')).join('|');
  const pattern = new RegExp(`(?<![\\w.-])(?:${anyPath})(?![^/\\\\:;,"' ])`, 'g');
  const moved = (text: string): string =>
    text.startsWith(layout.slot) ? text : text.replace(pattern, (path) => twins.get(path) ?? path);
  const changed = Object.entries(process.env).flatMap(([name, value = '']): [string, string][] => {
    // A git hook is told where the repository is, and a test's own git commands would then change that one.
    if (/^GIT_(?:DIR|COMMON_DIR|INDEX_FILE)$/.test(name)) return [[name, join(layout.copy, '.git')]];
    return name === 'HOME' || /^path$/i.test(name) || moved(value) === value ? [] : [[name, moved(value)]];
  });
  const { PYTHONPATH = '', PATH = '' } = process.env;
  const pythonPath = [join(layout.slot, 'python'), moved(PYTHONPATH)].filter(Boolean).join(delimiter);
  const env = {
    ...Object.fromEntries(changed),
    ...variablesInCopy(layout, pythonPath),
    PWD: join(layout.root, step.folder),
    GIT_CEILING_DIRECTORIES: layout.slot,
    UNPROVEN_ROOT: layout.root,
  };
  const ownFolders = PATH.split(delimiter).filter((own) => moved(own) !== own);
  return {
    ...step,
    programFolders: [...(step.programFolders ?? []), ...ownFolders].map(moved),
    commands: step.commands.map((command) => ({
      ...command,
      words: command.words.map(moved),
      env: {
        ...env,
        ...Object.fromEntries(Object.entries(command.env ?? {}).map(([name, value]) => [name, moved(value)])),
      },
    })),
  };
}
