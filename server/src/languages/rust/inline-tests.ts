import type { Range } from '../../base/source-text';
import { readComments } from '../comments';
import type { Lexicon } from '../lexer';
import { attributesMatching } from './attributes';

/** Only what no build but that of the tests can hold: code under `cfg(any(test, …))` may ship. */
const onlyForTests =
  /^cfg\((?:test,?|all\((?:(?:[^()]|\([^()]*\))*,)?test(?:,.*)?\))\)$|^(?:\w+::)*(?:test|rstest|bench)(?:\(|$)/;

export function inlineTests(lexicon: Lexicon, text: string): Range[] {
  if (!/test\s*[\](),]|bench\]/.test(text)) return [];
  return attributesMatching(onlyForTests, readComments(lexicon, text).tokens).map(({ item }) => item);
}
