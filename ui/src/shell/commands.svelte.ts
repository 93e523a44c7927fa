/** Everything that can be done. The keyboard, the palette and the help all read this one list. */

import { untrack } from 'svelte';
import { SvelteSet } from 'svelte/reactivity';
import type { Icon } from '$/design/look';
import { dialogs } from './dialogs.svelte';
import { belongsToTarget, stroke } from './keys';
import { toasts } from './toasts.svelte';

export interface Command {
  title: string;
  /** Its heading in the help and the palette. */
  section: string;
  icon?: Icon;
  /** Each is a stroke or two: `e`, `ctrl+k`, `g t`. The first is the one shown. */
  keys?: string[];
  /** It only moves about: the palette leaves it out, and holding its key repeats it. */
  motion?: boolean;
  /** The same on the command line. Advice that names that offers this instead. */
  cli?: string;
  enabled?: () => boolean;
  run: () => unknown;
}

const MODIFIER_KEYS = ['Shift', 'Control', 'Alt', 'Meta', 'AltGraph'];

const FIRST_SECTIONS = ['Decide', 'Select', 'View', 'Move', 'General', 'Go to'];

const rank = ({ section }: Command) =>
  FIRST_SECTIONS.includes(section) ? FIRST_SECTIONS.indexOf(section) : FIRST_SECTIONS.length;

class Commands {
  #sources = new SvelteSet<() => Command[]>();
  /** The first stroke of a sequence, while the second is awaited. */
  #prefix = '';

  all = $derived(
    [...this.#sources].flatMap((source) => source()).sort((a, b) => rank(a) - rank(b)),
  );

  /** Offers commands for as long as the calling component is shown. */
  offer(source: () => Command[]) {
    $effect(() => {
      untrack(() => this.#sources.add(source));
      return () => this.#sources.delete(source);
    });
  }

  /** The command that does what `line` does in a terminal. */
  standingFor(line: string): Command | undefined {
    return this.all.find(
      (command) => command.cli && `${line} `.startsWith(`${command.cli} `) && isEnabled(command),
    );
  }

  async run(command: Command) {
    try {
      if (isEnabled(command)) await command.run();
    } catch (thrown) {
      toasts.fail(thrown);
    }
  }

  onkeydown = (event: KeyboardEvent) => {
    const pressed = stroke(event);
    if (dialogs.stack.length > 0 || MODIFIER_KEYS.includes(event.key)) return;
    if (event.defaultPrevented) return;
    if (belongsToTarget(event.target, pressed)) {
      // A field takes every letter, so the keyboard needs a way out of it.
      if (pressed === 'escape' && event.target instanceof HTMLElement) event.target.blur();
      return;
    }

    const keys = this.#prefix + pressed;
    const command = this.all.find((command) => command.keys?.includes(keys) && isEnabled(command));
    const continues = this.all.some((command) =>
      command.keys?.some((k) => k.startsWith(`${keys} `)),
    );
    this.#prefix = continues ? `${keys} ` : '';
    if (command) event.preventDefault();
    if (command && (command.motion || !event.repeat)) void this.run(command);
  };
}

export const isEnabled = (command: Command): boolean => command.enabled?.() ?? true;

export const commands = new Commands();
