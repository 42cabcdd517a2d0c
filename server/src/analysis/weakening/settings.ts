import { folderOf, isWithin, joinPath, relativeTo } from '../../base/paths';
import type { SourceText } from '../../base/source-text';
import { globsOrFolders, type Matcher } from '../../base/wildcard';
import { excerpt, lastPart } from '../../base/words';
import { readConfig } from '../../config/config';
import { configFile } from '../../config/keys';
import type { Policy } from '../../config/policy';
import { type Setting, TomlSettings } from '../../config/toml-settings';
import type { ChangedFile } from '../gate/changed-lines';
import { type Change, type Effects, formerNameOf, type Place, type Weakening } from './change';
import { type EditedSettings, editedSettings } from './edited-settings';
import { newLineOf } from './floors';

type MatcherOf = (policy: Policy) => Matcher;

/** Lists that leave more out the longer they are. */
const exemptions: Readonly<Record<string, MatcherOf>> = {
  exclude: (policy) => policy.excludes,
  ignore: (policy) => policy.ignores,
  'skips.helpers': (policy) => policy.isSkipHelper,
};

/** Switches that make the gate stricter for the files that they reach. */
const strictSwitches: Readonly<Record<string, { readonly on: string | boolean; readonly reaches: MatcherOf }>> = {
  exclude_tests: { on: true, reaches: (policy) => policy.excludesTests },
  'changed.weakening': { on: 'fail', reaches: (policy) => policy.failsOnWeakening },
};

/** What a change does to each `unproven.toml`, apart from the floors of folders. */
export function changedSettings(change: Change): Effects {
  const [applied, applying] = [appliedConfigs(change.basePolicy), appliedConfigs(change.policy)];
  const configs = change.changed.flatMap((changed) => {
    const before = applied.has(changed.formerly) ? changed.before : null;
    const today = applying.has(changed.file) ? changed.today : null;
    return before === null && today === null ? [] : [new ComparedConfig({ ...changed, before, today }, change)];
  });
  return {
    weakenings: configs.flatMap((config) => [
      ...Object.entries(exemptions).flatMap(([key, matcherOf]) => config.addedExemptions(key, matcherOf)),
      ...Object.keys(strictSwitches).flatMap((key) => config.switchedOff(key)),
      ...config.easedChangedFloor(),
      ...config.droppedJobs(),
      ...config.droppedReports(),
      ...config.switchedOn('skips.ran_elsewhere'),
      ...['run', 'run.args', 'mutation'].flatMap((table) => config.changedRuns(table)),
    ]),
    better: configs.flatMap((config) => config.better()),
  };
}

function appliedConfigs({ configuredFolders }: Policy): ReadonlySet<string | null> {
  return new Set(['', ...configuredFolders].map((folder) => joinPath(folder, configFile)));
}

interface SettingValue {
  readonly value: string;
  readonly line: number;
}

class Values {
  private readonly root: Setting;

  constructor(
    file: string,
    private readonly text: SourceText | null,
  ) {
    this.root = new TomlSettings(file, text).root;
  }

  /** 0 when the key is not set. */
  lineOf(key: string): number {
    const setting = this.settingOf(key);
    return setting === undefined ? 0 : (this.text?.lineAt(setting.range.start) ?? 0);
  }

  is(key: string, wanted: string | boolean): boolean {
    const value = this.settingOf(key)?.value;
    return value?.type === 'TOMLValue' && value.value === wanted;
  }

  /** A table's own values by their keys, in a form that no layout changes. */
  valuesOf(table: string): Map<string, string> {
    return new Map(
      [...(this.settingOf(table)?.children ?? [])].flatMap(([name, { value }]) => {
        const key = `${table}.${name}`;
        const plain = value?.type === 'TOMLValue' ? [String(value.value)] : this.items(key).map((item) => item.value);
        return key === 'run.args' ? [] : [[key, JSON.stringify(plain)] as const];
      }),
    );
  }

  /** The strings of a list that the other file's list lacks. */
  beyond(other: Values, key: string): SettingValue[] {
    const known = new Set(other.items(key).map(({ value }) => value));
    return this.items(key).filter(({ value }) => !known.has(value));
  }

  items(key: string): SettingValue[] {
    const list = this.settingOf(key)?.value;
    if (list?.type !== 'TOMLArray') return [];
    return list.elements.flatMap((item) =>
      item.type === 'TOMLValue' ? { value: String(item.value), line: item.loc.start.line } : [],
    );
  }

  private settingOf(key: string): Setting | undefined {
    return key.split('.').reduce<Setting | undefined>((table, name) => table?.children.get(name), this.root);
  }
}

class ComparedConfig {
  private readonly old: Values;
  private readonly now: Values;
  private readonly edited: EditedSettings;
  /** Today's files that the base's settings were about. None are left when their package was deleted. */
  private readonly governed: readonly string[];

  constructor(
    private readonly changed: ChangedFile,
    private readonly change: Change,
  ) {
    const { file, formerly, before, today } = changed;
    this.old = new Values(file, before);
    this.now = new Values(file, today);
    this.edited = editedSettings(file, change);
    this.governed = change.files
      .inScope()
      .filter((one) => isWithin(folderOf(formerly ?? file), formerNameOf(one, change)));
  }

