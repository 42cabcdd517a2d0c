import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';

/** Writes files by name into a folder that the user has chosen for them, which may lie anywhere. */
export async function writeInto(folder: string, files: ReadonlyMap<string, Iterable<string>>): Promise<void> {
  await mkdir(folder, { recursive: true });
  for (const [name, text] of files) await writeFile(join(folder, name), text);
}
