// Paths here use `/` on every system, and the root folder is the empty string.

export function baseName(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1);
}

export function folderOf(path: string): string {
  return path.slice(0, Math.max(path.lastIndexOf('/'), 0));
}

/** Joins and folds `.` and `..`. A result that leaves its start keeps a leading `..`. */
export function joinPath(...parts: readonly string[]): string {
  let joined = '';
  for (const part of parts) if (part !== '') joined = joined === '' ? part : `${joined}/${part}`;
  if (!/(?:^|\/)\.\.?(?:\/|$)|\/\/|\/$/.test(joined)) return joined;
  const segments: string[] = [];
  for (const segment of joined.split('/')) {
    if (segment === '..' && segments.length > 0 && segments.at(-1) !== '..') segments.pop();
    else if (segment !== '' && segment !== '.') segments.push(segment);
  }
  return (joined.startsWith('/') ? '/' : '') + segments.join('/');
}

/** The folder itself, then each one above it, ending with the root. */
export function ancestorsOf(folder: string): string[] {
  return folder === '' ? [''] : [folder, ...ancestorsOf(folderOf(folder))];
}

export function isWithin(folder: string, path: string): boolean {
  return folder === '' || path === folder || (path.startsWith(folder) && path[folder.length] === '/');
}

/** `path` must be within `folder`. */
export function relativeTo(folder: string, path: string): string {
  return folder === '' ? path : path.slice(folder.length + 1);
}

export function isAbsolutePath(path: string): boolean {
  return /^(?:\/|[A-Za-z]:(?:\/|$))/.test(path);
}

export function leavesRoot(path: string): boolean {
  return path === '..' || path.startsWith('../') || isAbsolutePath(path);
}

/** With `/`, without a `file:` scheme or Windows' long-path prefix, and with a capital drive letter. */
export function normalisePath(path: string): string {
  if (!/[\\:]/.test(path)) return joinPath(path);
  const plain = path.startsWith('file:') ? decodeUrlPath(path.replace(/^file:(?:\/\/[^/]*)?/, '')) : path;
  const slashed = plain.replaceAll('\\', '/').replace(/^(?:\/\/\?)?\/(?=[A-Za-z]:)/, '');
  return joinPath(slashed.replace(/^[a-z]:/, (drive) => drive.toUpperCase()));
}

function decodeUrlPath(path: string): string {
  try {
    return decodeURIComponent(path);
  } catch {
    return path;
  }
}

/** The root folder is written `.` wherever people read it. */
export function folderLabel(folder: string): string {
  return folder === '' ? '.' : folder;
}

/** The base name without its last extension. */
export function stemOf(file: string): string {
  return baseName(file).replace(/(?!^)\.[^.]*$/, '');
}
