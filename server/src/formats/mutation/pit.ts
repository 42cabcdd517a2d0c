import { remembered } from '../../base/collections';
import { joinPath } from '../../base/paths';
import type { SourceText } from '../../base/source-text';
import type { CoveringTest, MutantSite, MutantStatus, MutationFacts } from '../../model/facts';
import { type Format, ReportError } from '../format';
import { stringOf, wordOf, wrongShape } from '../input/shape';
import { detached } from '../input/utf8';
import { type Attributes, readXml, rootElement, type XmlVisitor } from '../input/xml';
import { checkedLine } from '../limits';
import { filesByLine, type MutantOnLine, mutationFacts, noTests } from './mutation-facts';

/** PIT's `mutations.xml`. PIT mutates bytecode, so it gives a line and a description but no code. */
export const pit: Format<MutationFacts> = {
  id: 'pit',
  kind: 'mutation',
  names: /^mutations\.xml$/,
  recognises: (head) => rootElement(head)?.name === 'mutations',
  async read(source) {
    // The root's `partial` attribute is about which lines were measured for coverage, not about the report.
    const reader = new PitReader();
    const cut = await readXml(source, reader);
    if (cut !== null && reader.mutants.length === 0) throw new ReportError(cut);
    const partial = cut && `${cut}; the run is still going or was interrupted`;
    return mutationFacts({
      tool: 'pit',
      files: filesByLine(reader.mutants, siteOf),
      tests: reader.killers,
      pathStyle: 'package',
      partial,
    });
  },
};

const statuses = new Map<unknown, MutantStatus>([
  ['KILLED', 'killed'],
  ['MEMORY_ERROR', 'killed'],
  ['SURVIVED', 'survived'],
  ['NO_COVERAGE', 'uncovered'],
  ['TIMED_OUT', 'timeout'],
  ['NON_VIABLE', 'invalid'],
  ['RUN_ERROR', 'invalid'],
  ['EQUIVALENT', 'ignored'],
  ['NOT_STARTED', 'pending'],
  ['STARTED', 'pending'],
]);

const fields = new Set([
  'sourceFile',
  'mutatedClass',
  'mutatedMethod',
  'methodDescription',
  'lineNumber',
  'mutator',
  'index',
  'description',
  'killingTest',
]);

class PitReader implements XmlVisitor {
  readonly holdsOutput = true;
  readonly mutants: MutantOnLine[] = [];
  readonly killers: CoveringTest[] = [];
  private readonly killerIndexes = new Map<string, number>();
  private status: MutantStatus = 'pending';
  private values: Record<string, string | undefined> = {};

  open(name: string, attributes: Attributes): boolean {
    if (name === 'mutation') {
      this.status = wordOf(attributes.status, 'the `status` of a mutation', statuses);
      this.values = {};
    }
    return fields.has(name);
  }

  close(name: string, text: string): void {
    if (fields.has(name)) this.values[name] ??= text.trim();
    if (name !== 'mutation') return;
    const { values } = this;
    const required = (field: string): string => stringOf(values[field], `\`${field}\` of a mutation`);
    const lineText = required('lineNumber');
    if (!/^-?\d+$/.test(lineText)) throw wrongShape(lineText, '`lineNumber` of a mutation', 'a whole number');
    const className = required('mutatedClass');
    const mutator = detached(required('mutator').split('.').at(-1) ?? '');
    const method = `${values.mutatedMethod ?? ''}${values.methodDescription ?? ''}`;
    this.mutants.push({
      path: detached(joinPath(...className.split('.').slice(0, -1), required('sourceFile'))),
      mutator,
      status: this.status,
      line: checkedLine(Math.max(Number(lineText), 0)),
      // Only the instruction's index tells apart two mutants of one kind on one line.
      name: detached(`${className}.${method}:${values.index ?? 0}:${mutator}`),
      description: values.description ? detached(values.description) : null,
      coveredBy: noTests,
      killedBy: values.killingTest ? this.indexOfKiller(values.killingTest) : undefined,
    });
  }

  /** From `a.FeeTest.[engine:junit-jupiter]/[class:a.FeeTest]/[method:caps()]`, or JUnit 4's `a.FeeTest.caps(a.FeeTest)`. */
  private indexOfKiller(test: string): number {
    const [, testClass = '', rest = ''] = /^([^[(]*)\.([^.[(]*[[(].*)$/s.exec(test) ?? [];
    const method = /(?:method:|test-template:|^)(\w+)[([]/.exec(rest)?.[1] ?? '';
    const path = `${testClass.replace(/\$.*/, '').replaceAll('.', '/')}.java`;
    const add = (): number => this.killers.push({ name: detached(method), path: detached(path), line: null }) - 1;
    return remembered(this.killerIndexes, `${path} ${method}`, add);
  }
}

function siteOf({ line }: MutantOnLine, text: SourceText): MutantSite | null {
  const range = text.trimmedLine(line);
  // Bytecode never comes from a blank line or a comment.
  const isCode = range.start < range.end && !/^(?:\/\/|\/\*\*|\*\/)/.test(text.slice(range));
  return isCode ? { range, replacement: null } : null;
}
