import { count, excerpt } from '../../base/words';
import type { ReportedTest } from '../../model/facts';
import { plainOutput } from '../input/terminal';
import { detached } from '../input/utf8';
import { reportedTest } from './test-facts';

interface DotnetTest {
  readonly outcome: ReportedTest['outcome'];
  /** As the runner shows it: with or without its class, with arguments, or any text that the test chose. */
  readonly shown: string;
  readonly className: string;
  readonly method: string;
  readonly reason: string;
}

/** Names a test the same way whichever of .NET's formats reported it: by its class, and its method with any arguments. */
export function dotnetTest({ outcome, shown, className, method, reason }: DotnetTest): ReportedTest {
  // Older runners add the assembly, as in `Shop.TillTests, Shop, Version=1.0`.
  const group = className.replace(/^([^(<[,]*),.*/s, '$1');
  const name = detached(withoutClass(shown, group));
  const own = withoutClass(method, group).replace(/[(<].*/s, '');
  const startsWithMethod = name.startsWith(own) && /^(?:$| ?[(<])/.test(name.slice(own.length));
  return reportedTest({
    outcome,
    name,
    titles: own === '' || startsWithMethod ? null : [detached(own), name],
    group: detached(group) || null,
    reason: (outcome === 'skipped' && detached(plainOutput(reason).trim())) || null,
    language: 'csharp',
  });
}

function withoutClass(name: string, className: string): string {
  return className !== '' && name.startsWith(`${className}.`) ? name.slice(className.length + 1) : name;
}

/** A message if a report's total counts tests that it does not list, since their failures would go unseen. */
export function lostTests(subject: string, stated: string | undefined, listed: number): string | null {
  return Number(stated) > listed ? `${subject} counts ${count(Number(stated), 'test')} but lists ${listed}` : null;
}

export function failedOutsideTests(subject: string, message: string): string {
  const cause = excerpt(plainOutput(message), 160);
  return `${subject} failed outside its tests${cause === '' ? '.' : `: ${cause}`}`;
}
