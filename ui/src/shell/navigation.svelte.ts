/** Which page is showing. */

import type { Component } from 'svelte';
import type { Icon } from '$/design/look';
import type { Command } from './commands.svelte';

export interface Page {
  id: string;
  title: string;
  icon: Icon;
  /** `g` and then this key go there. */
  key: string;
  /** The command line's way to see the same. */
  cli?: string;
  /** Loaded on the first visit, so that no page slows the launch. */
  load: () => Promise<{ default: Component }>;
  /** Commands that are offered on every page. */
  commands?: Command[];
  /** Commands that act on `triage.chosen`. They join the triage screen's own decisions. */
  decisions?: Command[];
  /** Runs once while a project is open, and may use `$effect`. */
  watch?: () => void;
}

class Navigation {
  page = $state('triage');
  /** What the page was asked to show, such as a ticket's key. */
  subject = $state<string>();

  go(page: string, subject?: string) {
    this.page = page;
    this.subject = subject;
  }
}

export const navigation = new Navigation();
