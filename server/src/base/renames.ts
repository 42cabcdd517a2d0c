import { ancestorsOf } from './paths';

/** The new name of a file or a folder, or null for one that was not renamed. */
export type Renames = (path: string) => string | null;

/** What lies in a renamed folder is renamed with it. */
export function renamesOf(moves: ReadonlyMap<string, string>): Renames {
  return (path) => {
    const moved = ancestorsOf(path).find((place) => place !== '' && moves.has(place));
    return moved === undefined ? null : `${moves.get(moved)}${path.slice(moved.length)}`;
  };
}
