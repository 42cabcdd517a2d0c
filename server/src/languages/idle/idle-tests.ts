// Finds tests that cannot fail on a wrong result, from their tokens. When in doubt, a test is assumed to check
// something.
import { groupBy, remembered } from '../../base/collections';
import type { Range, SourceText } from '../../base/source-text';
import { familyOf, isTestCode } from '../code';
import type { DeclaredTest, FileOutline } from '../language';
import { contains } from '../nodes';
import { testStartsOf } from '../test-starts';
import { codeOf } from '../tokens';
import { mayBeTautology, withoutTautologies } from './tautologies';

export interface IdleTest {
  readonly test: DeclaredTest;
  readonly cause: 'empty' | 'no-assertion' | 'always-true';
}

/** A word that can fail a test in one of our languages, or that names a helper which probably does. */
export const assertionWord =
  /assert|expect|verif|should|equal|snapshot$|^_*(?:\w+_)?(?:check|ensure|must|require)|^(?:raises|warns|throws?|raise|panic|unreachable|unwrap\w*|fail|ok|is|Then|(?:Error|Fatal)f?|FailNow)$/i;

const plainAssertion =
  /[aA]ssert\w*[ .(!]|\bexpect\w*\(|\.should\b|\bt\.(?:Err|Fat|is\(|deep)|\brequire\.|raises\(|\(t[,)]/;
const assertingLine = new RegExp(`^(?![ \\t]*(?:#|//)).*(?:${plainAssertion.source}).*`, 'gm');

/** Matches a name or a comment which says that the test only has to run without an error, or to compile. */
const saysItOnlyRuns =
  /\b(?:not?|never|without|doesn ?t|don ?t|won ?t|shouldn ?t)\b|\b(?:smoke|sanity|noop|ok|okay|valid|safe(?:ly)?|succe\w+|accept\w*|allow\w*|permit\w*|toler\w+|ignor\w+|surviv\w+|graceful\w*|compil\w+|types?|typing|import\w*|regress\w*|issue|bug|gh|crash\w*|panic\w*|throws?|raises?|exceptions?|race|deadlock|leak\w*|concurren\w+|hang\w*|overflow|recurs\w+|fuzz\w*|bench\w*|perf\w*|stress|examples?|coverage|helper|can|cannot|supports?|twice|idempotent|send|sync|infer\w*)\b|\d{3}/;
/** Comparing a value with itself is how equality is tested. */
const isAboutEquality = /\b(?:eq|equal\w*|reflexi\w+|identi\w+|same|itself|self|hash\w*|cmp|compar\w+|order\w*|nan)\b/;

/** A long test without an assertion, or one with loops, threads or handlers, is nearly always looking for a crash or a hang. */
const exercises = /\b(?:for|while|loop|go|defer|with|try|func|lambda|def|class|spawn|sleep|Thread)\b/;
const longestPlain = 400;
const importOrVariable =
  /^(?:import [\w$*\s{},]*?["'][^"'\n]+["']|from \S+ import (?:\([^)]*\)|.*)|(?:import|use|const|let|var) .*)/gm;

const suspected = new WeakMap<SourceText, boolean>();

/** False when every test of the file plainly has an assertion, so that the file need not be parsed. */
export function mayHoldIdleTest(file: string, source: SourceText): boolean {
  return remembered(suspected, source, () =>
    testStartsOf(file, source).some(({ start, end }) => !plainlyAsserts(source.text.slice(start, end))),
  );
}

function plainlyAsserts(body: string): boolean {
  assertingLine.lastIndex = 0;
  for (let line = assertingLine.exec(body); line !== null; line = assertingLine.exec(body))
    if (!mayBeTautology(line[0])) return true;
  return false;
}

export function idleTestsOf(file: string, text: SourceText, outline: FileOutline): IdleTest[] {
  const names = new Set(testStartsOf(file, text).map(({ name }) => name));
  const helpers = new Helpers(file, text, outline);
  return outline.tests.flatMap((test): IdleTest | [] => {
    const { range, nameRange, titles } = test;
    const isSkipped = outline.constructs.some(({ scope, conditional }) => !conditional && contains(scope, range));
    if (test.isSuite || !names.has(titles.at(-1) ?? '') || isSkipped) return [];
    const written = text.text.slice(nameRange.end, range.end);
    if (plainlyAsserts(written)) return [];
    const [head, code] = [codeOf(file, text.text.slice(range.start, nameRange.start)), codeOf(file, written)];
    const rest = withoutTautologies(code);
    const said = wordsAbout(titles, written);
    if (
      /xfail|timeout|benchmark|expect|should|raise/i.test(head) ||
      helpers.mayFail(rest.replace(/^[^{]*\bthrows [^{]*/, '')) ||
      helpers.haveCheckingHook
    )
      return [];
    if (familyOf(file) === 'javascript' && !/= ?>|\bfunction\b/.test(code)) return [];
    const body = bodyOf(file, code);
    if (/^(?:pass|\. ?\. ?\.)?$/.test(body)) return { test, cause: 'empty' };
    if (saysItOnlyRuns.test(said) || (rest !== code && isAboutEquality.test(said))) return [];
    if (rest !== code) return { test, cause: 'always-true' };
    const isPlainCall = /[\w$] \(|\) \. \w|= ?=/.test(body) && !exercises.test(body) && body.length < longestPlain;
    return isPlainCall && !isForCompiler(file, body, text) ? { test, cause: 'no-assertion' } : [];
  });
}

/** `code` starts after the test's name. */
function bodyOf(file: string, code: string): string {
  const pattern = file.endsWith('.py') ? /\)(?: - ?> \w+)? : (?:"""[^]*?""" ?)?([^]*)/ : /\{ ?([^]*?) ?\}[^}]*$/;
  return pattern.exec(code)?.[1] ?? code;
}

/** Whether a test says that it only has to run without an error. */
export function onlyHasToRun(titles: readonly string[], code: string): boolean {
  const says =
    /\b(?:not?|never|without|doesn ?t)(?: \w+)? (?:throw|rais|panic|crash|hang|error|fail|exception)|\bsmoke\b/;
  return says.test(wordsAbout(titles, code)) || /not\.toThrow|[dD]oesNotThrow|NotPanics/.test(code);
}

/** A file that tests types does so by being compiled. */
function isForCompiler(file: string, code: string, { text }: SourceText): boolean {
  if (file.endsWith('.rs')) return /\b(?:fn \w+|struct|impl)\b|(?:let|const) \w+ :/.test(code);
  return /\.[cm]?tsx?$/.test(file) && /@ts-expect-error|\bExpect<|expectType|assertType|\bsatisfies\b/.test(text);
}

/** The words of a test's name and comments: `test does not throw` of `test_doesNotThrow`. */
function wordsAbout(titles: readonly string[], code: string): string {
  return `${titles.at(-1)} ${code.match(/(?:\/\/|#|""").*/g)?.join(' ') ?? ''}`
    .replace(/([a-z])([A-Z\d])/g, '$1 $2')
    .replace(/[\W_]+/g, ' ')
    .toLowerCase();
}

/** The code beside a file's tests that may check something for them. */
class Helpers {
  private readonly failing = new Map<string, boolean>();
  private hooks: boolean | undefined;
  private imports: readonly string[] | undefined;
  private byName: Map<string, FileOutline['functions'][number][]> | undefined;

  constructor(
    private readonly file: string,
    private readonly text: SourceText,
    private readonly outline: FileOutline,
  ) {}

  get haveCheckingHook(): boolean {
    this.hooks ??= /(?:afterEach|def tear_?down|@After|@Rule|autouse)[^]{0,400}?(?:assert|expect|verif)/i.test(
      this.text.text,
    );
    return this.hooks;
  }

  mayFail(code: string): boolean {
    const bare = code.replace(/"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|`[^`]*`/g, '""');
    const words = new Set(bare.match(/[\w$]+/g));
    if ([...words].some((word) => assertionWord.test(word)) || this.passesOnFailure(bare)) return true;
    const calls = [...bare.matchAll(/(?:([\w$]+) (?:\.|: ?:) |(\. ))?([\w$]+)( !)? [([{]/g)];
    return calls.some(([, owner, chained, name = '', macro]) =>
      macro === undefined
        ? this.isHelper(name, owner ?? (chained && '.'), bare)
        : !/^(?:e?print(?:ln)?|dbg|vec|format|write(?:ln)?|if|while|return)$/.test(name),
    );
  }

  /** The test hands its runner's handle or a callback to other code, or returns an error. */
  private passesOnFailure(code: string): boolean {
    const family = familyOf(this.file);
    if (family === 'rust') return /\?|- ?> /.test(code);
    if (family === 'go') return /\b(?:t|tt|tb) (?!\*|\. (?:Logf?|Parallel|Helper|Run|TempDir|Setenv)\b)/.test(code);
    return family === 'javascript' && /\b(?:done|cb|callback|reject|t \. (?!log))|\( t [,)] (?![={])/.test(code);
  }

  private isHelper(name: string, owner: string | undefined, code: string): boolean {
    const isOwn = owner === undefined || /^(?:self|this|cls|super)$/.test(owner);
    this.byName ??= groupBy(this.outline.functions, (one) => one.name.slice(one.name.lastIndexOf('.') + 1));
    const declared = this.byName.get(name)?.filter(({ range }) => this.isBesideTests(range)) ?? [];
    if (declared.length > 0) {
      return remembered(this.failing, name, () => {
        // This provisional answer stops the recursion when a helper calls itself.
        this.failing.set(name, false);
        return declared.some(({ range }) => this.mayFail(codeOf(this.file, this.text.slice(range))));
      });
    }
    // An inherited method, or one of Java's static imports.
    if (
      isOwn &&
      (owner !== undefined || (this.file.endsWith('.java') && /^(?!if|for|while|try|catch|switch|new)[a-z]/.test(name)))
    )
      return true;
    const root = owner === undefined || owner === '.' ? name : owner;
    const isFixture = this.file.endsWith('.py') && /^[^:]*/.exec(code)?.[0].includes(` ${name} `) === true;
    return (
      (isFixture && owner === undefined) || /test|helper|util/i.test(`${root} ${name}`) || this.comesFromTests(root)
    );
  }

  private isBesideTests(own: Range): boolean {
    // In Rust the code under test may stand above the tests.
    const testsStart = isTestCode(this.file) ? 0 : this.text.text.search(/\bmod tests?\b/);
    const holdsIt = ({ isSuite, range }: DeclaredTest): boolean =>
      !isSuite && contains(range, own) && range.end !== own.end;
    return own.start >= testsStart && !this.outline.tests.some(holdsIt);
  }

  /** Whether a name is imported from other test code, or is a variable at the top of this file. */
  private comesFromTests(name: string): boolean {
    this.imports ??= this.text.text.match(importOrVariable) ?? [];
    const isAmongTests = /(?:^|\/)(?:tests?|__tests__|spec)\//.test(this.file);
    return this.imports.some(
      (line) =>
        (line.split(/[^\w$]+/).includes(name) || /(?:::|import )\*/.test(line)) &&
        (/test|helper|util|support|common|fixture|shared|harness|mock/i.test(line) ||
          (isAmongTests && /["']\.\/|^from \./.test(line))),
    );
  }
}
