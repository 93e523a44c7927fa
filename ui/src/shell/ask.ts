/** The two commonest questions. Each gives `undefined` if the user backs out. */

import type { Component } from 'svelte';
import type { Choice, Picking } from './choices';
import { dialogs, type Answering } from './dialogs.svelte';
import Picker from './Picker.svelte';
import Prompt, { type Question } from './Prompt.svelte';

export async function pick<T>(picking: Picking<T>): Promise<T | undefined> {
  const picker: Component<Picking<T> & Answering<Choice<T>>> = Picker;
  return (await dialogs.open(picker, picking))?.value;
}

export const ask = (question: Question): Promise<string | undefined> =>
  dialogs.open(Prompt, question);
