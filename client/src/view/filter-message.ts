import type { Status } from '../../../server/src/protocol';

/** A filtered view must not pass for a clean one, nor an unfiltered one for filtered. `status` is null without that filter. */
export function filterMessage(
  kinds: string | undefined,
  status: Pick<Status, 'changedSince' | 'whyUnfiltered'> | null,
  hidesBaselined = false,
): string {
  const applied = status !== null && status.changedSince !== null;
  const cause = status?.whyUnfiltered ?? null;
  return [
    ...(kinds || applied ? [`Only ${kinds ?? 'findings'}${applied ? ' on changed lines' : ''}.`] : []),
    ...(hidesBaselined ? ['Baselined findings are hidden.'] : []),
    ...(cause === null ? [] : [`${applied ? 'Some folders show all lines' : 'All lines show'}. ${cause}`]),
  ].join(' ');
}
