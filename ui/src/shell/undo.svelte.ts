/** What was done in this sitting, so that it can be taken back, newest first. */

import { toasts } from './toasts.svelte';

interface Step {
  text: string;
  revert: () => unknown;
}

class Undo {
  #steps = $state.raw<Step[]>([]);

  get possible(): boolean {
    return this.#steps.length > 0;
  }

  /** Announces something that was just done. */
  offer(text: string, revert: () => unknown) {
    this.#steps = [...this.#steps, { text, revert }];
    toasts.show({ tone: 'good', text, action: { title: 'Undo', keys: 'u', run: this.last } });
  }

  last = async () => {
    const step = this.#steps.at(-1);
    if (!step) return;
    this.#steps = this.#steps.slice(0, -1);
    await step.revert();
    toasts.show({ tone: 'good', text: `Undone: ${step.text}` });
  };

  clear() {
    this.#steps = [];
  }
}

export const undo = new Undo();
