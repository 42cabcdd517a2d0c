import { findingKinds, isCodeKind, kinds } from '../model/kinds';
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

export function withDefaults(given: Partial<Settings> | undefined): Settings {
  const { show, severity } = defaultSettings;
  return {
    ...defaultSettings,
    ...given,
    show: { ...show, ...given?.show },
    severity: { ...severity, ...given?.severity },
  };
}
