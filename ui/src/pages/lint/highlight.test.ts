import { expect, test } from 'vitest';
import { splitAtFault } from './highlight';

test('the fault is found after letters of several bytes', () => {
  const excerpt = { first_line: 1, text: '# é→\ndisabled: [amd_linx]\n' };
  expect(splitAtFault({ excerpt, highlight: { start: 19, end: 27 } })).toEqual({
    before: '# é→\ndisabled: [',
    fault: 'amd_linx',
    after: ']',
  });
});
