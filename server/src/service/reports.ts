import { addToIgnore } from '../config/edits';
import type { Plan, Refusal } from '../model/plan';
import { doctorLines } from '../present/doctor';
import type { Analysed, Judged } from './judged';
import { stepsFor } from './run';

export function diagnose(judged: Judged): string[] {
  return doctorLines(judged.verdict, (kinds) => stepsFor(judged, kinds), judged.project.root.path, Date.now());
}

/** Null when the file, given as an absolute path, is none of this folder's reports. */
export function planIgnore({ project, files }: Analysed, path: string): Plan | Refusal | null {
  const report = project.store.reports.find((candidate) => project.root.absolute(candidate.path) === path);
  return report === undefined ? null : addToIgnore(report.path, files);
}
