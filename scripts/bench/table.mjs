// Takes a row's measurements and prints it.
import { medians } from './processes.mjs';

/** The medians of some measurements. They take turns, so that a busy spell of the machine falls on all alike. */
export async function inTurn(runs, ...measurements) {
  const results = measurements.map(() => []);
  for (let run = 0; run < runs; run++)
    for (const [index, take] of measurements.entries()) results[index].push(await take());
  const [first, second] = results.map(medians);
  if (first.found !== undefined && second?.found !== undefined && first.found !== second.found) {
    throw new Error(`We found ${first.found} records, and the baseline ${second.found}.`);
  }
  return results.map(medians);
}

export const ms = (value) => `${value < 100 ? value.toFixed(1) : Math.round(value)} ms`;
export const mb = (value) => `${Math.round(value)} MB`;
export const times = (ratio) => `${ratio.toFixed(ratio < 3 ? 2 : 1)}×`;
export const row = (work, our, baseline, ratio, goal, met) =>
  console.log(`| ${[work, our, baseline, ratio, goal, met ? 'met' : '**missed**'].join(' | ')} |`);
