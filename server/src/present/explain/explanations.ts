/** Two sentences of plain text. */
export interface Explanation {
  readonly missed: string;
  readonly hint: string;
}

function family(change: string, hint: string): Explanation {
  return { missed: `No test noticed that ${change}.`, hint };
}

/** The kinds of change that mutation tools make. */
export const families = {
  boundary: family('the boundary moved', 'Test the case where both sides are equal.'),
  negation: family(
    'the condition was reversed',
    'Test one case where it holds and one where it does not, and assert on what differs.',
  ),
  comparison: family('the comparison changed', 'Test values below, at and above the one that it compares with.'),
  alwaysTrue: family('the condition was always true', 'Test a case where it is false, and assert on what differs.'),
  alwaysFalse: family('the condition was always false', 'Test a case where it is true, and assert on what differs.'),
  condition: family(
    'the condition no longer decided anything',
    'Test both of its outcomes, and assert on what differs.',
  ),
  logic: family('"and" and "or" were swapped', 'Test a case where exactly one side is true.'),
  fallback: family(
    'the fallback applied in the wrong cases',
    'Test once with the value present and once with it missing.',
  ),
  optional: family('the guard against a missing value was gone', 'Test a case where that value is missing.'),
  arithmetic: family('the arithmetic changed', 'Assert on the exact result, with operands other than 0, 1 and 2.'),
  bits: family(
    'the bit operation changed',
    'Assert on the exact result, with operands that share some bits and differ in others.',
  ),
  assignment: family(
    'the variable was updated differently',
    'Update it at least twice, by more than 1, and assert on the exact total.',
  ),
  step: family('the counter stepped differently', 'Assert on the exact count after at least one step.'),
  sign: family('the sign changed', 'Test with a value other than 0, and assert on the exact result.'),
  number: family(
    'the number changed',
    'Assert on a result that depends on this exact number, or test a value right at it.',
  ),
  flag: family('true and false were swapped', 'Assert on this value, or on something that it decides.'),
  string: family('the text changed', 'Assert on the exact text, or on what it selects.'),
  regex: family('the pattern changed', 'Test a text that only one of the two patterns matches, such as a near miss.'),
  array: family('the list held other items', 'Assert on the exact items of the list, or on its length.'),
  object: family('the object was empty', 'Assert on the properties of this object, or on what they decide.'),
  field: family('the field was not set', 'Give it a value other than its default, and assert on that field.'),
  value: family('the value was replaced', 'Assert on this value, or on a result that depends on it.'),
  argument: family('an argument was lost', 'Test a case where that argument changes the result, and assert on it.'),
  copy: family(
    'the copy was shallow',
    'Change something nested in the copy, and assert that the original is as it was.',
  ),
  block: family('the block did nothing', 'Assert on what this block returns, throws or changes.'),
  emptyFunction: family('the function did nothing', 'Assert on what it changes, or test a case where it must fail.'),
  callback: family('the function returned nothing', 'Assert on a result that depends on what this function returns.'),
  result: family('the returned value was replaced', 'Assert on the exact value that it returns.'),
  call: family('the statement was left out', 'Assert on what this statement changes, calls or throws.'),
  arm: family(
    'this case was not handled',
    'Test an input that takes this case, and assert on what only this case does.',
  ),
  loop: family(
    'the loop stopped or went on at the wrong point',
    'Test with more items after the one that gets here, and assert on what becomes of them.',
  ),
} as const;
