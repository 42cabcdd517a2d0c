import { addToIgnore } from '../config/edits';
import { type Plan, refusal, type Refusal } from '../model/plan';
import { doctorLines } from '../present/doctor';
import { advisedSteps } from './advised-steps';
import type { Analysed, Judged } from './judged';

export function diagnose({ verdict, project, analysis }: Judged): string[] {
  return doctorLines(verdict, advisedSteps(project, analysis.policy), project.root.path, Date.now());
}

/** Null when the file, given as an absolute path, is none of this folder's reports. */
export function planIgnore({ project, files }: Analysed, path: string): Plan | Refusal | null {
  const report = project.store.reports.find((candidate) => project.root.absolute(candidate.path) === path);
  if (report?.stamp?.local)
    return refusal(
      '`unproven run` wrote this report, and the next run replaces it. To be rid of all runs, delete .unproven.',
    );
  return report === undefined ? null : addToIgnore(report.path, files);
}
