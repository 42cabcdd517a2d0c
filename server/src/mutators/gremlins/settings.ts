import type { SourceText } from '../../base/source-text';

const usual = 'arithmetic-base conditionals-boundary conditionals-negation increment-decrement invert-negatives';
const optional =
  'invert-assignments invert-bitwise invert-bwassign invert-logical invert-loopctrl remove-self-assignments';

/** The mutators that are off under these settings, each with the line that says so. Null stands for no settings. */
export function disabledMutators(file: string, settings: SourceText | null): { name: string; line: number }[] {
  if (!/\.gremlins\.ya?ml$/.test(file)) return [];
  return `${usual} ${optional}`.split(' ').flatMap((name) => {
    const stated = new RegExp(String.raw`^[^#\n]*\b${name}:[\s{]*enabled:\s*(\w+)`, 'm').exec(settings?.text ?? '');
    if (settings === null || stated === null) return optional.includes(name) ? { name, line: 1 } : [];
    return stated[1] === 'true' ? [] : { name, line: settings.lineAt(stated.index + stated[0].length) };
  });
}
