import { mutantOf } from '../../analysis/trials/placed-faults';
import { codeBlock, plainMarkdown } from '../../base/markdown';
import { age, excerpt, someOf } from '../../base/words';
import type { PlacedFault } from '../../model/trial';
import { mutantDiff } from '../mutant-diff';
import type { HoverParts } from './parts';

const mostFaults = 3;

/** The saved faults on a line. One that survives has its change shown as a survivor's already. */
export function faultSections(line: number, parts: HoverParts): string[] {
  const { faults, text } = parts.view.result;
  const onLine = faults.filter(({ range }) => text.lineAt(range.start) <= line && line <= text.lineAt(range.end - 1));
  const sections = onLine.slice(0, mostFaults).map((fault) => {
    const { entry, reason, replay } = fault;
    const links = [
      parts.link(`${entry.file}:${entry.line}`, entry.file, entry.line),
      parts.actions([fault], [['Replay', 'replayFault']]),
    ];
    return [
      `**Saved fault.** ${stateOf(fault)}`,
      ...(replay?.noticed === false ? [] : [codeBlock('diff', mutantDiff(mutantOf(fault), text, 6) ?? '')]),
      `> ${plainMarkdown(excerpt(reason, 1000))}`,
      links.join(' · '),
    ].join('\n\n');
  });
  return onLine.length > mostFaults ? [...sections, `And ${onLine.length - mostFaults} more here.`] : sections;
}

function stateOf({ replay, outdated }: PlacedFault): string {
  if (replay === null) return 'A test must fail under this change. It has not been replayed on this machine.';
  const when = age(replay.at, Date.now());
  const by = replay.tests.length === 0 ? '' : ` by ${plainMarkdown(someOf(replay.tests))}`;
  const verdict = replay.noticed
    ? `Noticed ${when}${by}.`
    : `No test noticed it ${when}. Replay it once you have added one.`;
  return outdated ? `${verdict} This file has changed since.` : verdict;
}
