// Hands a command's declaration to commander, which reads the arguments and lays out the help.
import { Command as Parser, CommanderError, Option } from 'commander';
import { type Command, type Flag, Input, UsageError } from './usage';

/** The arguments, or the text of the help when they ask for it. */
export function parse(command: Command, all: readonly string[]): Input | string {
  const { flags, takesCommand } = command;
  const isCodeFlag = (arg = ''): boolean => arg.startsWith('--') && flags[arg.slice(2)]?.isCode === true;
  const end = takesCommand ? all.findIndex((arg, at) => arg === '--' && !isCodeFlag(all[at - 1])) : -1;
  const parser = parserOf(command, all);
  try {
    parser.parse(end < 0 ? all : all.slice(0, end), { from: 'user' });
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    if (error.exitCode === 0) return parser.helpInformation();
    throw new UsageError(error.message.replace(/^error: /, '').replace('\n', ' '));
  }
  if (end >= 0 && !all[end + 1]) throw new UsageError('A command must follow --.');
  const values = parser.options.map(
    (option) => [option.name(), parser.getOptionValue(option.attributeName())] as const,
  );
  return new Input(parser.args, new Map(values), end < 0 ? undefined : all.slice(end + 1));
}

export function usageLine({ name, operand, flags, takesCommand }: Command): string {
  const shown = Object.entries(flags).map(([flagName, { value, required, repeats }]) => {
    const spelled = [`--${flagName}`, ...(value === undefined ? [] : [[value].flat().join('|')])].join(' ');
    return required ? spelled : `[${spelled}]${repeats ? '...' : ''}`;
  });
  return ['unproven', name, operand ?? [], shown, takesCommand ? '[-- COMMAND...]' : []].flat().join(' ');
}

function parserOf({ name, summary, operand, flags, takesCommand }: Command, args: readonly string[]): Parser {
  const silent = (): void => {};
  const parser = new Parser(`unproven ${name}`)
    .description(summary)
    .usage([operand ?? [], '[FLAGS]', takesCommand ? '[-- COMMAND...]' : []].flat().join(' '))
    .helpOption('-h, --help', 'Print this.')
    .configureOutput({ writeOut: silent, writeErr: silent })
    .exitOverride();
  if (operand !== undefined) {
    const bare = operand.replace(/[[\]]/g, '');
    parser.argument(operand.startsWith('[') ? `[${bare}]` : `<${bare}>`);
  }
  for (const [flagName, flag] of Object.entries(flags)) parser.addOption(optionOf(flagName, flag, args));
  return parser;
}

function optionOf(
  name: string,
  { help, value, required = false, repeats, needs, isCode }: Flag,
  args: readonly string[],
): Option {
  if (value === undefined) return new Option(`--${name}`, help);
  if (typeof value !== 'string') return new Option(`--${name} <${name.toUpperCase()}>`, help).choices(value);
  return new Option(`--${name} <${value}>`, help)
    .makeOptionMandatory(required)
    .argParser<string | string[]>((given, earlier) => {
      // Commander takes any next argument for the value, so `--job $UNSET --strict` would lose `--strict`.
      const isFlag = !isCode && given.startsWith('--') && args.includes(given);
      if (isFlag || (needs !== undefined && /^[\s,]*$/.test(given)))
        throw new UsageError(`--${name} needs ${needs ?? 'a value'}.`);
      return repeats ? [earlier ?? [], given].flat() : given;
    });
}
