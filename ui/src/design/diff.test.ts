import { expect, test } from 'vitest';
import { diffLines } from './diff';

test('lines that look like file headers stay in their hunk', () => {
  const diff =
    '--- a/x.yaml\n+++ b/x.yaml\n@@ -7,2 +5,2 @@\n kept\n--- gone\n+++ new\n--- a/y.yaml\n+++ b/y.yaml\n';
  expect(
    diffLines(diff).map(({ kind, before, after, text }) => [kind, before, after, text]),
  ).toEqual([
    ['file', undefined, undefined, 'x.yaml'],
    ['hunk', undefined, undefined, '@@ -7,2 +5,2 @@'],
    ['context', 7, 5, ' kept'],
    ['removed', 8, undefined, '--- gone'],
    ['added', undefined, 6, '+++ new'],
    ['file', undefined, undefined, 'y.yaml'],
  ]);
});
