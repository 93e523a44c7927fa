import '@fontsource-variable/inter';
import '@fontsource-variable/jetbrains-mono';
import './design/tokens.css';
import './design/base.css';
import { mount } from 'svelte';
import App from './App.svelte';
import { toasts } from './shell/toasts.svelte';
import { openAtLaunch } from './welcome/opening';

addEventListener('unhandledrejection', (event) => toasts.fail(event.reason));

mount(App, { target: document.body });
void openAtLaunch();
