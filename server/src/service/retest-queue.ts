import { languageOf } from '../languages/registry';
import type { Finding } from '../model/finding';
import { newFinding } from '../model/findings';
import { type RetestReport, worstOutcome } from '../model/retest';
import { statOf } from '../workspace/disk/listing';
import type { Judged } from './judged';
import type { LiveFolder } from './live-folder';
import { type RetestControl, retestFindings } from './retest';

interface Run {
  readonly findings: Map<string, Finding>;
  /** Those who still wait for it. It is cancelled when the last of them leaves. */
  readonly members: Set<RetestControl>;
  readonly cancellation: AbortController;
  readonly report: Promise<RetestReport>;
  /** Null while it waits for the run before it. */
  startedAt: number | null;
}

/**
 * The re-tests of one open folder. A request shares the run that is already testing its mutants. Its other mutants join
 * those of every request that arrives meanwhile, in one run afterwards, so two tools never compete for the project.
 */
export class RetestQueue {
  private runs: Run[] = [];

  constructor(private readonly live: Pick<LiveFolder, 'judge' | 'refresh' | 'settled' | 'root' | 'files'>) {}

  async retest(findings: readonly Finding[], control: RetestControl): Promise<RetestReport> {
    const usable = this.runs.filter((run) => !run.cancellation.signal.aborted && !this.isOvertaken(run));
    const joined = new Set<Run>();
    let waiting = usable.find(({ startedAt }) => startedAt === null);
    for (const finding of findings) {
      const run = usable.find((one) => one.findings.has(finding.id)) ?? (waiting ??= this.enqueue());
      run.findings.set(finding.id, finding);
      run.members.add(control);
      joined.add(run);
    }
    const leave = (): void => {
      for (const run of joined) if (run.members.delete(control) && run.members.size === 0) run.cancellation.abort();
    };
    if (control.signal.aborted) leave();
    control.signal.addEventListener('abort', leave);
    const reports = await Promise.all([...joined].map(({ report }) => report));
    const results = new Map(reports.flatMap(({ mutants }) => mutants.map((mutant) => [mutant.id, mutant] as const)));
    const mutants = findings.flatMap(({ id }) => results.get(id) ?? []);
    return {
      outcome: worstOutcome(mutants),
      mutants,
      others: reports.flatMap(({ others }) => others).filter(({ id }) => !results.has(id)),
      problems: reports.flatMap(({ problems }) => problems),
      warnings: [...new Set(reports.flatMap(({ warnings }) => warnings))],
    };
  }

  /** Settles once no tool is running. */
  async stop(): Promise<void> {
    for (const { cancellation } of this.runs) cancellation.abort();
    await Promise.allSettled(this.runs.map(({ report }) => report));
  }

  private enqueue(): Run {
    const run: Run = {
      findings: new Map(),
      members: new Set(),
      cancellation: new AbortController(),
      startedAt: null,
      report: Promise.allSettled(this.runs.map(({ report }) => report))
        .then(async () => await this.start(run, await this.live.judge()))
        .finally(() => (this.runs = this.runs.filter((other) => other !== run))),
    };
    this.runs.push(run);
    return run;
  }

  private async start(run: Run, judged: Judged): Promise<RetestReport> {
    run.startedAt = Date.now();
    // The code may have moved while the run waited, and the run before it may have killed some of its mutants.
    const current = new Map(judged.verdict.besidesLines.map((finding) => [finding.id, finding]));
    const findings: Finding[] = [];
    for (const [id, asked] of run.findings) findings.push(current.get(id) ?? (await formerFinding(asked, judged)));
    const report = await retestFindings(judged, findings, {
      signal: run.cancellation.signal,
      onProgress(words) {
        for (const { onProgress } of run.members) onProgress(words);
      },
      onLine: (line) => [...run.members][0]?.onLine?.(line),
    });
    this.live.refresh();
    await this.live.settled();
    return report;
  }

  /** A run that began before a file was saved would answer for the old tests. */
  private isOvertaken({ startedAt }: Run): boolean {
    if (startedAt === null) return false;
    return this.live.files.all().some((file) => {
      const modifiedAt = languageOf(file) === null ? 0 : (statOf(this.live.root.absolute(file))?.mtimeMs ?? 0);
      return modifiedAt > startedAt && modifiedAt <= Date.now() + 1;
    });
  }
}

/** A finding that is no longer one, with its mutant where that lies today. */
async function formerFinding(
  { id, kind, file, span, message, mutant }: Finding,
  { analysis }: Judged,
): Promise<Finding> {
  const today = file === null ? undefined : (await analysis.mutantsOf(file)).find((one) => one.id === id);
  return newFinding({ id, kind, file, span, message, mutant: today ?? mutant, outdated: today?.outdated ?? true });
}
