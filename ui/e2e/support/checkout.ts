/** Checkouts to open, each with a bare repository as its `origin`. */

import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Sandbox } from './sandbox';

export interface Checkout {
  dir: string;
  origin: string;
}

const CONFIGS = 'projects/hip-tests/catch/config/configs';

export const MEMORY_FILE = `${CONFIGS}/unit/memory.yaml`;

const FILES = {
  [`${CONFIGS}/definitions.yaml`]: 'definitions:\n  level_2: &level_2\n    level: 2\n',
  [MEMORY_FILE]: `memory:
  Unit_Alloc_Huge:
    <<: *level_2
    # (amd_linux) SWDEV-410001: runs out of memory
    # (amd_windows) SWDEV-410002: hangs the driver
    disabled: [amd_linux, amd_windows]
  Unit_Alloc_Small: *level_2
  Unit_Copy_Async:
    <<: *level_2
    # SWDEV-410003: <img src=x> wrong bytes at the end
    disabled: [amd_linux]
  Unit_Copy_Peer:
    <<: *level_2
    # SWDEV-410003: wrong bytes between devices
    disabled: [amd_linux]
  Unit_Free_Twice:
    <<: *level_2
    disabled: [amd_linux]
  Unit_Pool_Trim:
    <<: *level_2
    disabled: [amd_windows]
`,
};

/** Five tests with six disables between them. */
export const smallCheckout = (sandbox: Sandbox): Checkout => checkoutWith(sandbox, FILES);

export function checkoutWith(sandbox: Sandbox, files: Record<string, string>): Checkout {
  const source = sandbox.path('source');
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(source, path)), { recursive: true });
    writeFileSync(join(source, path), text);
  }
  sandbox.git(source, 'init', '--initial-branch=develop');
  sandbox.git(source, 'add', '.');
  sandbox.git(source, 'commit', '--message=Add the tests');
  return checkoutOf(sandbox, source);
}

const corpus = process.env.UNSKIP_CORPUS ?? join(import.meta.dirname, '../../../../shared/corpus');

export const hasCorpus = existsSync(corpus);

export const corpusCheckout = (sandbox: Sandbox): Checkout =>
  checkoutOf(sandbox, join(corpus, 'catalogs/hip-tests.bundle'));

function checkoutOf(sandbox: Sandbox, source: string): Checkout {
  const [origin, dir] = [sandbox.path('kernels.git'), sandbox.path('checkout')];
  sandbox.git(sandbox.dir, 'clone', '--bare', source, origin);
  sandbox.git(origin, 'config', 'uploadpack.allowFilter', 'true');
  sandbox.git(sandbox.dir, 'clone', origin, dir);
  return { dir, origin };
}
