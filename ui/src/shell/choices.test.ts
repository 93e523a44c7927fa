import { expect, test } from 'vitest';
import { narrow } from './choices';

const choice = (title: string) => ({ value: title, title });
const choices = ['old dev-1', 'dev-19', 'dev-2'].map(choice);
const titles = (text: string, typed?: typeof choice) =>
  narrow({ choices, typed }, text).map(({ title }) => title);

test('choices that begin with the text come first', () => {
  expect(titles('DEV-1')).toEqual(['dev-19', 'old dev-1']);
});

test('what was typed comes before anything that only resembles it, and is not offered twice', () => {
  expect(titles(' dev-1 ', choice)).toEqual(['dev-1', 'dev-19', 'old dev-1']);
  expect(titles('dev-2', choice)).toEqual(['dev-2']);
});