  /** A pattern that names nothing but what was left out already, as a narrower or a respelled one does, adds nothing. */
  addedExemptions(key: string, matcherOf: MatcherOf): Weakening[] {
    const { change, now, old } = this;
    const { file, formerly } = this.changed;
    const folder = folderOf(file);
    const wasExempt = matcherOf(change.basePolicy);
    const ignoredReports = change.evidence.setAside.filter(({ what }) => what === 'report').map(({ report }) => report);
    const paths = [...change.files.inScope(), ...ignoredReports].filter((path) => isWithin(folder, path));
    return (formerly === file ? now.beyond(old, key) : now.items(key)).flatMap(({ value, line }) => {
      const pattern = value.replaceAll('\\', '/');
      const matches = globsOrFolders([pattern]);
      const named = paths.filter((path) => matches(relativeTo(folder, path)));
      const addsNothing =
        named.length === 0
          ? wasExempt(joinPath(folderOf(formerly ?? file), pattern))
          : named.every((path) => wasExempt(path) || wasExempt(formerNameOf(path, change)));
      const what = `adds \`${excerpt(value)}\` to \`${lastPart(key)}\``;
      return addsNothing ? [] : [{ ...this.edited.at(line, now.lineOf(key)), what }];
    });
  }

  switchedOff(key: string): Weakening[] {
    const { on, reaches } = strictSwitches[key] as (typeof strictSwitches)[string];
    if (!this.old.is(key, on) || this.governed.every(reaches(this.change.policy))) return [];
    return [{ ...this.placeOf(key), what: `switches off \`${lastPart(key)} = ${JSON.stringify(on)}\`` }];
  }

  switchedOn(key: string): Weakening[] {
    if (!this.now.is(key, true) || this.old.is(key, true)) return [];
    return [{ ...this.placeOf(key), what: `switches on \`${lastPart(key)}\`, which excuses skips`, failsBy: 'base' }];
  }

  /** Nothing can tell whether another command, or another source of mutants, finds as much. */
  changedRuns(table: string): Weakening[] {
    const [old, now] = [this.old.valuesOf(table), this.now.valuesOf(table)];
    const [key] = [...now.keys(), ...old.keys()].filter((one) => old.get(one) !== now.get(one));
    if (key === undefined || this.governed.length === 0) return [];
    const what = `changes \`[${table}]\`, which says ${table === 'mutation' ? 'which mutants are made' : 'how the tests run'}`;
    return [{ ...this.placeOf(key), what, failsBy: old.has(key) ? 'either' : 'base' }];
  }

  easedChangedFloor(): Weakening[] {
    const { file, before, today } = this.changed;
    const [old, own] = [before, today].map((text) => readConfig(text, folderOf(file)).changedFloor);
    if (!old || old.advisory || old.percent === 0 || this.governed.length === 0) return [];
    if ([own, this.change.policy.changedFloor].some((now) => now && !now.advisory && now.percent >= old.percent))
      return [];
    const name = 'the floor of the changed lines';
    const what = !own
      ? `removes ${name}, which was ${old.percent}%`
      : own.percent < old.percent
        ? `lowers ${name} from ${old.percent}% to ${own.percent}%`
        : `makes ${name} advisory`;
    return [{ ...(newLineOf(own ?? null, this.change) ?? this.placeOf('changed.floor')), what }];
  }

  droppedJobs(): Weakening[] {
    return this.dropped('jobs.required').map(({ value, line }) => ({
      ...this.edited.whereWas(line),
      what: `no longer requires the job \`${excerpt(value)}\``,
    }));
  }

  /** Each added path is taken to replace a removed one, as when a report moves. */
  droppedReports(): Weakening[] {
    const dropped = this.dropped('artifacts').slice(this.now.beyond(this.old, 'artifacts').length);
    return dropped.map(({ value, line }) => ({
      ...this.edited.whereWas(line),
      what: `removes \`${excerpt(value)}\` from \`artifacts\``,
    }));
  }

  better(): string[] {
    const { old, now } = this;
    const shortened = Object.keys(exemptions).filter((key) => now.beyond(old, key).length === 0);
    return [
      ...shortened.flatMap((key) =>
        this.dropped(key).map(({ value }) => `removes \`${excerpt(value)}\` from \`${lastPart(key)}\``),
      ),
      ...Object.entries(strictSwitches).flatMap(([key, { on }]) =>
        now.is(key, on) && !old.is(key, on) ? `switches on \`${lastPart(key)} = ${JSON.stringify(on)}\`` : [],
      ),
    ];
  }

  private dropped(key: string): SettingValue[] {
    return this.governed.length === 0 ? [] : this.old.beyond(this.now, key);
  }

  private placeOf(key: string): Place {
    const line = this.now.lineOf(key);
    return line === 0 ? this.edited.whereWas(this.old.lineOf(key)) : this.edited.at(line);
  }
}
