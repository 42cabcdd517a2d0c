import { type Explanation, families } from './explanations';

/** The first match wins. Mutation tools use similar names for the same kinds of change. */
const byName: readonly (readonly [RegExp, Explanation])[] = [
  [/boundary/, families.boundary],
  [/negat(?:e|ed|ion)|logicalnot/, families.negation],
  [/removecondition|removedcondition|conditional|guard/, families.condition],
  [/equality|comparison|relational/, families.comparison],
  [/logical/, families.logic],
  [/increment|update/, families.step],
  [/invertneg|unary/, families.sign],
  [/assign/, families.assignment],
  [/bitwise/, families.bits],
  [/arithmetic|math/, families.arithmetic],
  [/loop/, families.loop],
  [/return/, families.result],
  [/matcharm|switch/, families.arm],
  [/field|membervariable/, families.field],
  [/optional|nullcoalesc/, families.optional],
  [/argument|^removal$/, families.argument],
  [/call|statement/, families.call],
  [/block/, families.block],
  [/array|collection/, families.array],
  [/object|initializer/, families.object],
  [/regex/, families.regex],
  [/string/, families.string],
  [/boolean/, families.flag],
  [/constant|number/, families.number],
];

/** The fallback when a mutant's code is missing or not recognised: matches the mutator's name, then its description. */
export function explainByName(mutator: string, description: string | null): Explanation | null {
  for (const words of [mutator.slice(mutator.lastIndexOf('.') + 1), description ?? '']) {
    const letters = words.toLowerCase().replace(/[^a-z]/g, '');
    const found = byName.find(([pattern]) => pattern.test(letters));
    if (found !== undefined) return found[1];
  }
  return null;
}
