import '@fontsource-variable/inter';
import '@fontsource-variable/jetbrains-mono';
import './design/tokens.css';
import './design/base.css';
import { mount } from 'svelte';
import App from './App.svelte';
import { toasts } from './shell/toasts.svelte';
import { openAtLaunch } from './welcome/opening';

/** A project that opens sooner than this is shown with no flash of the welcome screen. */
const WELCOME_DELAY_MILLISECONDS = 400;

addEventListener('unhandledrejection', (event) => toasts.fail(event.reason));

const patience = new Promise((resolve) => setTimeout(resolve, WELCOME_DELAY_MILLISECONDS));
mount(App, { target: document.body, props: { launch: Promise.race([openAtLaunch(), patience]) } });
