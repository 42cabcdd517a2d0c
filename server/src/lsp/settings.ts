import { findingKinds, isCodeKind, kinds, type Severity } from '../model/kinds';
import type { Settings } from '../protocol';

const codeKinds = findingKinds.filter(isCodeKind);

/** What a plain LSP client gets when it sends no settings. */
export const defaultSettings: Settings = {
  enabled: true,
  show: { ...Object.fromEntries(codeKinds.map((kind) => [kind, true])), covered: false } as Settings['show'],
  severity: Object.fromEntries(codeKinds.map((kind) => [kind, kinds[kind].severity])) as Settings['severity'],
  maxProblems: 2000,
  job: null,
  changedSince: null,
  trusted: true,
};

const severities: readonly unknown[] = ['error', 'warning', 'information', 'hint', 'off'] satisfies Severity[];

/** A mistyped severity counts as not given: an editor would show a diagnostic without one as an error. */
export function withDefaults(given: Partial<Settings> | undefined): Settings {
  const { show, severity } = defaultSettings;
  const known = Object.entries(given?.severity ?? {}).filter(([, value]) => severities.includes(value));
  return {
    ...defaultSettings,
    ...given,
    show: { ...show, ...given?.show },
    severity: { ...severity, ...Object.fromEntries(known) },
  };
}
