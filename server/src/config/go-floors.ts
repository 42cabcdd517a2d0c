import { groupBy } from '../base/collections';
import { folderLabel, folderOf, isWithin, relativeTo } from '../base/paths';
import type { SourceText, Span } from '../base/source-text';
import type { Matcher } from '../base/wildcard';
import { messageOf } from '../base/words';
import type { FileProblem } from '../model/finding';
import type { Floor, FloorFile, FloorRule, SourceFiles, Threshold } from './policy';

export const goFloorsName = '.testcoverage.yml';

/** Reads go-test-coverage's file: thresholds for each file, each package and the total, overrides, and exclusions. */
export async function readGoFloors(file: string, text: SourceText | null): Promise<FloorFile> {
  if (text === null) return { floors: [], problems: [] };
  const [{ isNode, isScalar, isSeq, parseDocument }, { RE2JS }] = await Promise.all([import('yaml'), import('re2js')]);
  const document = parseDocument(text.text, { prettyErrors: false });
  const lineAt = (offset: number): Span => text.spanOf(text.trimmedLine(text.lineAt(offset)));
  const problems: FileProblem[] = document.errors
    .slice(0, 1)
    .map(({ pos, message }) => ({ file, span: lineAt(pos[0]), message: `Not valid YAML: ${message}.` }));
  if (problems.length > 0) return { floors: [], problems };

  type Path = readonly (string | number)[];
  const valueAt = (path: Path): { value: unknown; span: Span } | null => {
    const node = document.getIn(path, true);
    if (!isNode(node) || (isScalar(node) && node.value === null)) return null;
    return { value: isScalar(node) ? node.value : node, span: lineAt(node.range?.[0] ?? 0) };
  };
  const itemsAt = (path: Path): Path[] => {
    const list = document.getIn(path, true);
    return isSeq(list) ? list.items.map((_, index) => [...path, index]) : [];
  };
  const thresholdAt = (path: Path): Threshold | null => {
    const found = valueAt(path);
    if (found === null) return null;
    const { value, span } = found;
    if (typeof value === 'number' && value >= 0 && value <= 100) return { percent: value, advisory: false, file, span };
    problems.push({ file, span, message: `\`${path.at(-1)}\` must be a number from 0 to 100.` });
    return null;
  };
  const patternAt = (path: Path): Matcher => {
    const found = valueAt(path);
    try {
      if (typeof found?.value !== 'string') throw new Error('it is missing or not text');
      const pattern = RE2JS.compile(found.value);
      return (name) => pattern.matcher(name).find();
    } catch (error) {
      problems.push({
        file,
        span: found?.span ?? null,
        message: `A path is not a regular expression: ${messageOf(error)}.`,
      });
      return () => false;
    }
  };
  const rules: GoRules = {
    module: folderOf(file),
    file: thresholdAt(['threshold', 'file']),
    package: thresholdAt(['threshold', 'package']),
    total: thresholdAt(['threshold', 'total']),
    overrides: itemsAt(['override']).map((item) => ({
      matches: patternAt([...item, 'path']),
      namesFile: /\.go\$?$/.test(String(document.getIn([...item, 'path']))),
      threshold: thresholdAt([...item, 'threshold']),
    })),
    exclusions: itemsAt(['exclude', 'paths']).map((item) => ({
      matches: patternAt(item),
      file,
      span: valueAt(item)?.span ?? null,
    })),
  };
  const rule: FloorRule = {
    measure: 'coverage',
    honoursAnnotations: true,
    floors: (sources) => floorsOf(rules, sources),
    exemption: (source) =>
      isWithin(rules.module, source) ? exemptionOf(relativeTo(rules.module, source), rules) : null,
  };
  return { floors: [rule], problems };
}

interface GoRules {
  readonly module: string;
  readonly file: Threshold | null;
  readonly package: Threshold | null;
  readonly total: Threshold | null;
  readonly overrides: readonly {
    readonly matches: Matcher;
    readonly namesFile: boolean;
    readonly threshold: Threshold | null;
  }[];
  readonly exclusions: readonly ({ readonly matches: Matcher } & Pick<Threshold, 'file' | 'span'>)[];
}

function exemptionOf(file: string, { exclusions, overrides }: GoRules): Pick<Threshold, 'file' | 'span'> | null {
  const override = overrides.find(({ matches }) => matches(file) || matches(folderOf(file)))?.threshold;
  return exclusions.find(({ matches }) => matches(file)) ?? (override?.percent === 0 ? override : null);
}

function floorsOf(rules: GoRules, sources: SourceFiles): Floor[] {
  const { module, overrides, exclusions } = rules;
  const measured = sources.all.filter(
    (file) =>
      file.endsWith('.go') &&
      isWithin(module, file) &&
      sources.isMeasured(file) &&
      !exclusions.some(({ matches }) => matches(relativeTo(module, file))),
  );
  const floorOver = (folder: string, files: string[], own: Threshold | null, label = folderLabel(folder)): Floor[] =>
    own === null || own.percent === 0 ? [] : [{ ...own, label, folder, files }];
  const overridden = (path: string, general: Threshold | null): Threshold | null => {
    const override = overrides.find(({ matches }) => matches(relativeTo(module, path)));
    return override === undefined ? general : override.threshold;
  };
  // As in that tool, files or packages are checked only when a threshold or an override asks for their kind.
  const checksFiles = (rules.file?.percent ?? 0) > 0 || overrides.some(({ namesFile }) => namesFile);
  const checksPackages = (rules.package?.percent ?? 0) > 0 || overrides.some(({ namesFile }) => !namesFile);
  const total = floorOver(module, measured, rules.total, `Go total of ${folderLabel(module)}`);
  if (measured.length === 0) return total.length > 0 ? total : floorOver(module, [], rules.package ?? rules.file);
  const packages = checksPackages ? [...groupBy(measured, folderOf)] : [];
  return [
    ...(checksFiles ? measured.flatMap((file) => floorOver(file, [file], overridden(file, rules.file))) : []),
    ...packages.flatMap(([folder, files]) => floorOver(folder, files, overridden(folder, rules.package))),
    ...total,
  ];
}
