import { remembered } from '../base/collections';
import type { Language, TestMatch } from '../languages/language';
import { languageOf } from '../languages/registry';
import { captures, lazyIndex } from '../languages/titles';
import { type Cause, constructsOn, type TestContext, type TestInFile } from './skip-causes';

type Index = ReturnType<typeof lazyIndex>;

/** Finds the constructs on a test that a class inherits, where the runner names only the class that ran it. */
export class InheritedSkips {
  private readonly indexes = new Map<Language, Index>();

  constructor(private readonly context: Required<TestContext>) {}

  async of(placed: TestInFile & TestMatch): Promise<Cause[]> {
    const language = languageOf(placed.file);
    if (language === null || !placed.site.isSuite || placed.certain) return [];
    const method = placed.titles.at(-1)?.replace(/ ?[([<].*/s, '');
    const bases = new Set(basesOf(placed));
    // A set's loop also visits what is added meanwhile, so the nearest base class that declares the test decides.
    for (const name of bases) {
      const [file, namesake] = this.indexOf(language)().get(name) ?? [];
      const text = file === undefined || namesake !== undefined ? null : this.context.files.text(file);
      if (file === undefined || text === null) continue;
      const outline = await this.context.syntax.outline(file, text);
      const site = outline.tests.find(({ titles }) => titles.at(-1) === method && titles.at(-2) === name);
      if (site !== undefined)
        return constructsOn({ file, text, outline, site }).map((construct) => ({ file, construct }));
      const base = outline.tests.find(({ isSuite, titles }) => isSuite && titles.at(-1) === name);
      for (const next of base === undefined ? [] : basesOf({ text, site: base })) bases.add(next);
    }
    return [];
  }

  private indexOf(language: Language): Index {
    const classesIn = (file: string): string[] =>
      captures(this.context.files.text(file)?.text, /\b(?:class|interface)\s+([\p{L}\p{N}_]+)/gu);
    return remembered(this.indexes, language, () => lazyIndex(() => this.context.sources(language), classesIn));
  }
}

/** The words between a class's name and its body. */
function basesOf({ text, site }: Pick<TestInFile, 'text' | 'site'>): string[] {
  const [head = ''] = text.text.slice(site.nameRange.end, site.range.end).split('{', 1);
  return head.match(/[\p{L}\p{N}_]+/gu) ?? [];
}
