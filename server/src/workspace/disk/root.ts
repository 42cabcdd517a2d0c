import { existsSync, realpathSync } from 'node:fs';
import { dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { configFile } from '../../config/keys';
import { orNull } from './listing';

/** The folder that paths, ids and reviewed lists belong to. */
export class Root {
  /** Absolute, as the user or the editor spells it. */
  readonly path: string;
  /** With symbolic links resolved. */
  readonly realPath: string;
  /** The opened folder, relative to the root. */
  readonly scope: string;
  /** It has an `unproven.toml` or is a git root, and is not merely the folder that was opened. */
  readonly isMarked: boolean;

  /** The nearest folder at or above `opened` with an `unproven.toml`, else the git root, else `opened` itself. */
  constructor(opened: string) {
    const folder = resolve(opened);
    const marked = nearestWith(configFile, folder) ?? nearestWith('.git', folder);
    this.isMarked = marked !== undefined;
    this.path = marked ?? folder;
    this.realPath = realPathOf(this.path) ?? this.path;
    this.scope = slashed(relative(this.path, folder));
  }

  /** The top of its git repository, as a real path. Without one, the root itself. */
  get repositoryPath(): string {
    return nearestWith('.git', this.realPath) ?? this.realPath;
  }

  /** Where the root lies in its git repository. */
  get repositoryPrefix(): string {
    return slashed(relative(this.repositoryPath, this.realPath));
  }

  absolute(file: string): string {
    // `resolve` is slow enough to show when it is called for every file of a project.
    return sep === '/' && this.path !== sep && isPlain(file) ? `${this.path}/${file}` : resolve(this.path, file);
  }

  /** Null for a path outside the root. */
  relative(absolutePath: string): string | null {
    const rest =
      sep === '/' && absolutePath.startsWith(`${this.path}/`) ? absolutePath.slice(this.path.length + 1) : '';
    // Node's `relative` is as slow as its `resolve`.
    if (!/(?:^|\/)\.{0,2}(?:\/|$)/.test(rest)) return rest;
    return within(this.path, absolutePath) ?? within(this.realPath, absolutePath);
  }

  /** A report's name: relative where it can be. */
  nameOf(absolutePath: string): string {
    return this.relative(absolutePath) ?? slashed(absolutePath);
  }

  /** Whether writing to a file, which may not exist yet, stays inside the root once links are followed. */
  mayWrite(file: string): boolean {
    const real = foldersUpFrom(this.absolute(file)).flatMap((path) => realPathOf(path) ?? [])[0];
    return real !== undefined && within(this.realPath, real) !== null;
  }
}

function isPlain(file: string): boolean {
  return file !== '' && !file.startsWith('/') && !file.includes('..');
}

export function realPathOf(path: string): string | null {
  return orNull(() => realpathSync.native(path));
}

export function slashed(path: string): string {
  return sep === '/' ? path : path.replaceAll(sep, '/');
}

/** The nearest folder at or above `folder` that has an entry of this name. */
export function nearestWith(name: string, folder: string): string | undefined {
  return foldersUpFrom(folder).find((at) => existsSync(join(at, name)));
}

export function foldersUpFrom(folder: string): string[] {
  const parent = dirname(folder);
  return parent === folder ? [folder] : [folder, ...foldersUpFrom(parent)];
}

/** `path` relative to `folder`, or null when it lies outside. */
export function within(folder: string, path: string): string | null {
  const rest = slashed(relative(folder, path));
  return rest === '..' || rest.startsWith('../') || isAbsolute(rest) ? null : rest;
}
