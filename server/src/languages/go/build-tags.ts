import type { Node } from '@vscode/tree-sitter-wasm';
import type { ScopedConstruct } from '../language';
import { rangeOf } from '../nodes';

/** The constraint of a test file that a plain `go test` builds on no system. */
export function buildTagConstruct(root: Node): ScopedConstruct | null {
  const header: Node[] = [];
  for (let node = root.firstChild; node?.type === 'comment'; node = node.nextSibling) header.push(node);
  const modern = header.find(({ text }) => /^\/\/go:build\s/.test(text));
  const lines = modern ? [modern] : header.filter(({ text }) => /^\/\/\s*\+build\s/.test(text));
  for (const line of lines) {
    const written = line.text.replace(/^\/\/\s*(?:go:|\+)build/, '').trim();
    const expression = modern ? written : written.replace(/\s+/g, '||').replaceAll(',', '&&');
    if (outcomes(expression.slice(0, 2000).match(/[\w.]+|&&|\|\||[!()]/g) ?? []).canHold) continue;
    const range = { start: line.startIndex, end: line.startIndex + line.text.trimEnd().length };
    const label = `//go:build ${written}`;
    return {
      pattern: 'build-tag',
      label,
      range,
      conditional: true,
      reason: null,
      titles: [],
      scope: rangeOf(root),
      reach: 'own',
    };
  }
  return null;
}

/** Tags that the toolchain sets by itself, on one system or another. */
const builtInTag =
  /^(?:aix|android|darwin|dragonfly|freebsd|hurd|illumos|ios|js|linux|nacl|netbsd|openbsd|plan9|solaris|wasip1|windows|zos|unix|386|amd64|arm|arm64|loong64|mips(?:64)?(?:le)?|ppc64(?:le)?|riscv64|s390x|sparc64|wasm|cgo|gc|gccgo|go1|goexperiment)(?:\.|$)/;

/** Whether a file is left out on some systems, or without some tag. */
export function isBuiltForSome(file: string, text: string): boolean {
  return /^\/\/\s*(?:go:|\+)build\s/m.test(text) || builtInTag.test(/_([a-z\d]+)\.go$/.exec(file)?.[1] ?? '');
}

interface Outcomes {
  readonly canHold: boolean;
  readonly canFail: boolean;
}

/** Evaluates the tokens, consuming them. A custom tag counts as false, and a built-in one as either true or false. */
function outcomes(tokens: string[]): Outcomes {
  const first = allOf(tokens);
  if (tokens[0] !== '||') return first;
  tokens.shift();
  const rest = outcomes(tokens);
  return { canHold: first.canHold || rest.canHold, canFail: first.canFail && rest.canFail };
}

function allOf(tokens: string[]): Outcomes {
  const first = term(tokens);
  if (tokens[0] !== '&&') return first;
  tokens.shift();
  const rest = allOf(tokens);
  return { canHold: first.canHold && rest.canHold, canFail: first.canFail || rest.canFail };
}

function term(tokens: string[]): Outcomes {
  const token = tokens.shift();
  if (token === '!') {
    const { canHold, canFail } = term(tokens);
    return { canHold: canFail, canFail: canHold };
  }
  if (token !== '(') return { canHold: token === undefined || builtInTag.test(token), canFail: true };
  const inner = outcomes(tokens);
  tokens.shift();
  return inner;
}
