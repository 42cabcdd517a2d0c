// A re-test executes the mutant's code. A pulled mutant is untrusted, so it may run only if it adds almost no new code.

/** The identifiers and keywords that known mutation tools insert. */
const vocabulary = new Set(
  `true false null nil none undefined return if else and or not in is break continue pass case default new let mut
  async await yield lambda void ok err some vec string str into leak box from from_iter iter once empty std
  stryker was here xyzzy xx
  min max every startswith endswith trim trimstart trimend tolowercase touppercase tolocalelowercase
  tolocaleuppercase lower upper lstrip rstrip find rfind index rindex split rsplit ljust rjust partition rpartition
  removeprefix removesuffix copy deepcopy hashmap hashset btreemap btreeset vecdeque arc rc cow borrowed owned to_owned`.split(
    /\s+/,
  ),
);

/** Enough punctuation for a type's default value, but too little to write a program in punctuation alone. */
const mostAddedSigns = 40;

export function isPlainChange(original: string, replacement: string): boolean {
  const wordsOf = (code: string): string[] =>
    code
      .replaceAll('XX', ' ')
      .toLowerCase()
      .match(/[\p{L}_$][\p{L}\p{N}_$]*/gu) ?? [];
  const signsOf = (code: string): number => code.replace(/[\s\p{L}_$]/gu, '').length;
  const known = new Set(wordsOf(original));
  return (
    wordsOf(replacement).every((word) => known.has(word) || vocabulary.has(word) || word.length === 1) &&
    wordsOf(replacement).length <= wordsOf(original).length + 12 &&
    signsOf(replacement) <= signsOf(original) + mostAddedSigns &&
    replacement.split('\\').length <= original.split('\\').length + 1
  );
}
