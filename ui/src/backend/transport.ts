/** The one module that knows that the engine is reached through Tauri. */

import { Channel, invoke } from '@tauri-apps/api/core';
import type { Notice } from '$/bindings/Notice';
import type { Problem } from '$/bindings/Problem';

/** Follows long work, and can stop it. */
export interface Watcher {
  notice: (notice: Notice) => void;
  signal: AbortSignal;
}

export function call<T>(command: string, args: Record<string, unknown> = {}): Promise<T> {
  return invoke<T>(command, args);
}

/** Calls a command that takes `notices: Channel<Notice>`. */
export function callWatched<T>(
  command: string,
  watcher: Watcher,
  args: Record<string, unknown> = {},
): Promise<T> {
  const notices = new Channel<Notice>(watcher.notice);
  watcher.signal.addEventListener('abort', () => void invoke('cancel', { task: notices.id }));
  return invoke<T>(command, { ...args, notices });
}

/** Calls a command that takes `events: Channel<T>`, and goes on sending after it has returned. */
export function follow<T>(command: string, listener: (event: T) => void): Promise<void> {
  return invoke(command, { events: new Channel<T>(listener) });
}

/** How Tauri begins when a form's value does not fit the type that the engine takes. */
const REFUSED_ARGUMENT = /^invalid args `\w+` for command `\w+`: /;
const NOT_WHOLE = /^(\S+): invalid (?:type|value): [a-z ]+ `(.*)`, expected [iu](?:\d+|size)$/;

/** Whatever was thrown, in the shape of the engine's errors. */
export function asProblem(thrown: unknown): Problem {
  if (typeof thrown === 'object' && thrown !== null && 'kind' in thrown) return thrown as Problem;
  const message = thrown instanceof Error ? thrown.message : String(thrown);
  if (!REFUSED_ARGUMENT.test(message)) return { kind: 'source', message, hint: null };
  const cause = message
    .replace(REFUSED_ARGUMENT, '')
    .replace(NOT_WHOLE, '`$1` must be a whole number in its range, not $2');
  return { kind: 'input', message: cause, hint: null };
}
