// Assertions that hold whatever the code does. They are found in code whose tokens are joined by single spaces.

/** A name, a member or a literal. A call may give another value each time. */
const operand = String.raw`(?:- )?(?:[\w$]+|"[^"]*"|'[^']*')(?: \. [\w$]+)*`;
const yes = '(?:true|True|1)';
const no = '(?:false|False)';
/** What may follow the operands: a message, and the closing bracket. */
const rest = String.raw`(?: , (?:"[^"]*"|'[^']*'))?(?: ,)? \)`;
const owner = String.raw`(?:[\w$]+ \. )*`;
const equal = '(?:= ?= ?=?|is|> ?=|< ?=)';

const tautology = new RegExp(
  [
    String.raw`\bassert (?:${yes}|not ${no}|(?<a>${operand}) ${equal} \k<a>)(?= ,| [a-zA-Z_]\w*(?<!\b(?:and|or|if|in|is|not))\b| ;|$)`,
    String.raw`\b${owner}(?:assert|ok|assertTrue|True|true)(?: !)? \( (?:t , )?(?:${yes}|(?<b>${operand}) ${equal} \k<b>)${rest}`,
    String.raw`\b${owner}(?:assertFalse|False) \( (?:t , )?${no}${rest}`,
    String.raw`\b${owner}(?:(?:assert|strict|deep|deepStrict)?[eE]quals?|assertIs|assertSame|assert_eq|t \. is)(?: !)? \( (?:t , )?(?<c>${operand}) , \k<c>${rest}`,
    String.raw`\b(?:expect|assertThat) \( (?<d>${operand}) \) \. (?:toBe|toEqual|toStrictEqual|isEqualTo|to \. (?:equal|eql)) \( \k<d> \)`,
    String.raw`\b(?:expect|assertThat) \( ${yes} \) \. (?:toBeTruthy|toBeDefined|isTrue) \( \)`,
    // Without a matcher nothing is checked.
    String.raw`(?<=[;{}] )expect \( [^()]*(?:\([^()]*\)[^()]*)* \)(?: \. to[A-Z]\w*)?(?= [;}])`,
  ].join('|'),
  'g',
);

export function withoutTautologies(code: string): string {
  return code.replace(tautology, ';');
}

const hint =
  /\bassert (?:True|not False|1\b)|\(\s*(?:t, )?(?:true|True|false|False|1)\s*[,)]|(?<![\w.$"'])([\w.$"']{1,60})(?:, | [=<>]==? | is |\)\.[\w.]+\()\1(?![\w.$([])|expect\(.*\)(?:\.to\w+)?;/;

/** A cheap search in source as it is written: false when a line cannot hold one. */
export function mayBeTautology(line: string): boolean {
  return hint.test(line);
}
