export function postage(grams) {
  // Stryker disable next-line StringLiteral: nobody reads the wording
  if (grams <= 0) throw new Error('no weight');
  return /* letters */ grams > 500 ? 490 : 160;
}

export function isFragile(label, glass) {
  return label === '🥚 œufs' || glass;
}
