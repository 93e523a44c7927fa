import { test } from 'vitest';
import { smallCheckout } from './support/checkout';
import { startGitHub } from './support/github';
import { startJira } from './support/jira';
import { Sandbox } from './support/sandbox';
import { Window } from './support/window';

const DETAILS = '[aria-label=Details]';

test('a Jira ticket is read, commented on and given a link', async () => {
  const sandbox = new Sandbox();
  const checkout = smallCheckout(sandbox);
  const github = await startGitHub(sandbox, checkout);
  const jira = await startJira(sandbox, 'SWDEV-410003');
  const settings = github.settings.replace('jira: []', `jira: [{ url: "${jira.url}" }]`);
  const window = await Window.open(
    sandbox,
    checkout.dir,
    '--config',
    sandbox.write('unskip.yaml', settings),
  );
  await window.sees('All disables 6', 'nav');

  await window.press('g', 's');
  await window.sees('Jira at 127.0.0.1');
  await window.click('Test the connection');
  await window.sees('Signed in as', '[aria-label^="Jira at"]');
  await window.isAccessible();
  await window.click('Sign in…');
  await window.fill('Email address', jira.email);
  await window.fill('Token', 'mistyped');
  await window.press('enter');
  await window.sees('token', 'dialog [role=alert]');
  await window.isAccessible();
  await window.press('escape');

  await window.click('Sync');
  await window.press('g', 'i');
  await window.fill('Search tickets and comments', 'summary of');
  await window.sees('The summary of SWDEV-410003', DETAILS);

  await window.click('Comment…');
  await window.fill('Note', 'Seen in <b>triage</b>');
  await window.sees('Seen in <b>triage</b>', '[aria-label=Preview]');
  await window.isAccessible();
  await window.submit();
  await window.sees('Seen in <b>triage</b>', `${DETAILS} article`);

  await window.click('Add a link…');
  await window.fill('Address', 'https://example.com/run/7');
  await window.fill('Title', 'The failing run');
  await window.sees('The failing run', '[aria-label=Preview]');
  await window.isAccessible();
  await window.submit();
  await window.sees('The failing run', DETAILS);
  await window.isAccessible();
});
