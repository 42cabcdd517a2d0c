// What is put into a command's environment so that the test runners which it starts report to us.
import type { Observation } from '../model/run';
import observer from './node/observer/observer.cjs?raw';
import reach from './node/observer/reach.cjs?raw';
import reports from './node/observer/reports.cjs?raw';
import runners from './node/observer/runners.cjs?raw';
import selection from './node/observer/selection.cjs?raw';
import warm from './node/observer/warm.cjs?raw';
import pythonObserver from './python/unproven_observer.py?raw';
import pythonReach from './python/unproven_reach.py?raw';
import pythonSelection from './python/unproven_selection.py?raw';
import pythonWarm from './python/unproven_warm.py?raw';

export interface ObserverPlaces {
  /** The step's folder of reports, as the system spells it. */
  readonly into: string;
  /** The folder that gets the observers' own files, with a separator at its end. */
  readonly home: string;
  /** The separator of the PATH. */
  readonly delimiter: string;
  /** The user's Node, which our `bin/node` wrapper starts. Null where no wrapper is used, as on Windows. */
  readonly node: string | null;
}

/** The files to write, by name. Those under `bin` are programs. */
export function observerFiles({ home, node }: ObserverPlaces): Record<string, string> {
  const quoted = (text: string): string => `'${text.replaceAll("'", `'\\''`)}'`;
  // A script that sets NODE_OPTIONS itself would otherwise hide its runner.
  const launcher = `#!/bin/sh
[ -z "$UNPROVEN_OBSERVE" ] || export NODE_OPTIONS="$NODE_OPTIONS "${quoted(preloadOf(home))}
exec ${quoted(node ?? '')} "$@"
`;
  // coverage.py measures no code whose file has a name in angle brackets.
  const unmeasured = (python: string): string => `exec(compile(${JSON.stringify(python)}, "<unproven>", "exec"))\n`;
  return {
    'observer.cjs': observer,
    'runners.cjs': runners,
    'reports.cjs': reports,
    'selection.cjs': selection,
    'reach.cjs': reach,
    'warm.cjs': warm,
    'unproven_observer.py': unmeasured(pythonObserver),
    'unproven_selection.py': unmeasured(pythonSelection),
    'unproven_reach.py': unmeasured(pythonReach),
    'unproven_warm.py': unmeasured(pythonWarm),
    ...(node !== null && { 'bin/node': launcher }),
  };
}

/** The variables to set, given those that the command would have had. */
export function observerVariables(
  observation: Observation,
  { into, home, delimiter }: ObserverPlaces,
  env: Readonly<Record<string, string | undefined>>,
): Record<string, string> {
  const joined = (separator: string, ...parts: (string | undefined)[]): string => parts.filter(Boolean).join(separator);
  return {
    UNPROVEN_OBSERVE: JSON.stringify({ ...observation, into }),
    ...(observation.of.includes('node') && { NODE_OPTIONS: joined(' ', env.NODE_OPTIONS, preloadOf(home)) }),
    ...(observation.of.includes('python') && {
      PYTHONPATH: joined(delimiter, env.PYTHONPATH, home.slice(0, -1)),
      PYTEST_PLUGINS: joined(',', env.PYTEST_PLUGINS, 'unproven_observer'),
    }),
  };
}

function preloadOf(home: string): string {
  return `--require "${`${home}observer.cjs`.replace(/[\\"]/g, '\\$&')}"`;
}
