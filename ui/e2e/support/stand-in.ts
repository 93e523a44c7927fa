import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { onTestFinished } from 'vitest';
import { binary, type Sandbox } from './sandbox';

/** Starts one of the testkit's servers until the test ends, and gives what it says of itself. */
export async function startStandIn<T>(
  sandbox: Sandbox,
  program: string,
  args: string[],
): Promise<T> {
  const server = spawn(binary(program), args, {
    env: sandbox.env,
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  onTestFinished(() => void server.stdin.end());
  const [line] = await once(createInterface(server.stdout), 'line');
  return JSON.parse(line);
}
