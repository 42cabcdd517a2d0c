import { argumentTakers, latestMutantSet, mutationToolIds } from '../model/run';

export const configFile = 'unproven.toml';

export interface KeyHelp {
  /** Markdown. */
  readonly help: string;
  /** The TOML value that completion and quick fixes insert. */
  readonly blank: string;
}

interface ConfigTable {
  /** Markdown. */
  readonly help: string;
  /** Its fixed keys. There are none where the user chooses the keys: folders, prefixes, languages. */
  readonly keys: Readonly<Record<string, KeyHelp>>;
  /** The keys of a value that is written as an inline table. */
  readonly valueKeys?: Readonly<Record<string, KeyHelp>>;
}

const floorKeys = {
  percent: { help: 'The lowest figure that passes, from 0 to 100. It is compared unrounded.', blank: '80' },
  advisory: { help: 'When `true`, a breach is reported but does not fail the gate.', blank: 'true' },
};

/** Every name in `unproven.toml`, with its help. */
export const configKeys = {
  keys: {
    artifacts: { help: 'Globs of reports to read besides those in the conventional places.', blank: '[]' },
    ignore: {
      help: 'Globs of reports, or folders of them, that are never read. An `unproven.toml` in such a folder does not apply.',
      blank: '[]',
    },
    exclude: { help: 'Globs of source files that are not scored and not marked as uncovered.', blank: '[]' },
    exclude_tests: {
      help: 'When `true`, test code, inline test modules included, is neither scored nor marked as uncovered.',
      blank: 'true',
    },
    run_window_minutes: {
      help: 'Reports written this close together are one run and merge. A newer run supersedes them. Default: 60.',
      blank: '60',
    },
  },
  tables: {
    paths: {
      help: 'Maps a prefix of the paths in reports to a folder of this project: `"/app" = "services/api"`.',
      keys: {},
    },
    floors: {
      help: 'Coverage floors by folder, or by a glob of folders that are each judged alone: `"crates/*" = 80`. `"."` is the whole project. The most specific key wins.',
      keys: {},
      valueKeys: floorKeys,
    },
    language_floors: {
      help: 'Coverage floors by language: `python = 90`.',
      keys: {},
      valueKeys: floorKeys,
    },
    mutation_floors: {
      help: 'Mutation-score floors, keyed as in `[floors]`. Under one, the score decides the gate instead of each survivor.',
      keys: {},
      valueKeys: floorKeys,
    },
    changed: {
      help: 'Rules for the lines changed since the merge base, used by `--changed` and the changed-lines toggle.',
      keys: {
        floor: { help: 'The coverage that changed lines must reach, from 0 to 100.', blank: '100' },
        weakening: {
          help: 'What a change that makes the gate easier, without giving a reason, does to it: `"fail"`, or `"warn"`, the default. The stricter of the values before and after the change applies.',
          blank: '"fail"',
        },
      },
    },
    run: {
      help: "The project's own commands for `unproven run`, in place of those that it would choose. They start in this file's folder, without a shell.",
      keys: {
        tests: { help: 'The command that writes test results, as a list of words: `["make", "test"]`.', blank: '[]' },
        coverage: { help: 'The command that writes a coverage report, as a list of words.', blank: '[]' },
        mutation: { help: 'The command that writes a mutation report, as a list of words.', blank: '[]' },
        args: {
          help: 'Arguments to add wherever a toolchain is started, by its name: `cargo`, `go`, `pytest`, `maven` or `gradle`.',
          blank: '{ cargo = [] }',
        },
      },
      valueKeys: Object.fromEntries(
        argumentTakers.map((name) => [name, { help: `Arguments for ${name}, as a list of words.`, blank: '[]' }]),
      ),
    },
    mutation: {
      help: 'Where mutants come from. Without it, a package uses the tool that it configures, else one that is installed, else our own mutants.',
      keys: {
        tool: {
          help: `One of ${mutationToolIds.map((id) => `\`"${id}"\``).join(', ')}, or a list of them. A package takes the first that can mutate it.`,
          blank: '"unproven"',
        },
        set: {
          help: "The release of Unproven's own kinds of mutant. A later set has more kinds, whose survivors a baseline lacks.",
          blank: String(latestMutantSet),
        },
      },
    },
    jobs: {
      help: 'The CI jobs whose reports are judged together.',
      keys: {
        required: {
          help: 'Jobs that must each have sent a report, or `unproven check` cannot judge. The editor, and a job that checks its own reports with `--job`, leave this out.',
          blank: '[]',
        },
      },
    },
    skips: {
      help: 'Rules for skipped tests, and for the constructs that can skip one.',
      keys: {
        helpers: {
          help: 'Globs of helper files that skip on behalf of tests. Their constructs are not findings of their own.',
          blank: '[]',
        },
        ran_elsewhere: {
          help: 'When `true`, a conditional skip needs no review if its test passed in another job of the run. This never applies to a skip marker.',
          blank: 'true',
        },
      },
    },
  },
} as const satisfies { keys: Record<string, KeyHelp>; tables: Record<string, ConfigTable> };
