// The one way to test a mutant whose text is known.
import { groupBy } from '../../base/collections';
import { count } from '../../base/words';
import { unitAround } from '../../results/moved-code';
import { Crew } from './crew';
import { asNoVerdict, NoVerdict } from './no-verdict';
import { unbuiltAmong, unreachedAmong, useOf } from './probing';
import { QuickRound } from './quick-round';
import type { Outcome, Subject } from './subject';
import { commandsFor, type TestCommand } from './test-commands';
import type { Trial } from './trial';
import { sharedPasses, WholeRound } from './whole-round';
import type { Overlay } from '../../workspace/trials/bench';

export interface TestWishes {
  /** Do not confirm with the project's whole command a mutant that survives the tests known to reach it. */
  readonly unconfirmed?: boolean;
  /** The whole command never runs. What only that can decide gets no verdict. */
  readonly onlyQuick?: boolean;
  /** What the copy holds in place of the files on the disk, if not the trial's own. */
  readonly base?: Overlay;
}

/** When several packages' commands give different outcomes, the earliest in this list wins. */
const precedence: readonly Outcome['status'][] = ['unknown', 'survived', 'uncovered', 'unloaded', 'unbuilt'];

/** Each mutant gets one outcome, as soon as that is known. Throws only the signal's reason. */
export async function testMutants<Own extends Subject>(
  trial: Trial,
  subjects: readonly Own[],
  onOutcome: (subject: Own, outcome: Outcome) => void,
  wishes: TestWishes = {},
): Promise<void> {
  const { watcher } = trial;
  const open = new Set<Subject>(subjects);
  let survivors = 0;
  const progress = (): void => {
    const [done, all] = [subjects.length - open.size, count(subjects.length, 'mutant')];
    watcher.onProgress?.(
      done === 0 ? `Testing ${all}` : `${done} of ${all}, ${survivors} ${survivors === 1 ? 'survives' : 'survive'}`,
    );
  };
  const end = (subject: Subject, outcome: Outcome): void => {
    if (!open.delete(subject)) return;
    if (['survived', 'uncovered', 'unloaded'].includes(outcome.status)) survivors++;
    onOutcome(subject as Own, outcome);
    progress();
  };
  const orUnknown = (some: Iterable<Subject>, work: Promise<void>): Promise<void> =>
    work.catch((error: unknown) => {
      watcher.signal.throwIfAborted();
      for (const subject of some) end(subject, { status: 'unknown', why: asNoVerdict(error) });
    });

  const commands = new Map<string, TestCommand[]>();
  for (const [file, own] of groupBy(subjects, ({ version }) => version.file))
    await orUnknown(
      own,
      commandsFor(trial, file).then((found) => void commands.set(file, found)),
    );
  const commandsOf = ({ version }: Subject): TestCommand[] => commands.get(version.file) ?? [];
  const testAll = async (crew: Crew): Promise<void> => {
    progress();
    for (const own of groupBy([...open], (one) =>
      commandsOf(one)
        .map(({ key }) => key)
        .join(),
    ).values()) {
      const missed = new Map<Subject, Outcome>();
      const all = commandsOf(own[0] as Subject);
      for (const [at, command] of all.entries()) {
        const note = (subject: Subject, outcome: Outcome): void => {
          const rank = (one: Outcome | undefined): number => precedence.indexOf(one?.status ?? 'unbuilt');
          const worst = rank(outcome) <= rank(missed.get(subject)) ? outcome : (missed.get(subject) as Outcome);
          // Another package's tests may still notice.
          if (rank(outcome) < 0 || at === all.length - 1) end(subject, worst);
          else missed.set(subject, worst);
        };
        await testUnder(
          crew,
          command,
          own.filter((one) => open.has(one)),
          note,
          wishes,
        );
      }
    }
  };
  if (open.size > 0) await orUnknown(open, Crew.inTurn(trial, testAll, wishes.base));
}

