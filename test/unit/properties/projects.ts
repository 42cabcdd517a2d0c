// Generated projects: a plain description that fast-check can shrink, and the folder that it describes.
import { utimesSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { commitAll, judged } from '../../support/cli';
import { scratch, write } from '../../support/scratch';
import { type FormatName, formats, type News } from './reports';
import { goModule, type Place, places, placeUnit } from './sources';

/** In minutes. Only `old` is from before the sources, and only `recent` and `fresh` are within an hour of each other. */
export const ages = { fresh: 1, recent: 20, earlier: 300, old: 40_000, future: -1500 };
export type Age = keyof typeof ages;
const ageOfSources = 600;

export interface Entry {
  /** An index into the project's `places`. */
  readonly slot: number;
  readonly news: readonly News[];
}

export interface PlannedReport {
  readonly format: FormatName;
  readonly age: Age;
  readonly ignored: boolean;
  readonly entries: readonly Entry[];
}

export interface Plan {
  readonly places: readonly Place[];
  readonly reports: readonly PlannedReport[];
  readonly found: 'discovered' | 'artifact-files' | 'artifact-folder' | 'configured';
  readonly checked: '.' | 'app';
  readonly git: boolean;
  readonly floors: boolean;
}

const slots = 3;
/** One time in `times`, and false once shrunk. */
const rarely = (times: number) => fc.noBias(fc.nat(times - 1)).map((drawn) => drawn === times - 1);

export const anyAge = fc.constantFrom(...(Object.keys(ages) as Age[]));
export const anyNews = fc.constantFrom<News>('good', 'bad', 'idle');
export const anySlot = fc.nat(slots - 1);

/** A report leaves each unit's fourth statement and test out, so that there is always one to add. */
export function anyReport(news = anyNews, names = Object.keys(formats) as FormatName[]): fc.Arbitrary<PlannedReport> {
  const entry = fc.record({ slot: anySlot, news: fc.array(news, { minLength: 1, maxLength: 3 }) });
  return fc.record({
    format: fc.constantFrom(...names),
    age: anyAge,
    ignored: rarely(10),
    entries: fc.uniqueArray(entry, { minLength: 1, maxLength: slots, selector: ({ slot }) => slot }),
  });
}

export function anyPlan(parts: { [Key in keyof Plan]?: fc.Arbitrary<Plan[Key]> } = {}): fc.Arbitrary<Plan> {
  return fc.record({
    places: fc.array(fc.constantFrom<Place>('plain', 'plain', 'plain', ...places), {
      minLength: slots,
      maxLength: slots,
    }),
    reports: fc.array(anyReport(), { minLength: 1, maxLength: 4 }),
    found: fc.constantFrom('discovered', 'discovered', 'artifact-files', 'artifact-folder', 'configured'),
    checked: fc.constantFrom('.', '.', '.', 'app'),
    git: rarely(6),
    floors: rarely(4),
    ...parts,
  });
}

/** The plan with no two reports of a kind about one file, so that no news is told twice. */
export function withDistinctNews(plan: Plan): Plan {
  const taken = new Set<string>();
  const reports = plan.reports.map((report) => {
    const { kind, language } = formats[report.format];
    const entries = report.entries.filter(({ slot }) => !taken.has(`${kind} ${language} ${slot}`));
    for (const { slot } of entries) taken.add(`${kind} ${language} ${slot}`);
    return { ...report, entries };
  });
  return { ...plan, reports: reports.filter(({ entries }) => entries.length > 0) };
}

export function nameOf({ format }: PlannedReport, { slot }: Entry) {
  return `${formats[format].language}unit${slot}`;
}

export function placeOf(plan: Plan, { slot }: Entry) {
  return plan.places[slot] as Place;
}

export function pathOf({ found }: Plan, { format }: PlannedReport, index: number) {
  return `${found === 'discovered' ? 'reports' : 'downloads'}/job${index}/${formats[format].name}`;
}

export function isNamedTogether({ found }: Plan) {
  return found.startsWith('artifact');
}

/** Whether a later run of its kind exists. A report from the future is later than none, and any other may replace it. */
export function hasNewerRun(plan: Plan, report: PlannedReport) {
  return (
    !isNamedTogether(plan) &&
    plan.reports.some(
      ({ format, age, ignored }) =>
        formats[format].kind === formats[report.format].kind &&
        !(ignored && plan.found === 'discovered') &&
        age !== 'future' &&
        (report.age === 'future' || ages[report.age] - ages[age] > 60),
    )
  );
}

/** Writes the project, and gives `unproven check` on it. `order` is that of the reports on the command line. */
export async function checkPlan(plan: Plan, { flags = [] as string[], order = [...plan.reports.keys()] } = {}) {
  const sources: Record<string, string> = {
    '.gitignore': 'node_modules/\n.venv/\nreports/\ndownloads/\n',
    'go.mod': `module ${goModule}\n`,
    'app/package.json': '{}\n',
    'other/package.json': '{}\n',
    'unproven.toml': configOf(plan),
  };
  const reports = plan.reports.map((report, index) => {
    const format = formats[report.format];
    const told = report.entries.map((entry) => {
      const { unit, files } = placeUnit(nameOf(report, entry), format.language, placeOf(plan, entry));
      Object.assign(sources, files);
      return { unit, news: entry.news };
    });
    return { path: pathOf(plan, report, index), text: format.write(told), age: ages[report.age] };
  });

  const folder = scratch();
  const now = Date.now();
  const put = (path: string, text: string, minutesAgo: number) => {
    const time = new Date(now - minutesAgo * 60_000);
    write(folder, { [path]: text });
    utimesSync(join(folder, path), time, time);
  };
  for (const [path, text] of Object.entries(sources)) put(path, text, ageOfSources);
  if (plan.git) commitAll(folder, ageOfSources);
  for (const { path, text, age } of reports) put(path, text, age);

  const named = {
    discovered: [],
    configured: [],
    'artifact-folder': ['downloads'],
    'artifact-files': order.flatMap((index) => reports[index]?.path ?? []),
  }[plan.found];
  return await judged(folder, plan.checked, ...named.flatMap((path) => ['--artifact', path]), ...flags);
}

function configOf(plan: Plan) {
  const ignored = plan.reports.flatMap((report, index) => (report.ignored ? [pathOf(plan, report, index)] : []));
  const measures = new Set(plan.reports.map(({ format }) => formats[format].kind));
  const floors = [
    ['coverage', 'floors'],
    ['mutation', 'mutation_floors'],
  ] as const;
  return [
    `ignore = ${JSON.stringify(ignored)}`,
    'exclude = ["app/harness/**"]',
    ...(plan.found === 'configured' ? ['artifacts = ["downloads"]'] : []),
    ...floors.flatMap(([measure, table]) => (plan.floors && measures.has(measure) ? [`[${table}]\n"app" = 60`] : [])),
    '',
  ].join('\n');
}
