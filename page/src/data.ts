import type { PageFile, PageIndex, PageLists } from '../../server/src/model/page';

export const index = JSON.parse(document.getElementById('index')?.textContent ?? '') as PageIndex;

/** The script runs before the packed parts have been read, so that the first screen does not wait for them. */
const loaded = new Promise((resolve) => document.addEventListener('DOMContentLoaded', resolve));
const unpacked = new Map<string, Promise<unknown>>();

async function unpack(id: string): Promise<unknown> {
  await loaded;
  const text = atob(document.getElementById(id)?.textContent ?? '');
  const bytes = new Uint8Array(text.length).map((_, at) => text.charCodeAt(at));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream('gzip'))).json();
}

function part<Value>(id: string): Promise<Value> {
  if (!unpacked.has(id)) unpacked.set(id, unpack(id));
  return unpacked.get(id) as Promise<Value>;
}

export function lists(): Promise<PageLists> {
  return part('lists');
}

/** Null for a file whose source is not in the page. */
export async function fileOf(path: string): Promise<PageFile | null> {
  const number = index.files.find(([own]) => own === path)?.[4] ?? null;
  return number === null ? null : ((await part<Record<string, PageFile>>(`part-${number}`))[path] ?? null);
}
