import { expect, test } from 'vitest';
import { smallCheckout } from './support/checkout';
import { startGitHub } from './support/github';
import { Sandbox } from './support/sandbox';
import { Window } from './support/window';

const ALL = [
  'Unit_Free_Twice',
  'Unit_Pool_Trim',
  'Unit_Alloc_Huge',
  'Unit_Copy_Async',
  'Unit_Copy_Peer',
];

const MINUTES = '[aria-label="The minutes"]';

test('a meeting held on the keyboard ends with one pull request and its minutes', async () => {
  const sandbox = new Sandbox();
  const checkout = smallCheckout(sandbox);
  const github = await startGitHub(sandbox, checkout);
  const window = await Window.open(
    sandbox,
    checkout.dir,
    '--config',
    sandbox.write('unskip.yaml', github.settings),
  );
  await window.seesTests(...ALL);

  await window.press('m');
  await window.sees('Agenda', 'nav');
  await window.sees('2 left to decide');
  await window.run('all disables');
  await window.seesTests(...ALL);

  await window.press('s');
  await window.answer('Snooze', 'month');
  await window.sees('Snoozed 1', 'nav');
  await window.press('a');
  await window.sees('Unit_Pool_Trim on amd_windows', 'dialog');
  await window.answer('Assign', 'dev-1');
  await window.sees('dev-1', '[aria-label=Evidence]');
  await window.press('p');
  await window.answer('Keep it off', 'Windows has no pools');
  await window.sees('By design 1', 'nav');
  // Outside a meeting, these two would have sunk to the bottom by now.
  await window.seesTests(...ALL);
  await window.isAccessible();

  await window.press('b');
  await window.answer('Group by', 'ticket');
  await window.sees('SWDEV-410003', '[aria-label=Evidence] h2');
  await window.press('e', 'ctrl+enter');
  await window.sees('wrong bytes between devices', '[aria-label=Diff]');
  await window.isAccessible();
  await window.press('tab', 'ctrl+a');
  await window.type('test(hip): re-enable the copy tests');
  await window.submit();
  await window.sees('is open', 'dialog');
  await window.isAccessible();
  await window.press('enter');
  await window.sees('In #1', '[role=grid]');

  const [pull, ...others] = await github.pulls();
  expect([pull?.title, others]).toEqual(['test(hip): re-enable the copy tests', []]);
  expect(pull?.body).toMatch(/Unit_Copy_Async[^]*Unit_Copy_Peer/);

  await window.press('m');
  await window.sees(`/pull/${pull?.number}`, MINUTES);
  await window.isAccessible();
  await window.press('ctrl+enter');
  await window.sees('The meeting has ended', 'dialog');
  await window.isAccessible();
  for (const news of ['Unit_Free_Twice', 'dev-1', 'Windows has no pools'])
    await window.sees(news, MINUTES);
  await window.click('Markdown');
  await window.sees('## Owners', MINUTES);
});
