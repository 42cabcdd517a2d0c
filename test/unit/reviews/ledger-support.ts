import { after, type Files, listsIn, mutantIn, reason, shown } from './project';

export const file = 'src/cart.ts';
export const plan = (files: Files, targets, all = targets, why = reason) =>
  listsIn(files).planLedger(targets, async (name) => all.filter((mutant) => mutant.file === name), why);
export const mark = async (files: Files, targets, all = targets, why = reason) =>
  after(files, await plan(files, targets, all, why));

export async function judge(files: Files, mutants, source = file) {
  const { reviews, problems, exceptions } = await listsIn(files).judgeMutants(source, mutants);
  return {
    excused: mutants.map((mutant) => reviews.has(mutant)),
    reviews: [...reviews.values()],
    problems: shown(files, problems),
    exceptions,
    fixed: () => after(files, problems[0]!.fixes[0]!),
  };
}

export const cart = `class Cart {
  add(n: number) {
    if (n > 0) /* why */ this.items.push(n); // grows
  }
}
`;
export const boundary = (files, rest = {}) => mutantIn(files, file, 'n > 0', 'n >= 0', rest);
/** The cart with its boundary mutant in the ledger, and then with another text. */
export async function markedThen(text = cart, before = cart) {
  const files = { [file]: before };
  return { ...(await mark(files, [boundary(files)])), [file]: text };
}
export const lapsed = (cause) =>
  `This entry has lapsed: ${cause}. Remove it, and review the mutant again if it still survives.`;
