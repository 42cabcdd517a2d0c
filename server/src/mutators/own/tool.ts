import { isWithin, joinPath } from '../../base/paths';
import { familyOf, isMeasurable } from '../../languages/code';
import type { Step } from '../../model/run';
import { ownTool } from '../../model/trial';
import { belongsToTests } from '../../results/test-files';
import { looksGenerated } from '../../toolchains/layout';
import type { Package } from '../../toolchains/package';
import { exampleFolder } from '../../toolchains/packages';
import { toolchains } from '../../toolchains/registry';
import { mutationKinds, type Narrowing, narrowRun, type StepPlace } from '../run';
import type { MutationTool } from '../tool';
import { compilableCode, ownMutants } from './mutants';
import { spellings } from './spellings';

const mutates = /\.(?:[cm]?[jt]sx?|py|go|rs|java)$/;

/** Its mutants are excused in the ledger alone. */
export const own: MutationTool = {
  id: ownTool,
  name: 'Unproven',
  timeoutSetting: 'a quieter machine',
  mechanism: null,
  runner: {
    toolchains: toolchains.flatMap(({ name, family = '' }) => (spellings[family] ? name : [])),
    mutates,
    steps,
    standingIn: () => null,
  },
  list: ownMutants,
  codeOf: compilableCode,
  causes: [],
};

const notProduct = /^(?:docs?|scripts?|tools|bench(?:es)?|build|\.[^/]+)\/|^(?:noxfile|manage|runtests)\.py$/;

/** `file` is named from its package. Nobody is expected to test what only helps to make the product. */
function isProduct(home: Package, file: string): boolean {
  const isGenerated =
    looksGenerated(file) || /DO NOT EDIT|@generated|\bauto-?generated\b/i.test(home.read(file).slice(0, 1000));
  return (
    isMeasurable(file) && !belongsToTests(file) && !exampleFolder.test(file) && !notProduct.test(file) && !isGenerated
  );
}

function steps(home: Package, narrowing: Narrowing | null, place: StepPlace): Step[] {
  const step = { tool: own.name, folder: home.folder, kinds: mutationKinds, commands: [], listsOnly: true } as const;
  const holderOf = (file: string): Package => home.members.findLast(({ folder }) => isWithin(folder, file)) ?? home;
  const isWanted = (file: string): boolean => {
    const [path, holder] = [joinPath(home.folder, file), holderOf(joinPath(home.folder, file))];
    return isProduct(holder, holder.folder === '' ? path : path.slice(holder.folder.length + 1));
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
