import type { Range } from '../../base/source-text';
import { readComments } from '../comments';
import type { Lexicon } from '../lexer';
import { attributesMatching } from './attributes';

/** Attributes of code that is compiled only for tests. `cfg(any(test, …))` is not one, since that code may ship. */
const onlyForTests =
  /^cfg\((?:test,?|all\((?:(?:[^()]|\([^()]*\))*,)?test(?:,.*)?\))\)$|^(?:\w+::)*(?:test|rstest|bench)(?:\(|$)/;

export function inlineTests(lexicon: Lexicon, text: string): Range[] {
  if (!/test\s*[\](),]|bench\]/.test(text)) return [];
  return attributesMatching(onlyForTests, readComments(lexicon, text).tokens).map(({ item }) => item);
}