async function testUnder(
  crew: Crew,
  command: TestCommand,
  subjects: readonly Subject[],
  onOutcome: (subject: Subject, outcome: Outcome) => void,
  wishes: TestWishes,
): Promise<void> {
  const open = new Set(subjects);
  const settle = (subject: Subject, outcome: Outcome): void => {
    if (open.delete(subject)) onOutcome(subject, outcome);
  };
  try {
    const quick = new QuickRound(crew, command, subjects, await crew.first.trial.reach(), settle);
    await quick.test(subjects.filter(({ expected }) => expected === undefined));
    for (const subject of wishes.unconfirmed === true ? [...open] : [])
      if (!quick.unsure.has(subject) && (await quick.sees(subject)))
        settle(subject, { status: 'survived', isUnconfirmed: true });
    if (wishes.onlyQuick === true) for (const subject of open) settle(subject, { status: 'unknown' });
    if (open.size > 0) await confirm(crew, command, quick, open, settle);
  } catch (error) {
    crew.first.trial.watcher.signal.throwIfAborted();
    for (const subject of open) settle(subject, { status: 'unknown', why: asNoVerdict(error) });
  }
}

/** Gives each open mutant its outcome under the project's whole command. Throws `NoVerdict`. */
async function confirm(
  crew: Crew,
  command: TestCommand,
  quick: QuickRound,
  open: ReadonlySet<Subject>,
  settle: (subject: Subject, outcome: Outcome) => void,
): Promise<void> {
  const { first } = crew;
  const { trial } = first;
  // A first build in the copy may take far longer than the tests did in the project.
  if (quick.toJoin < Infinity) first.knownOf(command).milliseconds ||= trial.options.suiteMilliseconds ?? 0;
  // A passing run with a mutant also shows that the tests pass, so a clean run is needed only to learn how long they
  // take.
  if (first.knownOf(command).milliseconds === 0 || command.tested === null) await first.passOnce(command);
  for (const subject of await unbuiltAmong(first, command, [...open])) settle(subject, { status: 'unbuilt' });

  const reach = await trial.reach();
  const settleUnused = (subject: Subject, use: 'unloaded' | 'unbuilt'): void => {
    const { file } = subject.version;
    const ran =
      use === 'unloaded' &&
      (subject.isByHand || subject.expected === 'survived' || reach.reaching(subject.version, undefined).length > 0);
    const why = `The tests cannot be shown to load ${file}: they pass even when it is made unusable. No test reaches it, or they use a built or installed version of it.`;
    settle(subject, { status: use, why: ran ? new NoVerdict(why) : undefined });
  };
  const unproven = new Set<Subject>();
  for (const [version, own] of groupBy([...open], (subject) => subject.version)) {
    if ((command.tested !== null && version.file.endsWith('.rs')) || (await quick.sees(own[0] as Subject))) continue;
    // A file's only mutant will probably be killed, so check that the tests load the file only if it survives.
    const use = own.length === 1 ? null : await useOf(first, command, version);
    if (use === null) unproven.add(own[0] as Subject);
    else if (use !== 'loaded') for (const subject of own) settleUnused(subject, use);
  }

  const seemUnreached = [...open].filter(
    ({ expected, seemsUnreached }) => expected === 'uncovered' || seemsUnreached === true,
  );
  const untouched = [...groupBy([...open], ({ version, edit }) => unitAround(version, edit)).values()]
    .filter(
      (own) =>
        own.length > 2 &&
        own.every(
          (one) => one.seemsUnreached === undefined && !one.expected && !one.isByHand && !quick.hasKillBeside(one),
        ),
    )
    .flat();
  const probed = [...seemUnreached, ...untouched].filter((subject) => !unproven.has(subject));
  for (const subject of await unreachedAmong(first, command, probed)) settle(subject, { status: 'uncovered' });

  const waiting: [Subject, Outcome][] = [];
  const left = new Set(open);
  const round = new WholeRound(
    crew,
    command,
    quick,
    (subject) => open.has(subject) && left.has(subject),
    (subject, outcome) => {
      left.delete(subject);
      const isUnreached = outcome.status === 'survived' && seemUnreached.includes(subject) && !subject.isByHand;
      const own = isUnreached ? { ...outcome, status: 'uncovered' as const } : outcome;
      if (outcome.status === 'survived' && unproven.has(subject)) waiting.push([subject, own]);
      else settle(subject, own);
    },
  );
  const mayShare = (subject: Subject): boolean =>
    trial.options.cold !== true &&
    !quick.unsure.has(subject) &&
    (subject.expected !== undefined || quick.hasTried(subject));
  await round.test([
    ...[...open].filter((one) => !mayShare(one)).map((one) => [one]),
    ...sharedPasses([...open].filter(mayShare)),
  ]);
  for (const [subject, outcome] of waiting) {
    const use = await useOf(first, command, subject.version);
    if (use === 'loaded') settle(subject, outcome);
    else settleUnused(subject, use);
  }
}
