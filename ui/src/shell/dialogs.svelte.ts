/** Dialogs as questions: open one, and await its answer. */

import type { Component } from 'svelte';
import { toasts } from './toasts.svelte';

/** What every dialog is given. Closing with no answer cancels it. */
export interface Answering<T = never> {
  close: (answer?: T) => void;
}

type AnswerOf<P> = P extends Answering<infer T> ? T : never;

interface OpenDialog {
  component: Component<Answering>;
  props: Answering;
}

class Dialogs {
  stack = $state.raw<OpenDialog[]>([]);

  open<P extends Answering>(
    component: Component<P>,
    props: Omit<P, 'close'>,
  ): Promise<AnswerOf<P> | undefined> {
    toasts.dismissGoodNews();
    return new Promise((resolve) => {
      const close = (answer?: AnswerOf<P>) => {
        this.stack = this.stack.filter((other) => other !== dialog);
        resolve(answer);
      };
      const dialog = { component: component as Component<Answering>, props: { ...props, close } };
      this.stack = [...this.stack, dialog];
    });
  }

  cancelAll() {
    for (const { props } of this.stack.toReversed()) props.close();
  }
}

export const dialogs = new Dialogs();
