import type { FindingKind } from '../model/kinds';
import { type Key, keyOf, type Row } from '../present/tree/rows';
import { withoutBaselined } from '../present/tree/findings';
import { findingsUnder, folderRow, functionRows, rowsUnder, type ViewedFolder } from '../present/tree/tree';
import type { FindingItem, FunctionNode, TreeNode, TreeQuery } from '../protocol';
import type { Folder, Session } from './session';

/** One level of a view. In a workspace of several folders, the top level has those with anything to show. */
export async function treeChildren(session: Session, query: TreeQuery): Promise<TreeNode[]> {
  const { view = 'findings', parent, kinds, hideBaselined = false } = query;
  const nodesUnder = async (folder: Folder, key: Key): Promise<TreeNode[]> => {
    const all = await viewed(session, folder, key.level === 'file' || key.level === 'function');
    const rows = await rowsUnder(key, hideBaselined ? { ...all, verdict: withoutBaselined(all.verdict) } : all, kinds);
    return rows.map((row) => nodeOf(session, folder, row));
  };
  if (parent !== null) {
    const { folder, key } = parseKey(session, parent);
    return folder === undefined ? [] : nodesUnder(folder, key);
  }
  const tops: TreeNode[] = [];
  for (const folder of session.folders.values()) {
    const nodes = await nodesUnder(folder, keyOf(view));
    if (session.folders.size === 1) return nodes;
    if (nodes.length > 0) tops.push(nodeOf(session, folder, folderRow(view, await viewed(session, folder))));
  }
  return tops;
}

export async function rowFindings(
  session: Session,
  row: string,
  kinds: readonly FindingKind[],
): Promise<FindingItem[]> {
  const { folder, key } = parseKey(session, row);
  if (folder === undefined) return [];
  const findings = await findingsUnder(key, await viewed(session, folder, true), kinds);
  return findings.map((finding) => session.itemOf(folder, finding));
}

export async function functionNodes(session: Session, uri: string): Promise<FunctionNode[]> {
  const place = session.settings.enabled ? session.placeOf(uri) : null;
  if (place === null) return [];
  const { folder, file } = place;
  return (await functionRows(file, await viewed(session, folder, true))).map(({ row, best }) => ({
    ...nodeOf(session, folder, row),
    best: session.itemOf(folder, best).location,
  }));
}

/** Decodes a row key that `nodeOf` serialised for the client. */
export function parseKey(session: Session, text: string): { readonly folder: Folder | undefined; readonly key: Key } {
  const [uri, level, name, from] = JSON.parse(text) as [string, Key['level'], string, number];
  return { folder: session.folders.get(uri), key: { level, name, from } };
}

/** Rows that quote code need a verdict on today's text. For the others the last one will do. */
async function viewed(session: Session, folder: Folder, quotesCode = false): Promise<ViewedFolder> {
  const { live } = folder;
  return live.viewed(session.nameOf(folder), (quotesCode ? null : live.verdict) ?? (await live.settled()));
}

function nodeOf(session: Session, folder: Folder, { key, opens, finding, others, ...text }: Row): TreeNode {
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
    others: others?.map(({ id }) => ({ folder: folder.uri, id })),
  };
}
