import { remembered } from '../../base/collections';
import { ancestorsOf, isAbsolutePath, isWithin, joinPath, normalisePath, relativeTo } from '../../base/paths';
import { pathOfTest } from '../../languages/code';
import { sourceTwinsOf } from '../../languages/javascript/javascript';
import { type PathContext, type Resolution, resolvePaths } from '../../locate/paths';
import { GoModules } from '../../locate/paths-go';
import type { Facts } from '../../model/facts';
import { withTexts } from '../../model/project-files';
import type { Rename, Report } from '../../model/report';
import type { Surroundings } from '../surroundings';
import { AskedFiles } from './asked-files';

/** Resolves the paths of a report that has facts. */
export type ReportPlacer = (report: Report) => PlacedReport;

/**
 * A report is resolved again only when a file that it looked up is added or removed. After a rename, make a new placer.
 */
export function reportPlacer(
  files: Surroundings['files'],
  renames: readonly Rename[],
  paths: Pick<PathContext, 'rootPaths' | 'mappings'>,
): ReportPlacer {
  const afresh = (): { askedOfGo: AskedFiles; goModules: GoModules; known: WeakMap<Report, KnownPlacement> } => {
    const askedOfGo = new AskedFiles(files);
    return { askedOfGo, goModules: new GoModules(askedOfGo), known: new WeakMap() };
  };
  let state = afresh();
  return (report) => {
    if (!state.askedOfGo.stillHold()) state = afresh();
    const { known, goModules } = state;
    const before = known.get(report);
    if (before?.asked.stillHold() === true) return before.placed;
    const asked = new AskedFiles(files);
    const placed = new PlacedReport(report, report.facts as Facts, { ...paths, files: asked, goModules }, renames);
    known.set(report, { asked, placed });
    return placed;
  };
}

interface KnownPlacement {
  readonly asked: AskedFiles;
  readonly placed: PlacedReport;
}

/** A readable report whose paths have been resolved. */
export class PlacedReport<Kind extends Facts = Facts> {
  readonly resolution: Resolution;
  readonly folder: string;
  private readonly context: PathContext;
  private readonly files: PathContext['files'];
  private readonly formerNames = new Map<string, string>();
  private readonly lateResolved = new Map<string, string | null>();

  constructor(
    readonly report: Report,
    readonly facts: Kind,
    shared: Omit<PathContext, 'reportFolder' | 'reportPath'>,
    private readonly renames: readonly Rename[],
  ) {
    this.folder = report.folder;
    this.files = shared.files;
    const has = (file: string): boolean => shared.files.has(this.todaysNameOf(this.sourceOf(file)));
    const files = { ...withTexts(shared.files, (file) => shared.files.text(file)), has };
    this.context = {
      ...shared,
      files,
      reportFolder: this.folder,
      reportPath: report.path,
      ranThere: report.stamp?.knowsFolder,
    };
    this.resolution = this.resolveAll(pathsOf(facts));
  }

  /** From a file's name when the report was written to its name now. */
  todaysNameOf(file: string): string {
    let renamed = file;
    for (const { from, to, at } of this.renames)
      if (at > this.report.writtenAt && isWithin(from, renamed)) renamed = joinPath(to, relativeTo(from, renamed));
    if (renamed === file || !this.files.has(renamed)) return file;
    this.formerNames.set(renamed, file);
    return renamed;
  }

  formerNameOf(file: string): string {
    return this.formerNames.get(file) ?? file;
  }

  is<Wanted extends Facts['kind']>(kind: Wanted): this is PlacedReport<Extract<Kind, { kind: Wanted }>> {
    return this.facts.kind === kind;
  }

  /** The file that one of the report's paths names, under the name that it had then. */
  resolve(path: string): string | null {
    const known = this.resolution.files.get(path);
    if (known !== undefined) return known;
    return remembered(this.lateResolved, path, () => {
      if (this.resolution.unmatched.some((unmatched) => unmatched.path === path)) return null;
      // A rewrite rule is inferred from several paths, so a late one is resolved along with some of the earlier ones.
      const company = [...this.resolution.files.keys()].slice(0, 20);
      const isSameStyle = (other: string): boolean =>
        isAbsolutePath(normalisePath(other)) === isAbsolutePath(normalisePath(path));
      // A mutation report may name thousands of test files, which take far less time together.
      const facts: Facts = this.facts;
      const tests = new Set(facts.kind === 'mutation' ? facts.tests.flatMap((test) => test.path ?? []) : []);
      const late = tests.has(path) ? [...tests].filter(isSameStyle) : [path];
      const { files } = this.resolveAll([...company.filter(isSameStyle), ...late]);
      for (const other of late) this.lateResolved.set(other, files.get(other) ?? null);
      return files.get(path) ?? null;
    });
  }

  /** The same file under its name now. */
  readonly resolveToday = (path: string): string | null => {
    const file = this.resolve(path);
    return file === null ? null : this.todaysNameOf(file);
  };

  goPackageFolder(importPath: string): string | null {
    const [folder, other] = this.context.goModules.locate(importPath, this.folder);
    return other === undefined ? (folder ?? null) : null;
  }

  /** The folder that the tool ran in, judging by where one of its paths led. */
  toolFolder(path: string, file: string | null): string {
    if (file === null) return '';
    const ending = `/${normalisePath(path)}`;
    if (`/${file}`.endsWith(ending)) return file.slice(0, -ending.length);
    return ancestorsOf(this.folder).find((folder) => isWithin(folder, file)) ?? '';
  }

  /** Whether it gives source paths, and none of them names one file of the project. */
  get resolvesNothing(): boolean {
    const facts: Facts = this.facts;
    const { files, unmatched } = this.resolution;
    if (files.size > 0 || unmatched.length === 0) return false;
    return facts.kind !== 'tests' || facts.tests.some((test) => pathOfTest(test) !== null);
  }

  private resolveAll(paths: readonly string[]): Resolution {
    const resolution = resolvePaths(paths, this.facts, this.context);
    if (!this.is('tests')) return resolution;
    return { ...resolution, files: new Map([...resolution.files].map(([path, file]) => [path, this.sourceOf(file)])) };
  }

  /** Tests are found by name, so a compiled file of tests that is not here stands for its source. */
  private sourceOf(file: string): string {
    if (this.facts.kind !== 'tests' || this.files.has(file)) return file;
    return sourceTwinsOf(file).find((twin) => this.files.has(twin)) ?? file;
  }
}

function pathsOf(facts: Facts): string[] {
  if (facts.kind !== 'tests') return facts.files.map(({ path }) => path);
  const paths = new Set<string | null>();
  for (const test of facts.tests) {
    if (!paths.has(test.path ?? test.group)) paths.add(pathOfTest(test));
    for (const { path } of test.logged) if (isAbsolutePath(normalisePath(path))) paths.add(path);
  }
  return [...paths].filter((path) => path !== null);
}
