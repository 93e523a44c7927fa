/** A real GoogleTest program, and a checkout that turns its tests off. */

import { execFileSync } from 'node:child_process';
import { smallCheckout, type Checkout } from './checkout';
import type { Sandbox } from './sandbox';

const SOURCE = `#include <gtest/gtest.h>
#include <unistd.h>

TEST(Queue, Mended) {}
TEST(Queue, Wrong) { EXPECT_EQ(2 + 2, 5) << "<b>wrong sum</b>"; }
TEST(Queue, Skips) { GTEST_SKIP(); }
TEST(Queue, Hangs) {
  std::printf("waiting in process %d\\n", getpid());
  std::fflush(stdout);
  sleep(600);
}
`;

const FILE = 'projects/hip-tests/catch/config/configs/unit/queue.yaml';

export function gtestCheckout(sandbox: Sandbox): Checkout & { program: string } {
  const program = sandbox.path('queue-tests');
  const source = sandbox.write('queue.cpp', SOURCE);
  execFileSync('c++', ['-std=c++17', source, '-o', program, '-lgtest_main', '-lgtest', '-pthread']);

  const checkout = smallCheckout(sandbox);
  const entry = (name: string) => `  Queue.${name}:\n    <<: *level_2\n    disabled: [amd_linux]\n`;
  sandbox.write(
    `checkout/${FILE}`,
    `queue:\n${['Mended', 'Wrong', 'Skips', 'Hangs'].map(entry).join('')}`,
  );
  sandbox.git(checkout.dir, 'add', '.');
  sandbox.git(checkout.dir, 'commit', '--message=Add the queue tests');
  sandbox.git(checkout.dir, 'push');
  return { ...checkout, program };
}
