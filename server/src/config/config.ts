import { folderLabel, folderOf, joinPath, leavesRoot, normalisePath } from '../base/paths';
import type { Range, SourceText } from '../base/source-text';
import { glob, globsOrFolders, isGlob } from '../base/wildcard';
import { isSupportFile } from '../languages/code';
import { languageOf, languages } from '../languages/registry';
import type { ReportKind } from '../model/facts';
import {
  type ArgumentTaker,
  argumentTakers,
  latestMutantSet,
  type MutationChoice,
  mutationToolIds,
} from '../model/run';
import { configFile, configKeys } from './keys';
import type { Floor, FloorRule, Policy, SourceFiles, Threshold } from './policy';
import { type Setting, TomlSettings } from './toml-settings';

const defaultRunWindowMinutes = 60;

/** One `unproven.toml`, with paths relative to its folder. */
export interface Config extends Policy {
  /** Its settings that affect the whole check, and so apply only when it is the root's file. */
  readonly rootOnly: readonly RootOnly[];
}

interface RootOnly {
  readonly name: string;
  readonly file: string;
  readonly range: Range;
  readonly isMetBy: (root: Policy) => boolean;
}

/** Reads the `unproven.toml` of a folder, which is optional. */
export function readConfig(text: SourceText | null, folder = ''): Config {
  const settings = new TomlSettings(joinPath(folder, configFile), text);
  const { tables } = configKeys;
  const top = settings.named(settings.root, { ...configKeys.keys, ...tables });
  const onChanges = settings.named(top.get('changed'), tables.changed.keys);
  const failsOnWeakening = settings.choice(onChanges.get('weakening'), ['warn', 'fail']) === 'fail';
  const excludesTests = settings.boolean(top.get('exclude_tests')) ?? false;
  const onSkips = settings.named(top.get('skips'), tables.skips.keys);
  const trustsOtherJobs = settings.boolean(onSkips.get('ran_elsewhere')) ?? false;
  const patterns = (setting: Setting | undefined): string[] =>
    settings.strings(setting).map((pattern) => pattern.replaceAll('\\', '/'));
  const keyed = (table: string, names?: readonly string[]): KeyedThreshold[] =>
    settings.entries(top.get(table), names).flatMap((setting) => {
      const found = threshold(setting, settings);
      return found === undefined ? [] : [{ ...found, key: normalisePath(setting.key) }];
    });
  const jobs = settings.named(top.get('jobs'), tables.jobs.keys).get('required');
  const requiredJobs = settings.strings(jobs, '["linux", "windows"]');
  const onRuns = settings.named(top.get('run'), tables.run.keys);
  const ownArguments = settings.entries(onRuns.get('args'), argumentTakers).map((setting) => ({
    folder,
    taker: setting.key as ArgumentTaker,
    words: settings.strings(setting, '["--all-features"]'),
  }));
  const ownCommands = [...onRuns.values()]
    .filter(({ key }) => key !== 'args')
    .map((setting) => ({
      folder,
      kind: setting.key as ReportKind,
      words: settings.strings(setting, '["make", "test"]'),
    }))
    .filter(({ words }) => words.length > 0);
  const mutationChoices = mutationChoice(top.get('mutation'), folder, settings);
  const languageIds = languages.map(({ id }) => id);
  const paths = settings.entries(top.get('paths')).flatMap((setting) => mapping(setting, settings));
  const window = top.get('run_window_minutes');
  const runWindow = (settings.number(window, Infinity) ?? defaultRunWindowMinutes) * 60_000;
  const changed = onChanges.get('floor');
  const changedFloor = changed === undefined ? null : (threshold(changed, settings) ?? null);
  const rootOnly = (name: string, setting: Setting | undefined, isMetBy: RootOnly['isMetBy']): RootOnly[] =>
    setting === undefined ? [] : [{ name, file: settings.file, range: setting.range, isMetBy }];
  return {
    configuredFolders: [],
    unapplied: [],
    rootOnly: [
      ...rootOnly('`[paths]`', top.get('paths'), (root) =>
        paths.every(({ from, to }) => root.paths.some((own) => own.from === from && own.to === joinPath(folder, to))),
      ),
      ...rootOnly('`[jobs]`', jobs, (root) => requiredJobs.every((job) => root.requiredJobs.includes(job))),
      ...rootOnly('`run_window_minutes`', window, (root) => root.runWindow === runWindow),
      ...rootOnly(
        'The floor of `[changed]`',
        changed,
        (root) => (root.changedFloor?.percent ?? 0) >= (changedFloor?.percent ?? 0),
      ),
    ],
    artifacts: patterns(top.get('artifacts')),
    ignores: globsOrFolders(patterns(top.get('ignore'))),
    excludes: globsOrFolders(patterns(top.get('exclude'))),
    excludesTests: () => excludesTests,
    failsOnWeakening: () => failsOnWeakening,
    trustsOtherJobs: () => trustsOtherJobs,
    isSkipHelper: globsOrFolders(patterns(onSkips.get('helpers'))),
    paths,
    runWindow,
    ownCommands,
    ownArguments,
    mutationChoices,
    requiredJobs,
    floors: [
      folderFloors('coverage', keyed('floors')),
      languageFloors(keyed('language_floors', languageIds)),
      folderFloors('mutation', keyed('mutation_floors')),
    ].flatMap((rule) => rule ?? []),
    changedFloor,
    problems: settings.problems.toSorted((a, b) => (a.span?.start.line ?? 0) - (b.span?.start.line ?? 0)),
  };
}

