import { manifestFile, readCoverageManifest, readManifest, readWitnesses } from '../analysis/gate/manifest';
import type { ProjectFiles } from '../model/project-files';

/** A shields.io endpoint document. */
export interface Badge {
  readonly schemaVersion: 1;
  readonly label: string;
  readonly message: string;
  readonly color: string;
}

/** A badge for each committed figure, by file name. There is no combined score, which would mislead. */
export function badgesOf(files: ProjectFiles, scope: string): Map<string, Badge> {
  const manifest = readManifest(files, scope);
  const coverage = manifest?.coverage ?? readCoverageManifest(files, scope);
  const witnesses = readWitnesses(files, scope);
  if (coverage === null)
    throw new Error(`There is no ${manifestFile} to make badges from. Write it with \`unproven manifest\`.`);
  const badges = new Map<string, Badge>();
  const add = (name: string, label: string, message: string, color: string): void => {
    badges.set(`${name.replace(/[^\w+-]/g, '_')}.json`, { schemaVersion: 1, label, message, color });
  };
  const addCount = (name: string, { passed, total }: { passed: number; total: number }): void =>
    add(name, name, `${passed}/${total} passed`, passed === 0 ? 'red' : passed === total ? 'brightgreen' : 'yellow');
  for (const [language, percent] of Object.entries(coverage))
    add(`coverage-${language}`, `${language} coverage`, percentText(percent), colorOf(percent));
  if (manifest?.mutation) {
    const { score, reviewed } = manifest.mutation;
    const note = reviewed > 0 ? `, ${reviewed} reviewed` : '';
    add('mutation', 'mutation score', percentText(score) + note, colorOf(score));
  }
  if (manifest?.tests) addCount('tests', manifest.tests);
  if (witnesses !== null) addCount('witnesses', witnesses);
  const skips = manifest?.unreviewedSkips;
  if (skips !== undefined) add('skips', 'unreviewed skips', String(skips), skips === 0 ? 'brightgreen' : 'red');
  return badges;
}

/** To one decimal, but never up to 100%. */
function percentText(percent: number): string {
  return `${percent < 100 ? Math.min(Math.round(percent * 10) / 10, 99.9) : 100}%`;
}

function colorOf(percent: number): string {
  return (
    ['red', 'orange', 'yellow', 'green', 'brightgreen'][[60, 70, 80, 90].filter((step) => percent >= step).length] ??
    'red'
  );
}
