/** The testkit's Jira stand-in, on loopback. */

import type { Sandbox } from './sandbox';
import { startStandIn } from './stand-in';

export type Jira = Record<'url' | 'email' | 'token', string>;

/** It holds these open issues. Its login goes into the sandbox's environment. */
export async function startJira(sandbox: Sandbox, ...keys: string[]): Promise<Jira> {
  const jira = await startStandIn<Jira>(sandbox, 'jira-stand-in', keys);
  Object.assign(sandbox.env, { JIRA_API_TOKEN: jira.token, JIRA_EMAIL: jira.email });
  return jira;
}
