export const minimumReasonLength = 15;

/** Whether a reason is long enough to count as a review. */
export function isRealReason(reason: string): boolean {
  return Array.from(reason.trim()).length >= minimumReasonLength;
}
