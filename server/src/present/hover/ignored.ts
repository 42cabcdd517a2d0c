import { sentenceMarkdown } from '../../base/markdown';
import type { Finding } from '../../model/finding';

export function ignoredSection({ message, review }: Finding): string {
  const advice = review === undefined ? ' Test the code and remove this, or say here why no test can run it.' : '';
  return `**Hidden from coverage.** ${sentenceMarkdown(message)}${advice}`;
}
