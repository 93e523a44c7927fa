/** Real Catch2 programs, with a disabled test of every fate. */

import { execFileSync } from 'node:child_process';
import { mkdirSync, rmSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Sandbox } from './sandbox';

const SOURCE = resolve(import.meta.dirname, '../../../crates/testkit/src/programs/six.cpp');

export type Fates = Record<
  'MENDED' | 'FLAKY' | 'BROKEN' | 'SKIPPING' | 'VICTIM' | 'UNLOADABLE',
  string
>;

/** Gives their folder. */
export function buildSixFates(sandbox: Sandbox, names: Fates): string {
  const cwd = sandbox.path('programs');
  mkdirSync(cwd);
  const compile = (...args: string[]) => execFileSync('c++', ['-std=c++17', ...args], { cwd });
  const defines = Object.entries(names).map(([fate, name]) => `-D${fate}="${name}"`);
  const program = [...defines, SOURCE, '-lCatch2WithMain'];
  compile(...program, '-o', 'MemoryTest');

  const library = sandbox.write('runtime.cpp', 'int runtime() { return 0; }');
  compile('-shared', '-fPIC', library, '-o', 'libruntime.so');
  compile(...program, '-DWITH_LIBRARY', '-L.', '-lruntime', '-o', 'ModuleTest');
  rmSync(sandbox.path('programs/libruntime.so'));
  sandbox.env.STATE_DIR = sandbox.dir;
  return cwd;
}
