import { isWithin, joinPath, relativeTo } from '../../base/paths';
import { familyOf } from '../../languages/code';
import type { Step } from '../../model/run';
import { ownTool } from '../../model/trial';
import { belongsToTests } from '../../results/test-files';
import { exampleFolder, isProduct } from '../../toolchains/layout';
import type { Package } from '../../toolchains/package';

import { toolchains } from '../../toolchains/registry';
import { mutationKinds, type Narrowing, narrowRun, type StepPlace } from '../run';
import type { MutationTool } from '../tool';
import { compilableCode, ownMutants } from './mutants';
import { spellings } from './spellings';

const mutates = /\.(?:[cm]?[jt]sx?|py|go|rs|java)$/;

/** Our own mutants have no suppression comment, so only the ledger can excuse them. */
export const own: MutationTool = {
  id: ownTool,
  name: 'Unproven',
  timeoutSetting: 'a quieter machine',
  mechanism: null,
  runner: {
    toolchains: toolchains.flatMap(({ name, family = '' }) => (spellings[family] ? name : [])),
    mutates,
    steps,
    standingIn: () => 'installed',
  },
  list: ownMutants,
  codeOf: compilableCode,
  causes: [],
};

function steps(home: Package, narrowing: Narrowing | null, place: StepPlace): Step[] {
  const step = { tool: own.name, folder: home.folder, kinds: mutationKinds, commands: [], listsOnly: true } as const;
  const holderOf = (file: string): Package => home.members.findLast(({ folder }) => isWithin(folder, file)) ?? home;
  const isWanted = (file: string): boolean => {
    const [path, holder] = [joinPath(home.folder, file), holderOf(joinPath(home.folder, file))];
    const name = relativeTo(holder.folder, path);
    const module = name.replace(/\.\w+$/, '');
    const spelt = [module, module.replaceAll('/', '.'), module.replace(/\/(?=[^/]*$)/, ' import ')];
    const isImported = (): boolean =>
      holder.files.some((one) => belongsToTests(one) && spelt.some((words) => holder.read(one).includes(words)));
    return !belongsToTests(name) && !exampleFolder.test(file) && isProduct(name, holder.read(name), isImported);
  };
  if (narrowing === null) {
    const { family } = toolchains.find(({ name }) => name === place.toolchain) ?? {};
    const files = home.files.filter((file) => mutates.test(file) && familyOf(file) === family && isWanted(file));
    return [{ ...step, into: place.nextFolder(), sources: files.map((file) => joinPath(home.folder, file)) }];
  }
  const targets = narrowing.targets.filter(({ file, isNamed }) => isNamed === true || isWanted(file));
  return targets.length === 0
    ? []
    : [{ ...step, into: place.nextFolder(), narrow: narrowRun(home, { ...narrowing, targets }) }];
}
