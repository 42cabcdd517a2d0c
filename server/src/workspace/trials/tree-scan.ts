// Decides what a copy of a project holds. Nothing in the copy may lead back to the project's own files.
import { createHash } from 'node:crypto';
import { type Dirent, readlinkSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import type { Pause } from '../../base/pause';
import { recordsFolder } from '../../model/stamp';
import { toolchains } from '../../toolchains/registry';
import { entriesOf, orNull, stampOf, statOf } from '../disk/listing';
import { realPathOf, within } from '../disk/root';

export type Item =
  | { readonly kind: 'folder' }
  | { readonly kind: 'file'; readonly source: string; readonly stamp: string; readonly modifiedAt: Date }
  | { readonly kind: 'link'; readonly target: string; readonly toFolder: boolean };

/** By path in the copy, each folder before what it holds. */
export type Items = ReadonlyMap<string, Item>;

export interface Places {
  /** The real path of what is copied. */
  readonly original: string;
  readonly copy: string;
  /** Where Cargo builds the copy. */
  readonly buildFolder: string;
}

const packages = 'node_modules';
const leftOut = new Set(['.git', '.hg', '.jj', recordsFolder, ...toolchains.flatMap(({ caches = [] }) => caches)]);
const environmentMarks = new Set(toolchains.flatMap((toolchain) => toolchain.environmentMarks ?? []));
/** The hidden folders in `node_modules` that hold packages. The others are caches, which tests write to. */
const packageStores = new Set(['.pnpm', '.store', '.bun', '.deno', '.prisma']);

/** Every file is copied, also those that git ignores, since tests need generated code and local settings. */
export async function scanTree({ original, copy, buildFolder }: Places, pause: Pause): Promise<Items> {
  const items = new Map<string, Item>();
  const link = (path: string, target: string, toFolder = true): void =>
    void items.set(path, { kind: 'link', target, toFolder });

  const addFile = (path: string, source: string): void => {
    const stats = statOf(source);
    if (stats?.isFile()) items.set(path, { kind: 'file', source, stamp: stampOf(stats), modifiedAt: stats.mtime });
  };

  const addLink = (path: string, source: string): void => {
    const target = realPathOf(source) ?? resolve(dirname(source), orNull(() => readlinkSync(source)) ?? '');
    const inside = within(original, target);
    const toFolder = statOf(target)?.isDirectory() === true;
    if (inside !== null) link(path, join(copy, inside), toFolder);
    // A link to a folder around the project would be a way back into it.
    else if (toFolder && within(target, original) === null) link(path, target);
    else if (path.includes(`${packages}/.bin/`)) link(path, target, false);
    else addFile(path, target);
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

  const addFolder = async (folder: string, entries: readonly Dirent[]): Promise<void> => {
    if (folder !== '') items.set(folder, { kind: 'folder' });
    for (const entry of entries) {
      const path = folder === '' ? entry.name : `${folder}/${entry.name}`;
      const source = join(original, path);
      if (entry.name === packages && !entry.isFile()) addPackages(path, source);
      else if (leftOut.has(entry.name)) continue;
      else if (entry.isSymbolicLink()) addLink(path, source);
      else if (!entry.isDirectory()) addFile(path, source);
      else {
        const inner = entriesOf(source);
        if (inner.some(({ name }) => environmentMarks.has(name))) link(path, source);
        else if (!inner.some(({ name }) => name === 'CACHEDIR.TAG')) await addFolder(path, inner);
        else if (entry.name === 'target') link(path, buildFolder);
      }
      await pause();
    }
  };

  await addFolder('', entriesOf(original));
  return items;
}

/** Changes whenever any file does. */
export function digestOf(items: Items): string {
  const hash = createHash('sha256');
  for (const [path, item] of items)
    hash.update(`${path}\0${item.kind === 'file' ? item.stamp : item.kind === 'link' ? item.target : ''}\0`);
  return hash.digest('hex');
}
