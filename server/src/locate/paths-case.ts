import { best, groupBy, remembered } from '../base/collections';
import { baseName, folderOf, isWithin } from '../base/paths';

export function isWindowsPath(path: string): boolean {
  return /\\|^(?:file:\/*)?[A-Za-z]:\//.test(path);
}

/** Windows ignores letter case, so its tools report a path as it was typed. This restores the project's spelling. */
export class LetterCase {
  private readonly byName: ReadonlyMap<string, readonly string[]>;
  private readonly folders = new Map<string, string>();

  /** `known` are folders whose spelling is settled: the root's own, and those that the user has mapped. */
  constructor(
    files: readonly string[],
    private readonly known: readonly string[],
  ) {
    this.byName = groupBy(files, (file) => baseName(file).toLowerCase());
  }

  /** Unchanged where files that differ only in case fit equally well. */
  corrected(path: string): string {
    const segments = path.split('/');
    const namesakes = this.byName.get(baseName(path).toLowerCase()) ?? [];
    const longest = best(
      namesakes.map((file) => commonEnding(file.split('/'), segments)),
      ({ length }) => length,
    );
    const [ending = [], ...others] = longest;
    if (others.some((other) => other.join('/') !== ending.join('/'))) return path;
    const start = segments.slice(0, segments.length - ending.length).join('/');
    const whole = this.sameEachTime(start) + path.slice(start.length, path.length - ending.join('/').length);
    return this.withKnownStart(whole + ending.join('/'));
  }

  /** One report may spell a folder outside the project in several ways, and one rule must read them all. */
  private sameEachTime(folder: string): string {
    const above = folderOf(folder);
    const spell = (): string => (above === '' ? folder : `${this.sameEachTime(above)}/${baseName(folder)}`);
    return remembered(this.folders, folder.toLowerCase(), spell);
  }

  private withKnownStart(path: string): string {
    const start = this.known.find((folder) => folder !== '' && isWithin(folder.toLowerCase(), path.toLowerCase()));
    return start === undefined ? path : start + path.slice(start.length);
  }
}

/** The last segments of `own` that `reported` ends in too, whatever their case. */
function commonEnding(own: readonly string[], reported: readonly string[]): readonly string[] {
  let length = 0;
  while (length < own.length && own.at(-1 - length)?.toLowerCase() === reported.at(-1 - length)?.toLowerCase())
    length++;
  return own.slice(own.length - length);
}
