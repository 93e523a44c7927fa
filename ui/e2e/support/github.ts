/** The testkit's GitHub stand-in, on loopback. */

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { onTestFinished } from 'vitest';
import type { Checkout } from './checkout';
import { binary, type Sandbox } from './sandbox';

export interface Pull {
  number: number;
  title: string;
  body: string;
  pull: { head: string; base: string };
}

export interface GitHub {
  /** The text of a settings file that points Unskip here, and at no other host. */
  settings: string;
  pulls: () => Promise<Pull[]>;
  control: (method: string, command: string, body?: object) => Promise<Response>;
}

/** Also puts its token into the sandbox's environment. */
export async function startGitHub(sandbox: Sandbox, { origin }: Checkout): Promise<GitHub> {
  const server = spawn(binary('github-stand-in'), ['ROCm/rocm-systems', origin], {
    env: sandbox.env,
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  onTestFinished(() => void server.stdin.end());
  const [line] = await once(createInterface(server.stdout), 'line');
  const { url, settings, token, token_variable: variable } = JSON.parse(line);
  sandbox.env[variable] = token;

  const control: GitHub['control'] = async (method, command, body) => {
    const headers = { 'content-type': 'application/json' };
    const reply = await fetch(new URL(`/_control/${command}`, url), {
      method,
      headers,
      body: JSON.stringify(body),
    });
    if (!reply.ok) throw new Error(`${method} ${command}: ${await reply.text()}`);
    return reply;
  };
  return {
    settings: `${settings}\njira: []\n`,
    control,
    pulls: async () => (await control('GET', 'pulls')).json(),
  };
}
