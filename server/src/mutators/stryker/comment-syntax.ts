import { oneLine } from '../comment-text';

/** What a comment tells Stryker to do. */
export interface Instruction {
  readonly action: 'disable' | 'restore';
  /** It applies to one line only, rather than to all code up to the next instruction. */
  readonly nextLine: boolean;
  /** As written. Stryker ignores their case. */
  readonly mutators: readonly string[];
  /** Empty when there is none. */
  readonly reason: string;
}

export interface ReadInstruction extends Instruction {
  /** Only whitespace follows the colon. Stryker then enables the mutators instead of disabling them. */
  readonly blank: boolean;
}

type CommentForm = 'line' | 'block';

/** Reads a comment, with its delimiters and any further `//` lines of its reason, exactly as Stryker reads the first. */
export function readInstruction(comment: string): ReadInstruction | null {
  const form = comment.startsWith('//') ? 'line' : 'block';
  const body = form === 'line' ? comment.slice(2) : comment.slice(2, -2);
  const head = /^\s?Stryker (disable|restore)( next-line)? ([a-zA-Z, ]+)/.exec(body);
  if (head === null) return null;
  const rest = body.slice(head[0].length);
  const [first = '', ...more] = rest.split(/\r\n|[\r\n\u2028\u2029]/);
  const lines = [first, ...more.map((line) => line.trimStart().replace(form === 'line' ? /^\/\// : /^\*+/, ''))];
  // Stryker records only a reason after a colon, but people also write `-- why` and `(why)`.
  const reason = /^[:(\-–—]/.test(first) ? oneLine(lines.join(' ').replace(/^(?::|[-–—]+)/, '')) : '';
  return {
    action: head[1] === 'disable' ? 'disable' : 'restore',
    nextLine: head[2] !== undefined,
    mutators: (head[3] ?? '').split(',').map((name) => name.trim()),
    reason: unescaped(reason, form),
    blank: /^:\s+$/.test(first),
  };
}

/** The reason must be on one line. */
export function writeInstruction({ action, nextLine, mutators, reason }: Instruction, form: CommentForm): string {
  const head = `Stryker ${action}${nextLine ? ' next-line' : ''} ${mutators.join(',')}`;
  const body = action === 'restore' ? head : `${head}: ${reason.replace(hazards[form], '$&\\')}`;
  return form === 'line' ? `// ${body}` : `/* ${body.trimEnd()} */`;
}

/** A backslash after one of these keeps a reason from closing its comment, or from annotating the code for a bundler. */
const hazards = { line: /[@#](?=\\*(?:__|jsx))/g, block: /[@#](?=\\*(?:__|jsx))|\*(?=\\*\/)/g };

function unescaped(reason: string, form: CommentForm): string {
  return reason.replace(new RegExp(`(${hazards[form].source})\\\\`, 'g'), '$1');
}

/** Another tool's comment about the line below it, which is no part of a reason and must stay next to its line. */
export function isOtherToolsComment(line: string): boolean {
  return /^\s*\/[/*][/*\s]*(?:@ts-|\S+-(?:disable|ignore)\b|(?:c8|v8|istanbul|node:coverage) ignore|tslint:|noinspection )/.test(
    line.slice(0, 400),
  );
}
