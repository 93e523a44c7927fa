import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { smallCheckout } from './support/checkout';
import { startGitHub } from './support/github';
import { gtestCheckout } from './support/gtest';
import { Sandbox } from './support/sandbox';
import { Window } from './support/window';

async function choose(window: Window, search: string, ...tests: string[]) {
  await window.press('g', 'q', '/', 'ctrl+a');
  await window.type(search);
  await window.press('enter');
  await window.seesTests(...tests);
  await window.press('ctrl+a');
}

test('a local trial shows its output, can be stopped, and credits only passes', async () => {
  const sandbox = new Sandbox();
  const { dir, program } = gtestCheckout(sandbox);
  const window = await Window.open(sandbox, dir, '--offline');
  await window.sees('All disables 10', 'nav');

  await choose(window, 'Queue.Hangs', 'Queue.Hangs');
  await window.press('r');
  await window.sees('Queue.Hangs', 'textarea');
  await window.type(program);
  await window.press('ctrl+enter');
  await window.sees('waiting in process', '[role=log]');
  const [, pid] = /process (\d+)/.exec((await window.texts('[role=log]')).join()) ?? [];
  expect(existsSync(`/proc/${pid}`)).toBe(true);
  await window.click('Stop the trial');
  await window.sees('Cancelled. 0 of');
  expect(existsSync(`/proc/${pid}`)).toBe(false);

  // The program is remembered, so only the tests are named again.
  await window.press('ctrl+k');
  await window.answer('Type a command', 'run any test');
  await window.fill('Tests', 'Queue.Mended\nQueue.Wrong\nQueue.Skips');
  await window.fill('Repeats', '3');
  await window.press('ctrl+enter');
  await window.sees('3 of 9 attempts passed');
  await window.sees('Queue.Skips Skipped 3', 'tr');
  await window.sees('<b>wrong sum</b>', '[role=log]');
  await window.isAccessible();

  await window.click('Proof');
  await window.sees('1 disable with clean jobs');
  const rows: { test: string; proof: { passes: number } }[] = JSON.parse(
    sandbox.unskip(dir, 'list', '--json'),
  );
  const credited = rows.filter(({ proof }) => proof.passes > 0);
  expect(credited.map(({ test, proof }) => [test, proof.passes])).toEqual([['Queue.Mended', 3]]);
});

test('a trial on CI is planned before it starts, and can be taken down', async () => {
  const sandbox = new Sandbox();
  const checkout = smallCheckout(sandbox);
  const github = await startGitHub(sandbox, checkout);
  const settings = sandbox.write('unskip.yaml', github.settings);
  const window = await Window.open(sandbox, checkout.dir, '--config', settings);
  await window.sees('All disables 6', 'nav');

  await choose(window, 'Unit_Copy', 'Unit_Copy_Async', 'Unit_Copy_Peer');
  await window.press('t', 'ctrl+enter');
  await window.answer('Review the tray');
  await window.sees('of 2 disables', '[aria-label=Preview]');
  await window.isAccessible();
  expect(await github.pulls()).toEqual([]);

  await window.press('ctrl+enter');
  await window.sees('In trial 2', 'nav');
  await window.sees('Unit_Copy_Peer', '[aria-label=Details]');
  await window.isAccessible();
  expect(await github.pulls()).toMatchObject([{ pull: { draft: true } }]);

  await window.click('Cancel…');
  await window.answer('Its evidence stays');
  await window.sees('Cancelled', '[aria-label=Details]');
  expect(sandbox.git(checkout.origin, 'branch', '--format=%(refname:short)')).toBe('develop');
});
