import type { FileEdit } from '../../base/edit';
import type { Judgement } from '../../model/evidence';
import type { Mutant, Review } from '../../model/finding';
import { isReviewAt, needsExcuse, nothingToJudge, reviewAt } from '../judgement';
import type { Codebase, Mechanism, Source, SuppressionPlan } from '../tool';
import { auditDirective, auditLookAlike, mutatorsNamedBy } from './audit';
import { decidingDirective, type StrykerComment, mention, names, readDirectives, silences } from './directives';
import { placeComments } from './placement';
import { removeDirective } from './removal';
import { type Script, takesComment } from './script';

/** `// Stryker disable next-line Mutator: reason` and its relatives. */
export const strykerComments: Mechanism = {
  name: 'a Stryker comment',

  // The word alone is found several times faster than the pattern.
  mayHold: (file, text) => isScript(file) && /stryker/i.test(text) && mention.test(text),

  judge: async (project, source) => (await withScript(project, source, judge)) ?? nothingToJudge,

  async plan(project, requests, reason): Promise<SuppressionPlan> {
    const edits: FileEdit[] = [];
    const silenced: Mutant[] = [];
    for (const request of requests) {
      const { file, text, targets } = request;
      if (!targets.every(({ mutator }) => /^[A-Za-z]+$/.test(mutator) && mutator.toLowerCase() !== 'all')) {
        return { unavailable: 'A Stryker comment cannot name this mutator.' };
      }
      const placed = await withScript(project, request, (script) =>
        targets.every(({ range }) => takesComment(script.root, range.start))
          ? placeComments(script, readDirectives(script).directives, targets, reason)
          : null,
      );
      if (placed === null)
        return { unavailable: `Unproven cannot parse ${file}, so it cannot tell where a comment would take effect.` };
      edits.push({ file, base: text, edits: placed.edits });
      silenced.push(...placed.silenced);
    }
    return { edits, silenced };
  },

  planRemoval: (project, source, review) =>
    withScript(project, source, (script) => {
      const { file, text } = script;
      const { directives } = readDirectives(script);
      const directive = directives.find(({ comment, reason }) => isReviewAt(review, text, comment.start, reason));
      return directive === undefined ? null : { file, base: text, edits: removeDirective(text, directives, directive) };
    }),
};

function isScript(file: string): boolean {
  return /\.(?:[cm]?[jt]s|[jt]sx)$/.test(file);
}

async function withScript<T>({ syntax }: Codebase, source: Source, use: (script: Script) => T): Promise<T | null> {
  return isScript(source.file) ? syntax.withTree(source.file, source.text, (root) => use({ ...source, root })) : null;
}

function judge(script: Script): Judgement {
  const { directives, lookAlikes } = readDirectives(script);
  const excuses = new Map<StrykerComment, Review>(
    directives
      .filter(
        (one) => silences(one) && one.reach !== null && one.reason !== '' && mutatorsNamedBy(script, one).length > 0,
      )
      .map((one) => [one, reviewAt(script, one.comment.start, one.reason)]),
  );
  const reviews = new Map<Mutant, Review>();
  for (const mutant of script.mutants.filter(needsExcuse)) {
    const directive = decidingDirective(directives, mutant.mutator, mutant.range.start);
    const review = directive && excuses.get(directive);
    if (review !== undefined) reviews.set(mutant, review);
  }
  return {
    reviews,
    exceptions: [...excuses].map(([directive, review]) => ({ subject: subjectOf(script, directive), review })),
    problems: [
      ...directives.flatMap((directive) => auditDirective(script, directives, directive)),
      ...lookAlikes.flatMap((lookAlike) => auditLookAlike(script, lookAlike)),
    ],
  };
}

function subjectOf({ text }: Script, directive: StrykerComment): string {
  const mutators = names(directive, 'all') ? 'All' : directive.mutators.join(', ');
  return `${mutators} mutants excluded ${directive.nextLine ? 'on' : 'from'} line ${text.lineAt(directive.reach?.start ?? 0)}`;
}
