import { expect, test } from 'vitest';
import { diffLines } from './diff';

test('lines that look like file headers stay in their hunk', () => {
  const diff =
    '--- a/x.yaml\n+++ b/x.yaml\n@@ -7,2 +7,2 @@\n kept\n--- gone\n+++ new\n--- a/y.yaml\n+++ b/y.yaml\n';
  expect(diffLines(diff).map(({ kind, number, text }) => [kind, number, text])).toEqual([
    ['file', undefined, 'x.yaml'],
    ['hunk', undefined, '@@ -7,2 +7,2 @@'],
    ['context', 7, ' kept'],
    ['removed', 8, '--- gone'],
    ['added', 8, '+++ new'],
    ['file', undefined, 'y.yaml'],
  ]);
});
