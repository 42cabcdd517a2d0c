export function grade(a: number, lo: number, hi: number) {
  if (a >= lo && a <= hi) {
    return 'in';
  } else if (a < lo) {
    return 'low';
  } else {
    try {
      return a + lo - hi > 0 ? 'far' : 'near';
    } catch {
      throw new Error('odd');
    } finally {
      a++;
    }
  }
}

export function* walk(
  items: number[],
  step = 1,
) {
  for (;;) {
    do step--; while (step > 3 || !items);
    switch (step % 2) {
      case 0: yield -step; break;
      default: yield (step + 1) * 2 - step/-step;
    }
    if (items.length<-step) return !step;
  }
}
