import { expect, test } from 'vitest';
import { stroke } from './keys';

const NO_MODIFIER = { ctrlKey: false, metaKey: false, shiftKey: false, altKey: false };

test.each([
  [{ key: 'J', shiftKey: true }, 'shift+j'],
  [{ key: 'J' }, 'j'],
  [{ key: ' ' }, 'space'],
  [{ key: 'Enter', metaKey: true }, 'ctrl+enter'],
  [{ key: '/', shiftKey: true }, '/'],
  [{ key: ']', ctrlKey: true, altKey: true }, ']'],
  [{ key: ']', ctrlKey: true }, 'ctrl+]'],
])('%o is %s', (press, spelling) => {
  expect(stroke({ ...NO_MODIFIER, ...press })).toBe(spelling);
});
