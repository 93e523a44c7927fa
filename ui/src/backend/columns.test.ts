import { expect, test } from 'vitest';
import { rowsFrom } from './columns';

test('each row gets its own value of each field', () => {
  const columns = {
    test: { values: ['A', 'B'], rows: [0, 1, 1] },
    owner: { values: [null, { name: 'dev-1' }], rows: [0, 0, 1] },
  };
  expect(rowsFrom(columns)).toEqual([
    { test: 'A', owner: null },
    { test: 'B', owner: null },
    { test: 'B', owner: { name: 'dev-1' } },
  ]);
  expect(rowsFrom({})).toEqual([]);
});
