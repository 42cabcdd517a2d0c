// Decides what a copy of a project holds. Nothing in the copy may lead to the user's own files, but for installed packages.
import { createHash } from 'node:crypto';
import { readlinkSync } from 'node:fs';
import { dirname, isAbsolute, join, normalize, resolve } from 'node:path';
import { baseName } from '../../base/paths';
import type { Pause } from '../../base/pause';
import type { CopyFolders } from '../../toolchains/in-copy';
import { environmentMarks, neverCopied } from '../../toolchains/layout';
import { entriesOf, orNull, statKeyOf, statOf } from '../disk/listing';
import { realPathOf, within } from '../disk/root';

export type TreeItem =
  | { readonly kind: 'folder' }
  | { readonly kind: 'file'; readonly source: string; readonly statKey: string; readonly modifiedAt: Date }
  | { readonly kind: 'link'; readonly target: string; readonly toFolder: boolean };

/** By path in the copy, each folder before what it holds. */
export type Items = ReadonlyMap<string, TreeItem>;

const packages = 'node_modules';
const mostLinkedBytes = 2 * 1024 ** 3;
/** The hidden folders in `node_modules` that hold packages. The others are caches, which tests write to. */
const packageStores = new Set(['.pnpm', '.store', '.bun', '.deno', '.prisma']);

/** Every file is copied, also those that git ignores, since tests need generated code and local settings. */
export async function scanTree({ original, copy, buildFolder }: CopyFolders, pause: Pause): Promise<Items> {
  const items = new Map<string, TreeItem>();
  let bytes = 0;
  const link = (path: string, target: string, toFolder = true): void =>
    void items.set(path, { kind: 'link', target, toFolder });

  const addFile = (path: string, source: string): void => {
    const stats = statOf(source);
    if (!stats?.isFile()) return;
    items.set(path, { kind: 'file', source, statKey: statKeyOf(stats), modifiedAt: stats.mtime });
    bytes += stats.size;
  };

  /** The real folders that are copied, with their paths in the copy. Links to folders outside the project add to it. */
  const copied = new Map([[original, '']]);

  const addLink = (path: string, source: string): void => {
    const written = orNull(() => readlinkSync(source)) ?? '';
    const target = realPathOf(source) ?? resolve(dirname(source), written);
    const [place] = [...copied].flatMap(([real, at]) => {
      const inside = within(real, target);
      return inside === null ? [] : join(copy, at, inside);
    });
    const toFolder = statOf(target)?.isDirectory() === true;
    const isInstalled = path.split('/').includes(packages);
    // Tests may read a link's own text, so one that stays in the project keeps it.
    const staysInside =
      !isInstalled &&
      !isAbsolute(written) &&
      normalize(written) === written &&
      [source, resolve(dirname(source), written)].every((one) => within(original, one) !== null);
    if (place !== undefined) link(path, staysInside ? written : place, toFolder);
    else if (path.includes(`${packages}/.bin/`)) link(path, target, toFolder);
    // A link to a folder around the project would be a way back into it.
    else if (!toFolder || within(target, original) !== null) addFile(path, target);
    else if (isInstalled) link(path, target);
    else copied.set(target, path);
  };

  /** Each installed package is shared through a link of its own. A workspace's packages are links already. */
  const addPackages = (folder: string, source: string): void => {
    items.set(folder, { kind: 'folder' });
    for (const entry of entriesOf(source)) {
      const { name } = entry;
      const [path, from] = [`${folder}/${name}`, join(source, name)];
      const isHidden = name.startsWith('.');
      if (entry.isFile()) addFile(path, from);
      else if (name === '.bin' || name.startsWith('@')) addPackages(path, from);
      else if (isHidden && !packageStores.has(name)) continue;
      else if (entry.isSymbolicLink()) addLink(path, from);
      else link(path, from);
    }
  };

  const addFolder = async (folder: string, real: string): Promise<void> => {
    const entries = entriesOf(real);
    if (folder !== '') {
      if (entries.some(({ name }) => environmentMarks.has(name))) return link(folder, real);
      if (entries.some(({ name }) => name === 'CACHEDIR.TAG'))
        return baseName(folder) === 'target' ? link(folder, buildFolder) : undefined;
      items.set(folder, { kind: 'folder' });
    }
    for (const entry of entries) {
      const path = folder === '' ? entry.name : `${folder}/${entry.name}`;
      const source = join(real, entry.name);
      if (entry.name === packages && !entry.isFile()) addPackages(path, source);
      else if (neverCopied.has(entry.name)) continue;
      else if (entry.isSymbolicLink()) addLink(path, source);
      else if (!entry.isDirectory()) addFile(path, source);
      else await addFolder(path, source);
      await pause();
    }
  };

  // The loop also visits the folders that it adds.
  for (const [real, path] of copied) {
    const before = bytes;
    await addFolder(path, real);
    if (path !== '' && bytes - before > mostLinkedBytes)
      throw new Error(`${path} is a link to more than 2 GiB outside the project, which is too much to copy`);
  }
  return items;
}

/** Changes whenever any file does. */
export function digestOf(items: Items): string {
  const hash = createHash('sha256');
  for (const [path, item] of items)
    hash.update(`${path}\0${item.kind === 'file' ? item.statKey : item.kind === 'link' ? item.target : ''}\0`);
  return hash.digest('hex');
}
