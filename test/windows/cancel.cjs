// Runs under Windows' Node. It starts a run over MCP, since no signal can be sent here, and then cancels it.
const { spawn } = require('node:child_process');
const { existsSync, readFileSync, rmSync } = require('node:fs');
const { setTimeout: pause } = require('node:timers/promises');

const server = spawn(process.execPath, [process.argv[2], 'mcp'], { stdio: ['pipe', 'ignore', 'ignore'] });
const send = (message) => server.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);

function isRunning() {
  try {
    const pid = existsSync('pid') ? Number(readFileSync('pid', 'utf8')) : 0;
    return pid > 0 && process.kill(pid, 0);
  } catch {
    return false;
  }
}

async function until(wanted) {
  for (let waited = 0; isRunning() !== wanted && waited < 60_000; waited += 100) await pause(100);
  return isRunning();
}

async function main() {
  send({
    id: 1,
    method: 'initialize',
    params: { protocolVersion: '2025-06-18', capabilities: {}, clientInfo: { name: 'tests', version: '1' } },
  });
  send({ id: 2, method: 'tools/call', params: { name: 'run', arguments: { kinds: ['tests'] } } });
  const before = await until(true);
  send({ method: 'notifications/cancelled', params: { requestId: 2 } });
  console.log(`running ${before}, then ${await until(false)}`);
  rmSync('pid');
  server.stdin.end();
}
void main();
