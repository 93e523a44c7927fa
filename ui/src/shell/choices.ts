import type { Icon, Tone } from '$/design/look';

export interface Choice<T> {
  value: T;
  title: string;
  detail?: string;
  icon?: Icon;
  tone?: Tone;
  keys?: string;
  checked?: boolean;
}

export interface Picking<T> {
  title: string;
  /** What the answer applies to. Unlike the title, it stays while the user types. */
  note?: string;
  choices: Choice<T>[];
  /** Makes a choice of what was typed, where that is an answer too. */
  typed?: (text: string) => Choice<T> | undefined;
}

const MOST_SHOWN = 100;

/** The choices that hold every typed word, those that begin with the text first. */
export function narrow<T>(
  { choices, typed }: Omit<Picking<T>, 'title'>,
  input: string,
): Choice<T>[] {
  const text = input.trim().toLowerCase();
  const words = text.split(/\s+/);
  const rank = ({ title }: Choice<T>) =>
    Number(title.toLowerCase() !== text) + Number(!title.toLowerCase().startsWith(text));
  const matching = choices
    .filter(({ title }) => words.every((word) => title.toLowerCase().includes(word)))
    .sort((a, b) => rank(a) - rank(b))
    .slice(0, MOST_SHOWN);
  const own = text && !matching.some((choice) => rank(choice) === 0) && typed?.(input.trim());
  // First, or Enter after `dev-1` would give `dev-19`.
  return own ? [own, ...matching] : matching;
}
