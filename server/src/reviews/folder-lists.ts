import { Memo } from '../base/memo';
import { isWithin, joinPath, relativeTo } from '../base/paths';
import type { Syntax } from '../languages/syntax';
import type { Skip } from '../model/finding';
import { AllowList, type AllowPolicy } from './allow-list';
import { SavedFaults } from './faults/saved-faults';
import { allowListFormat, ledgerFormat, type ListFormat } from './keys';
import { Ledger } from './ledger';
import { type ListSource, placesOf } from './list-file';

/** A skip whose test has no known file belongs to the folder of the report that names it. */
export type HeldSkip = Skip & { readonly report?: string };

/** The reviewed lists of the root, or of a folder with its own `unproven.toml`. Their paths are relative to it. */
export class FolderLists {
  /** The project as it is seen from the folder. */
  readonly files: ListSource;
  readonly allowList: AllowList;
  readonly ledger: Ledger;
  readonly saved: SavedFaults;
  private readonly kept: { readonly allowList: Memo<AllowList>; readonly ledger: Memo<Ledger> };

  /** `previous` was made for the same files. A list that has not changed since is taken from it. */
  constructor(
    readonly folder: string,
    files: ListSource,
    syntax: Syntax,
    policy: AllowPolicy,
    previous?: FolderLists,
  ) {
    this.files = folder === '' ? files : filesIn(folder, files);
    const own = this.files;
    const stateOf = (format: ListFormat): unknown[] =>
      placesOf(format).map((place) => own.text(place) ?? own.whyUnreadable?.(place) ?? own.has(place));
    this.kept = { allowList: new Memo(previous?.kept.allowList), ledger: new Memo(previous?.kept.ledger) };
    const allowState = [...stateOf(allowListFormat), policy.job, policy.today, ...policy.required];
    this.allowList = this.kept.allowList.get('', allowState, () => new AllowList(own, policy));
    this.ledger = this.kept.ledger.get('', stateOf(ledgerFormat), () => new Ledger(own, syntax));
    for (const memo of Object.values(this.kept)) memo.forgetInherited();
    this.saved = new SavedFaults(this.files);
  }

  get hasAllowList(): boolean {
    const { lists, problems } = this.allowList.files;
    return lists.length + problems.length > 0;
  }

  holdsSkip({ test, report }: HeldSkip): boolean {
    return isWithin(this.folder, test) || (report !== undefined && isWithin(this.folder, report));
  }

  /** A file of the folder, as the lists name it. */
  nameOf(file: string): string {
    return relativeTo(this.folder, file);
  }

  /** A skip as a check of the folder alone would find it. */
  ownSkip(skip: Skip): Skip {
    if (this.folder === '') return skip;
    return {
      ...skip,
      test: isWithin(this.folder, skip.test) ? this.nameOf(skip.test) : skip.test,
      constructs: skip.constructs
        .filter(({ file }) => isWithin(this.folder, file))
        .map(({ file, construct }) => ({ file: this.nameOf(file), construct })),
    };
  }

  ownSkips(skips: readonly HeldSkip[]): Skip[] {
    return skips.filter((skip) => this.holdsSkip(skip)).map((skip) => this.ownSkip(skip));
  }
}

function filesIn(folder: string, files: ListSource): ListSource {
  const own = (all: readonly string[]): string[] =>
    all.filter((file) => isWithin(folder, file)).map((file) => relativeTo(folder, file));
  return {
    folder,
    has: (file) => files.has(joinPath(folder, file)),
    text: (file) => files.text(joinPath(folder, file)),
    whyUnreadable: (file) => files.whyUnreadable?.(joinPath(folder, file)) ?? null,
    named: (name) => own(files.named(name)),
    all: () => own(files.all()),
  };
}
