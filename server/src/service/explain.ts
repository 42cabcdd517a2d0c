import { isWithin } from '../base/paths';
import { type FindingKind, isCodeKind, kinds as traits } from '../model/kinds';
import type { Refusal } from '../model/plan';
import type { Brief, Briefs } from '../present/gaps/brief';
import { briefsJson } from '../present/gaps/brief-json';
import { briefsText } from '../present/gaps/brief-text';
import { findingsOf, type Gap, type GapEntry } from '../present/gaps/gaps';
import { briefOf } from './briefs';
import { rankedGaps } from './gaps';
import type { Judged } from './judged';
import { resolveTargets } from './targets';

export interface ExplainRequest {
  /** Ids, starts of ids, files and folders. None means the whole project. */
  readonly targets?: readonly string[];
  /** The absolute folder that paths start from. By default it is the root. */
  readonly from?: string;
  /** None means every kind that lies on code. */
  readonly kinds?: readonly FindingKind[];
  /** How many gaps to return, each in full. By default, as many as fit in 8,000 characters of `format`. */
  readonly limit?: number;
  /** How many of the best gaps to pass over, for paging. */
  readonly offset?: number;
  readonly format?: keyof typeof explainFormats;
  /** Only what fails the gate, and no more than fits on one screen. */
  readonly isBrief?: boolean;
}

export const explainFormats = {
  text: briefsText,
  json: (briefs: Briefs): string => `${JSON.stringify(briefsJson(briefs))}\n`,
};

const most = { characters: 8000, onOneScreen: 1800 };
/** So that one function with many findings leaves room for others. */
const mostEntries = 6;
const leastEntries = 3;

/** The gaps most worth closing, or those of the ids and paths given, with all that is needed to close them. */
export async function explain(judged: Judged, request: ExplainRequest): Promise<Briefs | Refusal> {
  const { targets = [], kinds = [], limit, offset = 0, format = 'text' } = request;
  const wanted = resolveTargets(judged, targets, request.from ?? judged.project.root.path);
  if ('refused' in wanted) return wanted;
  const { named, paths } = wanted;
  const isInPaths = (file: string | null): boolean =>
    targets.length === 0 || paths.some((path) => path === '' || (file !== null && isWithin(path, file)));
  const namedFiles = new Set([...named].map(({ file }) => file));
  const mostCharacters = request.isBrief ? most.onOneScreen : most.characters;
  const open = (request.isBrief ? judged.verdict.failing : judged.verdict.findings).filter(
    ({ state, kind, file }) =>
      state === 'open' &&
      (kinds.length === 0 ? isCodeKind(kind) : kinds.includes(kind)) &&
      (isInPaths(file) || namedFiles.has(file)),
  );
  const gaps = (await rankedGaps(judged, [...new Set([...open, ...named])]))
    .filter((gap) => isInPaths(gap.file) || findingsOf(gap).some((finding) => named.has(finding)))
    .slice(offset);

  const otherFailures = targets.length > 0 || kinds.length > 0 ? [] : failuresBesidesGaps(judged);
  const answer = (briefs: readonly Brief[]): Briefs => ({ briefs, more: gaps.length - briefs.length, otherFailures });
  // A gap is not shortened when it is named by id, or when JSON is requested for single files.
  const isBounded = targets.length > 0 && paths.every((path) => format === 'json' && judged.files.has(path));
  const fits = (briefs: Brief[]): boolean => Buffer.byteLength(explainFormats[format](answer(briefs))) < mostCharacters;
  if (limit === undefined && !isBounded) return answer(await fitted(judged, gaps, fits));
  const isNamed = ({ findings }: GapEntry): number => Number(findings.some((own) => named.has(own)));
  const briefs: Brief[] = [];
  for (const gap of gaps.slice(0, limit)) {
    const namedFirst = gap.entries.toSorted((a, b) => isNamed(b) - isNamed(a));
    briefs.push(await briefOf(judged, gap, namedFirst));
  }
  return answer(briefs);
}

/** The best gaps that fit. Only the first may be cut down to a single finding, since the answer must not be empty. */
async function fitted(judged: Judged, gaps: readonly Gap[], fits: (briefs: Brief[]) => boolean): Promise<Brief[]> {
  const briefs: Brief[] = [];
  for (const gap of gaps) {
    let brief = await briefOf(judged, gap, gap.entries.slice(0, mostEntries));
    while (!fits([...briefs, brief])) {
      const next = smaller(brief, briefs.length === 0 ? 1 : leastEntries);
      if (next === null) return briefs.length === 0 ? [brief] : briefs;
      brief = next;
    }
    briefs.push(brief);
  }
  return briefs;
}

/** The brief without its least important part. Null when nothing more can be removed. */
function smaller(brief: Brief, fewest: number): Brief | null {
  const { entries, example, linesAround } = brief;
  const [first] = entries;
  if (linesAround === null) return { ...brief, linesAround: 4 };
  if (entries.length > fewest) return { ...brief, entries: entries.slice(0, -1) };
  if (fewest > 1 || first === undefined) return null;
  if (example !== null) return { ...brief, example: null };
  const [lead, ...rows] = first.findings;
  if (rows.length > 0)
    return { ...brief, entries: [{ ...first, findings: [lead, ...rows.slice(0, rows.length >> 1)] }] };
  return linesAround === 0 ? null : { ...brief, linesAround: 0 };
}

function failuresBesidesGaps({ verdict }: Judged): string[] {
  const others = verdict.failing.filter(({ kind }) => !isCodeKind(kind));
  return [...new Set(others.map(({ kind }) => traits[kind].title.toLowerCase()))];
}
