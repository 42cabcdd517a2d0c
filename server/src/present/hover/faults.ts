import { mutantOf } from '../../analysis/trials/placed-faults';
import { codeBlock, plainMarkdown } from '../../base/markdown';
import { age, excerpt } from '../../base/words';
import type { PlacedFault } from '../../model/trial';
import { mutantDiff } from '../mutant-diff';
import type { HoverParts } from './parts';

const mostFaults = 3;

/** The saved faults on a line. An unnoticed one gets no diff here, since its survivor's section has it. */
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
  const by = replay.killer === null ? '' : ` by ${plainMarkdown(excerpt(replay.killer, 80))}`;
  const verdict = replay.noticed
    ? `Noticed ${when}${by}.`
    : `No test noticed it ${when}. Replay it once you have added one.`;
  if (outdated) return `${verdict} Its code has changed since.`;
  return replay.isDue ? `${verdict} The tests have changed since.` : verdict;
}
