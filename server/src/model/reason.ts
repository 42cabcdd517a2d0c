export const minimumReasonLength = 15;

/** Whether a reason is long enough to count as a review. */
export function isRealReason(reason: string): boolean {
  return Array.from(reason.trim()).length >= minimumReasonLength;
}

/** What an allow-list entry covers, narrowest first. */
export const allowScopes = ['test', 'construct', 'conditional', 'component', 'file'] as const;
export type AllowScope = (typeof allowScopes)[number];
