import type { FileEdit } from '../../base/edit';
import { planRenames } from './renames';
import { isWithin, leavesRoot } from '../../base/paths';
import { SourceText } from '../../base/source-text';
import type { Judgement } from '../../model/evidence';
import type { Mutant, Review } from '../../model/finding';
import { removalIn, isReviewAt, needsExcuse, reviewAt } from '../judgement';
import type { Codebase, Mechanism, PlanRequest, SitedMutant, Source, SuppressionPlan } from '../tool';
import { auditConfig } from './audit';
import { configAt, configFileOf, configFiles, type Exclusion, isConfigFile, readConfig } from './config';
import { addEntries, type NewExclusion, removeEntry } from './config-edits';
import { nameToday } from './names';
import { exactPattern } from './pattern';
import { checkPin } from './pins';
import { fingerprintsOf, sitesFitting } from './sites';
import { mention, readSkipAttributes, type SkipAttribute } from './skip-attribute';

/** We write `exclude_re` entries, and read those and `#[mutants::skip]`. */
export const cargoExclusions: Mechanism = {
  name: 'an exclude_re entry',
  mayHold,
  config: { files: configFiles, judge: auditConfig, planRenames },

  async judge(project, source): Promise<Judgement> {
    const reviews = await reviewsByEntries(project, source);
    const attributes = judgeAttributes(source, await attributesOf(project, source));
    return { ...attributes, reviews: new Map([...reviews, ...attributes.reviews]) };
  },

  async plan(project, requests, reason): Promise<SuppressionPlan> {
    const targets = requests.flatMap((request) => request.targets);
    if (targets.some(bypassesFilter))
      return { unavailable: 'cargo-mutants ignores exclude_re for a deleted struct field.' };
    if (!targets.every(canBeNamed))
      return { unavailable: 'The report does not say what cargo-mutants calls this mutant in this project.' };
    const edits: FileEdit[] = [];
    const silenced: Mutant[] = [];
    for (const workspace of new Set(targets.map(({ toolFolder }) => toolFolder))) {
      const file = configFileOf(workspace);
      const base = project.files.text(file);
      const config = readConfig(file, base ?? new SourceText(''));
      if (config.broken !== null) {
        return {
          unavailable: `${file}:${config.text.lineAt(config.broken.range.start)}: ${config.broken.message} Mend it first.`,
        };
      }
      const added: NewExclusion[] = [];
      for (const request of requests) {
        const planned = await entriesFor(project, request, workspace);
        added.push(...planned.entries);
        silenced.push(...planned.silenced);
      }
      edits.push({ file, base, edits: addEntries(config, added, reason) });
    }
    return { edits, silenced };
  },

  async planRemoval(project, source, review): Promise<FileEdit | null> {
    const { file, text } = source;
    const isReviewed = ({ range, reason }: Exclusion | SkipAttribute): boolean =>
      isReviewAt(review, text, range.start, reason);
    const config = isConfigFile(file) ? readConfig(file, text) : null;
    const entry = config?.entries.find(isReviewed);
    const edits =
      config && entry ? removeEntry(config, entry) : (await attributesOf(project, source)).find(isReviewed)?.removal;
    return edits === undefined ? null : { file, base: text, edits };
  },
};

function mayHold(file: string, text: string): boolean {
  return file.endsWith('.rs') && mention.test(text);
}

/** Since release 27, cargo-mutants ignores `exclude_re` for the mutants that delete a struct field. */
function bypassesFilter({ mutator }: Mutant): boolean {
  return mutator === 'StructField';
}

function canBeNamed({ description, toolFolder, file }: SitedMutant): boolean {
  return description !== null && !leavesRoot(toolFolder) && isWithin(toolFolder, file);
}

/** Two mutants with one name, which cargo-mutants cannot tell apart either, get one entry. */
async function entriesFor(
  project: Codebase,
  { file, text, targets, mutants }: PlanRequest,
  workspace: string,
): Promise<{ entries: NewExclusion[]; silenced: SitedMutant[] }> {
  const byName = new Map(
    targets.filter(({ toolFolder }) => toolFolder === workspace).map((target) => [nameToday(target, text), target]),
  );
  const entries: NewExclusion[] = [];
  for (const [name, { description, range }] of byName) {
    const fitting = (await sitesFitting(project, file, text, description ?? '')) ?? [];
    entries.push({
      source: exactPattern(name ?? ''),
      fingerprint: fingerprintsOf(file, text, fitting).get(range.start) ?? null,
    });
  }
  return { entries, silenced: mutants.filter((mutant) => byName.has(nameToday(mutant, text))) };
}

async function reviewsByEntries(project: Codebase, source: Source): Promise<Map<Mutant, Review>> {
  const reviews = new Map<Mutant, Review>();
  for (const mutant of source.mutants) {
    if (!needsExcuse(mutant) || bypassesFilter(mutant) || !canBeNamed(mutant)) continue;
    const config = configAt(project.files, configFileOf(mutant.toolFolder));
    if (config === null) continue;
    const name = nameToday(mutant, source.text) ?? '';
    for (const entry of config.entries) {
      const { pattern, pin, reason } = entry;
      if (reason === '' || pattern.kind !== 'usable' || !pattern.matches(name)) continue;
      if (pin !== null && (await checkPin(project, entry, pin, source)).state !== 'holds') continue;
      reviews.set(mutant, reviewAt(config, entry.range.start, reason));
      break;
    }
  }
  return reviews;
}

async function attributesOf({ syntax }: Codebase, { file, text }: Source): Promise<SkipAttribute[]> {
  if (!mayHold(file, text.text)) return [];
  return (await syntax.withTree(file, text, (root) => readSkipAttributes(root, text))) ?? [];
}

function judgeAttributes(source: Source, attributes: readonly SkipAttribute[]): Judgement {
  const excusing = attributes.flatMap(({ covers, subject, range, reason }) =>
    covers === null || reason === '' ? [] : [{ covers, subject, review: reviewAt(source, range.start, reason) }],
  );
  const reviews = new Map<Mutant, Review>();
  for (const mutant of source.mutants.filter(needsExcuse)) {
    // cargo-mutants replaces a function's body before it visits the first expression, so an attribute on that
    // expression does not cover this mutant.
    const start = mutant.range.start - (mutant.mutator === 'FnValue' ? 1 : 0);
    const nearest = excusing.findLast(({ covers }) => covers.start <= start && start < covers.end);
    if (nearest !== undefined) reviews.set(mutant, nearest.review);
  }
  return {
    reviews,
    exceptions: excusing.map(({ subject, review }) => ({ subject, review })),
    problems: attributes
      .filter(({ covers, reason }) => covers === null || reason === '')
      .map(({ covers, range, removal }) => ({
        file: source.file,
        range,
        message:
          covers === null
            ? 'cargo-mutants does not obey mutants::skip here. Put it on a function, an impl, a trait or a module.'
            : 'This mutants::skip gives no reason, so it excuses nothing. Say why in a // comment after it or above it.',
        advisory: covers === null,
        fixes: [removalIn(source, 'Remove the attribute', removal)],
      })),
  };
}
