import { baseName, isWithin } from '../../base/paths';
import type { SourceText, Span } from '../../base/source-text';
import { crateFloorsFile } from '../../config/crate-floors';
import { goFloorsName } from '../../config/go-floors';
import { configFile } from '../../config/keys';
import type { Policy } from '../../config/policy';
import { readPolicy } from '../../config/read-policy';
import { familyOf } from '../../languages/code';
import { languageOf } from '../../languages/registry';
import { wordsIn } from '../../languages/code-words';
import type { Evidence } from '../../model/evidence';
import { baselineFile } from '../../reviews/baseline/baseline-text';
import { listFiles } from '../../reviews/reviewed-lists';
import { tools } from '../../mutators/registry';
import { isToolSettings } from './tool-scopes';
import type { Analysis } from '../analysis';
import type { ChangedFile, Changes } from '../gate/changed-lines';
import type { Surroundings } from '../surroundings';

/** A project before and after a change. */
export interface Change extends Pick<Surroundings, 'files' | 'syntax' | 'pause'> {
  readonly evidence: Evidence;
  readonly policy: Policy;
  readonly basePolicy: Policy;
  /** The source files, settings and lists that were added, edited, renamed or deleted. */
  readonly changed: readonly ChangedFile[];
  /** The same by today's name; a deleted file by its last. */
  readonly byName: ReadonlyMap<string, ChangedFile>;
  /** The text that the merge base has under this name, for a file of the kinds in `changed`. */
  textBefore(name: string): SourceText | null;
}

/** Where a change does something, and the reason that it gives there. */
export interface Place {
  readonly file: string;
  readonly span: Span | null;
  readonly reason: string | null;
}

export interface Weakening extends Place {
  /** A clause without its full stop: `lowers the floor of src from 80% to 70%`. */
  readonly what: string;
  /** One sentence on what excuses it. The default asks for a comment. */
  readonly remedy?: string;
  /**
   * Which side's `weakening = "fail"` makes it fail. `base` is for a setting that a project may add in the same change
   * that turns on `"fail"`. `outer` always fails, because the settings above the root asked for it.
   */
  readonly failsBy?: 'either' | 'base' | 'outer' | 'neither';
}

/** What one rule makes of a change. Besides weakenings, each item is a clause for the summary. */
export interface Effects {
  readonly weakenings: readonly Weakening[];
  readonly better?: readonly string[];
  readonly worse?: readonly string[];
}

export async function readChange(analysis: Analysis, evidence: Evidence, changes: Changes): Promise<Change> {
  const { policy } = analysis;
  const { files, syntax, pause } = analysis.placement.surroundings;
  const settings = new Set([
    configFile,
    crateFloorsFile,
    goFloorsName,
    baselineFile,
    ...listFiles(policy.configuredFolders),
  ]);
  const named = new Set([
    ...settings,
    ...evidence.exceptions.map(({ review }) => review.file),
    ...evidence.files.map(({ file }) => file),
  ]);
  const isWanted = (file: string): boolean =>
    named.has(file) ||
    (isWithin(evidence.scope, file) &&
      (isPolicyFile(file) ||
        baseName(file) === baselineFile ||
        isToolSettings(file) ||
        breakSettingOf(file) !== undefined ||
        (languageOf(file) ?? familyOf(file)) !== null));
  // Source that git ignores would seem new in every change. Settings and lists apply whether git has them or not.
  const today = [...new Set([...named, ...files.inScope()])].filter(
    (file) => isWanted(file) && (settings.has(file) || isPolicyFile(file) || !changes.isIgnored(file)),
  );
  const changed = await changes.differing(today, isWanted);
  const byName = new Map(changed.map((one) => [one.file, one]));
  const byFormerName = new Map(changed.flatMap((one) => (one.formerly === null ? [] : [[one.formerly, one] as const])));
  const textBefore = (name: string): SourceText | null =>
    byFormerName.get(name)?.before ?? (byName.has(name) ? null : files.text(name));
  const formerNames = (): string[] => [...files.inScope().filter((file) => !byName.has(file)), ...byFormerName.keys()];
  const basePolicy = [...byName.keys(), ...byFormerName.keys()].some(isPolicyFile)
    ? await readPolicy({
        text: textBefore,
        nestedNamed: (name) => formerNames().filter((file) => file.endsWith(`/${name}`)),
        whyUnreadable: () => null,
      })
    : policy;
  return { files, syntax, pause, evidence, policy, basePolicy, changed, byName, textBefore };
}

export function formerNameOf(file: string, { byName }: Change): string {
  return byName.get(file)?.formerly ?? file;
}

/** The text of each token, so without comments and space. */
export function tokensIn(file: string, code: string): string[] {
  return wordsIn(file, code).map(({ text }) => text);
}

export function isPolicyFile(file: string): boolean {
  return [configFile, goFloorsName, crateFloorsFile].some((name) => `/${file}`.endsWith(`/${name}`));
}

/** The text of a mutation tool's own threshold, when the file is named like its settings. */
export function breakSettingOf(file: string): RegExp | undefined {
  const name = baseName(file);
  return tools.find(({ id, breakSetting }) => breakSetting && name.includes(id) && name.includes(breakSetting.fileName))
    ?.breakSetting?.text;
}
