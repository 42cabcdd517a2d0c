import { resolve } from 'node:path';
import type { Finding } from '../model/finding';
import { refusal, type Refusal } from '../model/plan';
import { statOf } from '../workspace/disk/listing';
import { findingsById, type Judged } from './judged';

/** Sorts a command's operands into findings and paths of the project. `from` is the absolute folder that paths start from. */
export function resolveTargets(
  judged: Judged,
  targets: readonly string[],
  from: string,
): { readonly named: ReadonlySet<Finding>; readonly paths: readonly string[] } | Refusal {
  const ids: string[] = [];
  const paths: string[] = [];
  for (const target of targets) {
    const absolute = resolve(from, target);
    const path = judged.project.root.relative(absolute);
    if (path === null) return refusal(`${target} lies outside the project.`, 'no-such-finding');
    if (target !== '' && statOf(absolute) !== null) paths.push(path);
    else if (/^[\da-f]{1,16}$/i.test(target)) ids.push(target);
    else return refusal(`"${target}" is no file or folder of the project, and no finding's id.`, 'no-such-finding');
  }
  const named = findingsById(judged, ids);
  return 'refused' in named ? named : { named: new Set(named), paths };
}
