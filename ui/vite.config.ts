import { fileURLToPath } from 'node:url';
import { svelte } from '@sveltejs/vite-plugin-svelte';
import { defineConfig } from 'vitest/config';
import { settingsKeys } from './settings-keys.ts';

export default defineConfig({
  plugins: [svelte(), settingsKeys()],
  resolve: { alias: { $: fileURLToPath(new URL('src', import.meta.url)) } },
  server: { port: 1420, strictPort: true },
  // The content security policy allows no `data:` address, so no asset may be inlined.
  build: { assetsInlineLimit: 0, reportCompressedSize: false },
  test: { testTimeout: 180_000, hookTimeout: 180_000 },
});
