// The folders that narrow runs write to. Each is named `mutants-<request>-<time>-<step>`.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { stableHash } from '../../base/hash';
import { joinPath } from '../../base/paths';
import { stampName } from '../../formats/places';
import type { Step } from '../../model/run';
import { ownFolder } from '../../toolchains/package';
import { entriesOf } from '../disk/listing';
import type { Root } from '../disk/root';
import { readText } from '../disk/text-files';
import { parseStamp } from '../stamps/stamp';

/** `request` says what was asked for, so that a repeat can replace the earlier folders. */
export function narrowRunName(request: readonly string[]): string {
  return `mutants-${stableHash(...request).slice(0, 8)}-${Date.now().toString(36)}`;
}

/** True also while the run is going on and has no stamp yet. */
export function isNarrowReport(path: string): boolean {
  return `/${path}`.includes(`/${ownFolder}/mutants-`);
}

export function removeNarrowRun(root: Root, { narrow }: Step): void {
  if (narrow !== undefined) rmSync(root.absolute(narrow.into), { recursive: true, force: true, maxRetries: 5 });
}

/** Removes the folders in these packages that an earlier run of the same request wrote. */
export function removeRepeated(root: Root, packages: readonly string[], name: string): void {
  const request = name.slice(0, name.lastIndexOf('-') + 1);
  for (const folder of packages)
    remove(root.absolute(joinPath(folder, ownFolder)), (old) => old.startsWith(request) && !old.startsWith(name));
}

/** Removes the narrow runs that a whole run of `tool` in the package has replaced. */
export function removeReplaced(root: Root, { folder, commands }: Step): void {
  const own = root.absolute(joinPath(folder, ownFolder));
  const program = commands[0]?.words[0] ?? '';
  remove(own, (name) => {
    const stamp = parseStamp(readText(join(own, name, stampName))?.text ?? '');
    return (
      name.startsWith('mutants-') &&
      typeof stamp !== 'string' &&
      stamp.commands.some(({ command }) => command.includes(`${program} `))
    );
  });
}

function remove(folder: string, isOld: (name: string) => boolean): void {
  for (const { name } of entriesOf(folder))
    if (isOld(name)) rmSync(join(folder, name), { recursive: true, force: true, maxRetries: 5 });
}
