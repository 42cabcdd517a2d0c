// Generated histories of one small repository: edits, report writes, deletions and git operations.
import { cpSync, existsSync, rmSync, statSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { vi } from 'vitest';
import { commitAll, git, read } from '../../support/cli';
import { scratch, write } from '../../support/scratch';
import { formats, type News } from './reports';
import { goModule, unitIn } from './sources';

const languages = ['ts', 'go'] as const;
const reportFormats = ['lcov', 'stryker', 'go-profile', 'gremlins', 'vitest-junit', 'go-test'] as const;
type Language = (typeof languages)[number];
type ReportFormat = (typeof reportFormats)[number];

/** In milliseconds. Only a report follows the step before it within a moment. */
const pauses = { moment: 500, minute: 60_000, hours: 7_200_000 };
const versions = [0, 1, 2];

const gitCommands = {
  stash: ['stash', '--quiet'],
  'checkout old': ['checkout', '--quiet', '--force', 'old'],
  'checkout main': ['checkout', '--quiet', '--force', 'main'],
  'reset --hard': ['reset', '--quiet', '--hard', 'first'],
  'reset --soft': ['reset', '--quiet', '--soft', 'first'],
};

export type Step = { readonly after: keyof typeof pauses } & (
  | { readonly edit: Language; readonly version: number }
  | { readonly report: ReportFormat; readonly saw: number | 'disk'; readonly news: readonly News[] }
  | { readonly remove: Language | ReportFormat }
  | { readonly git: keyof typeof gitCommands | 'commit' }
);

const later = fc.constantFrom('minute', 'hours');
const reportOf = (...names: ReportFormat[]) => ({
  report: fc.constantFrom(...names),
  saw: fc.constantFrom<number | 'disk'>('disk', 'disk', ...versions),
  news: fc.constantFrom<News[]>(['good', 'bad', 'good'], ['idle', 'good', 'good'], ['good', 'good', 'good']),
});
const anyStep: fc.Arbitrary<Step> = fc.oneof(
  fc.record({ after: later, edit: fc.constantFrom(...languages), version: fc.constantFrom(...versions) }),
  fc.record({ after: fc.constantFrom('moment', 'minute', 'hours'), ...reportOf(...reportFormats) }),
  fc.record({ after: fc.constantFrom('moment', 'minute'), ...reportOf('lcov', 'stryker') }),
  fc.record({ after: later, git: fc.constantFrom('commit', ...(Object.keys(gitCommands) as 'stash'[])) }),
  fc.record({ after: later, remove: fc.constantFrom(...languages, ...reportFormats) }),
);
/** A download from CI: coverage, and at once a mutation report with the source that both were made from. */
const download = fc.tuple(
  fc.record({ after: later, ...reportOf('lcov') }),
  fc.record({ after: fc.constant('moment' as const), ...reportOf('stryker') }),
);

export const anySteps: fc.Arbitrary<Step[]> = fc
  .array(fc.oneof({ arbitrary: anyStep.map((step) => [step]), weight: 5 }, { arbitrary: download, weight: 1 }), {
    minLength: 1,
    maxLength: 7,
    size: 'max',
  })
  .map((groups) => groups.flat());

export const unitOf = (language: Language, version = 0) =>
  unitIn(`src/${language}`, 'fee', language, { padding: version });
export const reportPath = (format: ReportFormat) => `reports/${formats[format].name}`;

const files = [
  '.gitignore',
  'go.mod',
  ...languages.flatMap((language) => [unitOf(language).path, unitOf(language).testPath]),
  ...reportFormats.map(reportPath),
];

/** A repository whose clock, `Date` included, moves only with its steps. It needs vitest's fake `Date`. */
export class Repository {
  private constructor(readonly folder: string) {}

  /** Two commits, with the branch `old` at the first. */
  static create(): Repository {
    const repository = new Repository(scratch({ '.gitignore': '', 'go.mod': `module ${goModule}\n` }));
    for (const version of [1, 0]) {
      for (const language of languages) {
        const { path, text, testPath, testText } = unitOf(language, version);
        write(repository.folder, { [path]: text, [testPath]: testText });
      }
      commitAll(repository.folder, 60 * (version + 1));
    }
    git(repository.folder, ['branch', 'old', 'HEAD~']);
    git(repository.folder, ['tag', 'first', 'HEAD~']);
    return repository;
  }

  copy({ commitsReports }: { commitsReports: boolean }): Repository {
    const copy = new Repository(scratch());
    cpSync(this.folder, copy.folder, { recursive: true, filter: (path) => !path.endsWith('.sample') });
    write(copy.folder, { '.git/info/exclude': commitsReports ? '' : 'reports/\n' });
    copy.dateNewFiles();
    return copy;
  }

  take(step: Step): void {
    const { folder } = this;
    vi.setSystemTime(Date.now() + pauses[step.after]);
    if ('edit' in step) {
      const { path, text } = unitOf(step.edit, step.version);
      write(folder, { [path]: text });
    } else if ('report' in step) {
      const format = formats[step.report];
      const unit = unitOf(format.language, step.saw === 'disk' ? this.versionOnDisk(format.language) : step.saw);
      write(folder, { [reportPath(step.report)]: format.write([{ unit, news: step.news }]) });
    } else if ('remove' in step) {
      const { remove } = step;
      rmSync(join(folder, remove === 'ts' || remove === 'go' ? unitOf(remove).path : reportPath(remove)), {
        force: true,
      });
    } else if (step.git === 'commit') commitAll(folder);
    else git(folder, gitCommands[step.git]);
    this.dateNewFiles();
  }

  timeOf(file: string): number | undefined {
    return statSync(join(this.folder, file), { throwIfNoEntry: false })?.mtimeMs;
  }

  private versionOnDisk(language: Language): number {
    const { path } = unitOf(language);
    const text = existsSync(join(this.folder, path)) ? read(this.folder, path) : null;
    return versions.find((version) => unitOf(language, version).text === text) ?? 0;
  }

  /** The disk's clock is days ahead of the repository's, which tells the files that a step wrote. */
  private dateNewFiles(): void {
    const now = new Date();
    for (const file of files)
      if ((this.timeOf(file) ?? 0) > now.getTime() + 1) utimesSync(join(this.folder, file), now, now);
  }
}
