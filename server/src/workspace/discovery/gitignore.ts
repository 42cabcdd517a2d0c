import { join } from 'node:path';
import ignore, { type Ignore } from 'ignore';
import { joinPath, relativeTo } from '../../base/paths';
import type { Root } from '../disk/root';
import { readText } from '../disk/text-files';

interface Layer {
  /** The folder of its `.gitignore`, from the top of the repository. */
  readonly folder: string;
  readonly rules: Ignore;
}

/** The `.gitignore` files that apply in one folder. They are read without git, which may be missing or not allowed to run. */
export class Gitignore {
  private constructor(
    /** From the top of the repository. */
    private readonly folder: string,
    private readonly layers: readonly Layer[],
  ) {}

  /**
   * The rules that the folders above `start` lay on it, from the top of the repository.
   * Rules that ignore `start` itself are left out, since whoever opens such a folder wants it scanned.
   */
  static above(root: Root, start: string): Gitignore {
    const top = root.repositoryPath;
    let rules = new Gitignore('', []);
    for (const name of joinPath(root.repositoryPrefix, start).split('/').filter(Boolean)) {
      rules = rules.withFile(join(top, rules.folder, '.gitignore'));
      rules = rules.ignores(`${name}/`) ? new Gitignore(joinPath(rules.folder, name), []) : rules.inside(name);
    }
    return rules;
  }

  /** With this folder's own `.gitignore`. */
  withFile(absolutePath: string): Gitignore {
    const text = readText(absolutePath)?.text;
    if (text === undefined) return this;
    return new Gitignore(this.folder, [...this.layers, { folder: this.folder, rules: newRules().add(text) }]);
  }

  /** For an entry of this folder; a folder's name ends in `/`. The deepest file that has a rule for it decides. */
  ignores(name: string): boolean {
    for (const layer of this.layers.toReversed()) {
      const { ignored, unignored } = layer.rules.test(this.pathIn(layer, name));
      if (ignored || unignored) return ignored;
    }
    return false;
  }

  /** The rules for a folder in this one that is not ignored. */
  inside(name: string): Gitignore {
    const layers = this.layers.map((layer) => {
      const path = this.pathIn(layer, `${name}/`);
      if (!layer.rules.ignores(path)) return layer;
      // A deeper `.gitignore` has un-ignored the folder, so this layer must stop ignoring its contents.
      return { ...layer, rules: newRules().add([layer.rules, `!/${path.replace(/[\\*?[]/g, '\\$&')}`]) };
    });
    return new Gitignore(joinPath(this.folder, name), layers);
  }

  private pathIn(layer: Layer, name: string): string {
    return relativeTo(layer.folder, this.folder === '' ? name : `${this.folder}/${name}`);
  }
}

function newRules(): Ignore {
  // Without `allowRelativePaths`, a file named `...` would throw.
  return ignore({ ignorecase: false, allowRelativePaths: true });
}
