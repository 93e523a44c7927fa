/** Short reports of what just happened. */

import { asProblem } from '$/backend/transport';
import { sentence } from '$/design/format';

export interface Toast {
  tone: 'good' | 'info' | 'warn' | 'bad';
  text: string;
  detail?: string | null;
  action?: { title: string; keys?: string; run: () => unknown };
}

const SECONDS_SHOWN = { good: 5, info: 5, warn: 12, bad: 20 };
const MOST_SHOWN = 3;

class Toasts {
  shown = $state.raw<Toast[]>([]);

  /** Good news replaces earlier good news, so that quick work does not pile them up. */
  show(toast: Toast) {
    const kept = this.shown.filter((other) => other.tone !== 'good' && other.text !== toast.text);
    this.shown = [...kept, toast].slice(-MOST_SHOWN);
    setTimeout(() => this.dismiss(toast), SECONDS_SHOWN[toast.tone] * 1000);
  }

  fail = (thrown: unknown) => {
    const { kind, message, hint } = asProblem(thrown);
    if (kind === 'cancelled') this.show({ tone: 'info', text: 'Cancelled' });
    else this.show({ tone: 'bad', text: sentence(message), detail: hint });
  };

  dismissGoodNews() {
    this.shown = this.shown.filter(({ tone }) => tone !== 'good' && tone !== 'info');
  }

  dismiss(toast: Toast) {
    this.shown = this.shown.filter((other) => other !== toast);
  }
}

export const toasts = new Toasts();