interface KeyedThreshold extends Threshold {
  readonly key: string;
}

function mutationChoice(table: Setting | undefined, folder: string, settings: TomlSettings): MutationChoice[] {
  const entries = settings.named(table, configKeys.tables.mutation.keys);
  const [tool, set] = [entries.get('tool'), entries.get('set')];
  const isList = tool?.value?.type === 'TOMLArray';
  const names = tool === undefined ? [] : isList ? settings.strings(tool) : [settings.string(tool) ?? []].flat();
  const tools = names.flatMap((name) => mutationToolIds.find((id) => id === name) ?? []);
  if (tool !== undefined && tools.length < names.length)
    settings.complain(tool.range, `\`tool\` must be one of ${mutationToolIds.join(', ')}.`);
  const number = settings.number(set, latestMutantSet) ?? null;
  if (set !== undefined && number !== null && (number < 1 || !Number.isInteger(number)))
    settings.complain(set.range, '`set` must be a whole number from 1.');
  return entries.size === 0 ? [] : [{ folder, tools, set: number }];
}

function mapping(setting: Setting, settings: TomlSettings): Policy['paths'] {
  const folder = settings.string(setting);
  if (folder === undefined) return [];
  const to = normalisePath(folder);
  if (!leavesRoot(to)) return [{ from: normalisePath(setting.key), to }];
  settings.complain(
    setting.range,
    'A path must be mapped to a folder inside the project, written relative to this file.',
  );
  return [];
}

function threshold(setting: Setting, settings: TomlSettings): Threshold | undefined {
  const place = { file: settings.file, span: settings.spanOf(setting) };
  if (setting.value !== null) {
    const percent = settings.number(setting, 100);
    return percent === undefined ? undefined : { percent, advisory: false, ...place };
  }
  const known = settings.named(setting, configKeys.tables.floors.valueKeys);
  const percent = settings.number(known.get('percent'), 100);
  if (!known.has('percent') && known.size === setting.children.size) {
    settings.complain(setting.range, `\`${setting.key}\` needs a \`percent\`.`);
  }
  const advisory = settings.boolean(known.get('advisory')) ?? false;
  return percent === undefined ? undefined : { percent, advisory, ...place };
}

function languageFloors(thresholds: readonly KeyedThreshold[]): FloorRule | null {
  if (thresholds.length === 0) return null;
  return {
    measure: 'coverage',
    floors: ({ all }) =>
      thresholds.map(({ key, ...rest }) => ({
        ...rest,
        label: key,
        folder: '',
        files: all.filter((file) => languageOf(file)?.id === key),
      })),
  };
}

function folderFloors(measure: FloorRule['measure'], thresholds: readonly KeyedThreshold[]): FloorRule | null {
  if (thresholds.length === 0) return null;
  const mostSpecificFirst = thresholds.toSorted(
    (a, b) => specificity(b.key) - specificity(a.key) || b.percent - a.percent,
  );
  return {
    measure,
    floors: (sources) => {
      const byLabel = new Map<string, Floor>();
      for (const floor of mostSpecificFirst.flatMap((keyed) => floorsOfKey(keyed, sources))) {
        if (!byLabel.has(floor.label)) byLabel.set(floor.label, floor);
      }
      return [...byLabel.values()];
    },
  };
}

/** A literal folder beats any glob, and a glob with more literal characters beats one with fewer. */
function specificity(key: string): number {
  return isGlob(key) ? key.replace(/[*?]/g, '').length - (key.includes('**') ? 0.5 : 0) : Number.MAX_SAFE_INTEGER;
}

function floorsOfKey({ key, ...rest }: KeyedThreshold, sources: SourceFiles): Floor[] {
  const over = (folder: string, files: Floor['files']): Floor => ({
    ...rest,
    label: folderLabel(folder),
    folder,
    files,
  });
  if (!isGlob(key) || sources.under.has(key)) return [over(key, sources.under.get(key) ?? [])];
  const matches = glob(key);
  const floors = [...sources.under].flatMap(([folder, below]) => {
    if (below[0] === folder || !matches(folder)) return [];
    // `**` matches nested folders too, so each floor covers only the files directly in its folder, like a Go package.
    const files = key.endsWith('**') ? below.filter((file) => folderOf(file) === folder) : below;
    return files.some((file) => sources.isMeasured(file) || !isSupportFile(file)) ? [over(folder, files)] : [];
  });
  const fixedStart = folderOf(key.slice(0, key.search(/[*?[{]/)));
  return floors.length > 0 ? floors : [{ ...over(fixedStart, []), label: key }];
}
