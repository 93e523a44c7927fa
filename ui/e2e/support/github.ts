/** The testkit's GitHub stand-in, on loopback. */

import type { Checkout } from './checkout';
import type { Sandbox } from './sandbox';
import { startStandIn } from './stand-in';

export const REPO = 'ROCm/rocm-systems';

type Greeting = Record<'url' | 'settings' | 'token' | 'token_variable', string>;

export interface Pull {
  number: number;
  title: string;
  body: string;
  pull: { head: string; head_sha: string; base: string };
}

export interface GitHub {
  /** The text of a settings file that points Unskip here, and at no other host. */
  settings: string;
  pulls: () => Promise<Pull[]>;
  control: (method: string, command: string, body?: object) => Promise<Response>;
}

/** Also puts its token into the sandbox's environment. */
export async function startGitHub(sandbox: Sandbox, { origin }: Checkout): Promise<GitHub> {
  const {
    url,
    settings,
    token,
    token_variable: variable,
  } = await startStandIn<Greeting>(sandbox, 'github-stand-in', [REPO, origin]);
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
