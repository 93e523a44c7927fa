/** A stand-in for the vendor's tool, on a machine with one gfx942. */

import { chmodSync, mkdirSync } from 'node:fs';
import type { Sandbox } from './sandbox';

const ROCMINFO = `#!/bin/sh
cat <<END
ROCk module version 6.12.12 is loaded
Runtime Version:  1.15
*******
Agent 1
*******
  Name:    gfx942
  Marketing Name:    AMD Instinct
END
`;

export function installGpu(sandbox: Sandbox): void {
  mkdirSync(sandbox.path('tools'));
  chmodSync(sandbox.write('tools/rocminfo', ROCMINFO), 0o755);
  sandbox.env.PATH = `${sandbox.path('tools')}:${sandbox.env.PATH}`;
}
