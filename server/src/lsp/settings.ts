import type { Settings } from '../protocol';

/** What a plain LSP client gets when it sends no settings. */
export const defaultSettings: Settings = {
  enabled: true,
  show: {
    survivor: true,
    'uncovered-mutant': true,
    uncovered: true,
    'partial-branch': true,
    skip: true,
    covered: false,
  },
  severity: {
    survivor: 'warning',
    'uncovered-mutant': 'information',
    uncovered: 'information',
    'partial-branch': 'off',
    skip: 'warning',
  },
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
