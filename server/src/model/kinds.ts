export type Severity = 'error' | 'warning' | 'information' | 'hint' | 'off';

interface KindTraits {
  /** What one is called, and what the view's filter calls them all. */
  readonly title: string;
  readonly plural: string;
  /** One sentence each, for a reader who has never met the kind. */
  readonly meaning: string;
  readonly remedy: string;
  /** `project` findings are about no code in particular, so they get no mark and `--changed` never hides them. */
  readonly about: 'coverage' | 'mutant' | 'test' | 'ignore' | 'project';
  /** Its rank, the worst being the heaviest. A file weighs as much as its findings. */
  readonly weight: number;
  /** In Problems, unless a setting says otherwise. */
  readonly severity: Severity;
  /** The words for one and for many that fail the gate. Null for a kind that fails it only through a floor. */
  readonly failure: readonly [one: string, many: string] | null;
}

/** Every kind of finding. SARIF numbers its rules in this order, so a new kind goes last. */
export const kinds = {
  survivor: {
    title: 'Surviving mutant',
    plural: 'Survivors',
    meaning: 'The tests ran a wrong version of this code, and passed.',
    remedy: 'Add a test that tells the two apart, or record with `unproven mark` that none can.',
    about: 'mutant',
    weight: 1000,
    severity: 'warning',
    failure: ['surviving mutant', 'surviving mutants'],
  },
  'uncovered-mutant': {
    title: 'Mutant that no test reaches',
    plural: 'Unreached mutants',
    meaning: 'No test ran a wrong version of this code.',
    remedy: 'Add a test that reaches the code and checks its result.',
    about: 'mutant',
    weight: 100,
    severity: 'information',
    failure: ['mutant that no test reaches', 'mutants that no test reaches'],
  },
  uncovered: {
    title: 'Lines that no test ran',
    plural: 'Uncovered lines',
    meaning: 'No test ran these lines.',
    remedy: 'Add a test that reaches them, or delete them.',
    about: 'coverage',
    weight: 1,
    severity: 'information',
    failure: null,
  },
  'partial-branch': {
    title: 'Branch that no test took',
    plural: 'Partial branches',
    meaning: 'The line ran, but one of its branches never did.',
    remedy: 'Add a test that takes the other branch.',
    about: 'coverage',
    weight: 0.5,
    severity: 'off',
    failure: null,
  },
  skip: {
    title: 'Skipped test',
    plural: 'Skips',
    meaning: 'A test did not run, or the source can keep it from running.',
    remedy: 'Make it run, or record why with `unproven allow`.',
    about: 'test',
    weight: 1001,
    severity: 'warning',
    failure: ['unreviewed skip', 'unreviewed skips'],
  },
  floor: {
    title: 'Floor breached',
    plural: 'Floors',
    meaning: 'Coverage or a mutation score is under its floor.',
    remedy: 'Add tests; `unproven explain` says which matter most.',
    about: 'project',
    weight: 1e8,
    severity: 'error',
    failure: ['floor breached', 'floors breached'],
  },
  run: {
    title: 'Bad test run',
    plural: 'Failed runs',
    meaning: 'A test or the build failed, or no test ran.',
    remedy: 'Repair that, and run the tests again.',
    about: 'project',
    weight: 1e9,
    severity: 'off',
    failure: ['bad run', 'bad runs'],
  },
  review: {
    title: 'Faulty review',
    plural: 'Faulty reviews',
    meaning: 'An entry or a suppression is invalid, expired, lapsed, disproved or dead.',
    remedy: 'Correct or remove it; `unproven check --fix` makes the plain repairs.',
    about: 'project',
    weight: 2000,
    severity: 'warning',
    failure: ['faulty review', 'faulty reviews'],
  },
  ignored: {
    title: 'Code hidden from coverage',
    plural: 'Coverage-ignore comments',
    meaning: 'A comment hides this code from coverage.',
    remedy: 'Test the code, or say in the comment why it cannot be.',
    about: 'ignore',
    weight: 0.25,
    severity: 'off',
    failure: null,
  },
  weakening: {
    title: 'Change that weakens the gate',
    plural: 'Weakenings',
    meaning: 'This change makes the gate easier to pass.',
    remedy: 'Undo it, or give the reason in a comment at that place.',
    about: 'project',
    weight: 1500,
    severity: 'error',
    failure: ['weakening', 'weakenings'],
  },
  'idle-test': {
    title: 'Test that proves nothing',
    plural: 'Idle tests',
    meaning: 'This test runs, but wrong code would pass it too.',
    remedy: 'Assert what the code returns or does. If the point is that nothing throws, say so in the name.',
    about: 'test',
    weight: 2,
    severity: 'hint',
    failure: null,
  },
} as const satisfies Record<string, KindTraits>;

export type FindingKind = keyof typeof kinds;
export const findingKinds = Object.keys(kinds) as FindingKind[];

/** The kinds that lie on code. The editor marks them, and each has its own settings. */
export type CodeKind = {
  [Kind in FindingKind]: (typeof kinds)[Kind]['about'] extends 'project' ? never : Kind;
}[FindingKind];

export function isCodeKind(kind: FindingKind): kind is CodeKind {
  return kinds[kind].about !== 'project';
}

/** The kinds that outweigh any number of the others, the heaviest first. They lead wherever the verdict is summed up. */
export const urgentKinds = findingKinds
  .filter((kind) => kinds[kind].weight >= kinds.floor.weight)
  .sort((a, b) => kinds[b].weight - kinds[a].weight);
