import { baseName } from '../../base/paths';
import { excerpt } from '../../base/words';
import type { Exception, Judgement } from '../../model/evidence';
import type { Fix, ReviewProblem } from '../../model/finding';
import { editFix } from '../../reviews/list-edits';
import { type Complaint, removalIn, nothingToJudge, reviewAt } from '../judgement';
import type { Codebase, SitedMutant } from '../tool';
import { type MutantsToml, type Exclusion, configAt } from './config';
import { removeEntry, rewriteEntry } from './config-edits';
import { escapeOperators, plainText } from './pattern';
import { checkPin, filesOfPin, type Repin } from './pins';

type SitedMutantsOf = (file: string) => Promise<SitedMutant[]>;

/** `stillCounts`: the entry still excludes what its author meant it to. `isDead`: nothing is left for it to exclude. */
type ExclusionProblem = Complaint & { readonly stillCounts?: boolean; readonly isDead?: boolean };

/** The exceptions and problems of one `.cargo/mutants.toml`. */
export async function auditConfig(project: Codebase, file: string, mutantsOf: SitedMutantsOf): Promise<Judgement> {
  const config = configAt(project.files, file);
  if (config === null) return nothingToJudge;
  if (config.broken !== null)
    return { ...nothingToJudge, problems: [{ file, ...config.broken, advisory: false, fixes: [] }] };
  const exceptions: Exception[] = [];
  const problems: ReviewProblem[] = [];
  for (const entry of config.entries) {
    const fault =
      badPattern(config, entry) ?? ignoredByTool(entry) ?? (await lostPin(project, config, entry, mutantsOf));
    if (entry.reason !== '' && (fault === null || fault.stillCounts)) {
      const what = plainText(entry.source.replace(/^\^|\$$/g, '')) ?? entry.source;
      const pinned = /^(.+?\.rs):\S*: (?:replace )?(.+)/.exec(what) ?? undefined;
      exceptions.push({
        subject: `Excluded: ${excerpt(what, 120)}`,
        review: reviewAt(config, entry.range.start, entry.reason),
        about: pinned && { file: pinned[1] ?? '', what: pinned[2] ?? '' },
      });
    }
    for (const complaint of [fault, entry.reason === '' ? noReason : null]) {
      if (complaint === null) continue;
      const { message, advisory = false, fixes = [] } = complaint;
      const remove = removalIn(config, 'Remove the entry', removeEntry(config, entry));
      problems.push({
        file,
        range: entry.range,
        message,
        advisory,
        fixes: [...fixes, complaint === fault && fault.isDead ? { ...remove, automatic: true } : remove],
      });
    }
  }
  return { ...nothingToJudge, exceptions, problems };
}

const noReason: Complaint = {
  message: 'This exclusion gives no reason, so it excuses nothing. Say why in a comment above it.',
};

function badPattern(config: MutantsToml, entry: Exclusion): ExclusionProblem | null {
  const { pattern, source } = entry;
  const escaped = escapeOperators(source);
  const fixes =
    escaped === source
      ? []
      : [
          editFix(
            'Escape the operators',
            config,
            ...rewriteEntry(config, entry, { source: escaped, fingerprint: null }),
          ),
        ];
  switch (pattern.kind) {
    case 'usable':
      return null;
    case 'invalid':
      return {
        message: `This is not a valid regular expression (${excerpt(pattern.cause, 120)}), so cargo-mutants will not start.`,
        fixes,
      };
    case 'everything':
      return {
        message: 'This pattern matches every mutant, so cargo-mutants tests nothing. A literal | must be written \\|.',
        fixes,
      };
    case 'unescaped':
      return {
        message: `The ${pattern.operator} here is read as part of the regular expression, so the entry does not match what it says.`,
        fixes,
      };
    case 'beyond-us':
      return {
        message: `Unproven cannot evaluate this pattern (${excerpt(pattern.cause, 120)}), so it excuses no mutant that a report still shows.`,
        advisory: true,
        stillCounts: true,
      };
  }
}

function ignoredByTool({ source }: Exclusion): ExclusionProblem | null {
  if (!source.includes('delete field ')) return null;
  return {
    message:
      'cargo-mutants 27 ignores exclude_re for a deleted struct field. Mark that mutant as equivalent in the ledger.',
    advisory: true,
    stillCounts: true,
  };
}

async function lostPin(
  project: Codebase,
  config: MutantsToml,
  entry: Exclusion,
  mutantsOf: SitedMutantsOf,
): Promise<ExclusionProblem | null> {
  const { pin } = entry;
  if (pin === null) return null;
  const [file, ...others] = filesOfPin(project, config, pin);
  if (file === undefined)
    return {
      message: `${excerpt(pin.path, 120)} no longer exists, so this entry excludes nothing.`,
      advisory: true,
      isDead: project.files.named(baseName(pin.path)).length === 0,
    };
  const text = project.files.text(file);
  if (text === null || others.length > 0) return null;
  const checked = await checkPin(project, entry, pin, { file, text, mutants: await mutantsOf(file) });
  if (checked.state === 'holds') return null;
  const fixes = checked.repins
    .map(
      (repin): Fix => ({
        ...editFix(titleOf(repin), config, ...rewriteEntry(config, entry, repin)),
        ...(checked.isPlain && { automatic: true }),
      }),
    )
    .filter(({ edits }) => edits.some((edit) => edit.edits.length > 0));
  const place = `${file}:${pin.line}`;
  if (checked.state === 'usurped') {
    return {
      message: `The code at ${place} is not what was reviewed, yet this entry excludes its mutant. Check the reason, then re-pin it.`,
      fixes,
    };
  }
  return fixes.length === 0
    ? {
        message: `${file} no longer has the code that this entry pins, so it excludes nothing.`,
        advisory: true,
        isDead: true,
      }
    : {
        message: `The code that this entry pins has moved from ${place}, so it excludes nothing. Check the reason, then re-pin it.`,
        advisory: true,
        fixes,
      };
}

function titleOf({ here, line, code, source }: Repin): string {
  const column = /\.rs:\d+:(\d+)/.exec(source)?.[1];
  const place = column === undefined ? `line ${line}` : `line ${line}, column ${column}`;
  return `${here ? 'Keep it at' : 'Re-pin it to'} ${place}, with its reason: ${excerpt(code)}`;
}
