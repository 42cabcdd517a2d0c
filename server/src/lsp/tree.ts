import type { FindingKind } from '../model/kinds';
import { findingsOf } from '../present/gaps/gaps';
import { type Key, keyOf, type Row } from '../present/tree/rows';
import { folderRow, functionRows, gapsUnder, rowsUnder, type ViewedFolder } from '../present/tree/tree';
import { withoutBaselined } from '../present/tree/without-baselined';
import type { FindingItem, FunctionNode, TreeNode } from '../protocol';
import type { Folder, Session } from './session';

/** One level of the Unproven view. With one workspace folder, its rows are the top level. */
export async function treeChildren(
  session: Session,
  parent: string | null,
  kinds: readonly FindingKind[] | null,
  hideBaselined = false,
): Promise<TreeNode[]> {
  const folders = [...session.folders.values()];
  if (parent === null && folders.length !== 1)
    return Promise.all(folders.map(async (folder) => nodeOf(session, folder, folderRow(await viewed(folder)))));
  const { folder, key } = parent === null ? { folder: folders[0], key: keyOf('folder') } : parseKey(session, parent);
  if (folder === undefined) return [];
  const all = await viewed(folder, key.level === 'file' || key.level === 'function');
  const rows = await rowsUnder(key, hideBaselined ? { ...all, verdict: withoutBaselined(all.verdict) } : all, kinds);
  // An empty view shows buttons, which say the same as the advice.
  if (parent === null && rows.every((row) => row.key.level === 'advice')) return [];
  return rows.map((row) => nodeOf(session, folder, row));
}

export async function rowFindings(
  session: Session,
  row: string,
  kinds: readonly FindingKind[],
): Promise<FindingItem[]> {
  const { folder, key } = parseKey(session, row);
  if (folder === undefined || (key.level !== 'file' && key.level !== 'function')) return [];
  const gaps = await gapsUnder(key, await viewed(folder, true), kinds);
  return gaps.flatMap(findingsOf).map((finding) => session.itemOf(folder, finding));
}

export async function functionNodes(session: Session, uri: string): Promise<FunctionNode[]> {
  const place = session.settings.enabled ? session.placeOf(uri) : null;
  if (place === null) return [];
  const { folder, file } = place;
  return (await functionRows(file, await viewed(folder, true))).map(({ row, best }) => ({
    ...nodeOf(session, folder, row),
    best: session.itemOf(folder, best).location,
  }));
}

/** A key travels to the client as text, and comes back unchanged. */
export function parseKey(session: Session, text: string): { readonly folder: Folder | undefined; readonly key: Key } {
  const [uri, level, name, from] = JSON.parse(text) as [string, Key['level'], string, number];
  return { folder: session.folders.get(uri), key: { level, name, from } };
}

/** Rows that quote code need a verdict on today's text. For the others the last one will do. */
async function viewed({ name, live }: Folder, quotesCode = false): Promise<ViewedFolder> {
  return live.viewed(name, (quotesCode ? null : live.verdict) ?? (await live.settled()));
}

function nodeOf(session: Session, folder: Folder, { key, opens, finding, ...text }: Row): TreeNode {
  const location =
    opens &&
    (typeof opens.at === 'number'
      ? session.lineLocation(folder, opens.file, opens.at)
      : session.locationOf(folder, opens.file, opens.at));
  return {
    ...text,
    key: JSON.stringify([folder.uri, key.level, key.name, key.from]),
    location: location ?? null,
    finding: finding && session.itemOf(folder, finding),
  };
}
