import { findingKinds } from '../../model/kinds';
import { plainLines } from '../../present/outputs/plain-text';
import { explain as explainGaps, explainFormats } from '../../service/explain';
import { artifactFlag, changedFlag, jobFlag, openFolder, tell } from '../open';
import { type Command, UsageError } from '../usage';

export const explain: Command = {
  name: 'explain',
  summary: 'Print the gaps most worth closing, or those of the ids and paths given, with what is needed to close them.',
  operand: '[ID|PATH]...',
  flags: {
    kind: { value: 'KIND', repeats: true, help: `Keep only findings of this kind: ${findingKinds.join(', ')}.` },
    changed: changedFlag('findings'),
    limit: { value: 'N', help: 'Print N gaps, each whole. The default is as many as fit in 8,000 characters.' },
    format: { value: Object.keys(explainFormats), help: 'The output. The default is text.' },
    artifact: artifactFlag,
    job: jobFlag,
  },
  async run(input, terminal) {
    const limit = input.text('limit');
    if (limit !== undefined && !/^\d+$/.test(limit)) throw new UsageError('--limit needs a whole number, such as 10.');
    const kinds = input.list('kind').map((given) => {
      const kind = findingKinds.find((known) => known === given);
      if (kind === undefined) throw new UsageError(`--kind must be one of ${findingKinds.join(', ')}.`);
      return kind;
    });
    const format = (input.text('format') ?? 'text') as keyof typeof explainFormats;
    const judged = await openFolder(input, terminal).judge();
    const briefs = await explainGaps(judged, {
      targets: input.operands,
      from: terminal.folder,
      kinds,
      limit: limit === undefined ? undefined : Number(limit),
      format,
    });
    if ('refused' in briefs) return tell(briefs, terminal);
    const { blockers } = judged.verdict;
    // With unreadable reports, an empty list must not be printed as "There is no gap".
    if (format === 'json' || blockers.length === 0 || briefs.briefs.length > 0)
      terminal.write(explainFormats[format](briefs));
    terminal.writeError(plainLines(blockers.map((blocker) => `unproven: ${blocker}`)));
    return blockers.length > 0 ? 2 : 0;
  },
};
