import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { checkoutWith } from './support/checkout';
import { Sandbox } from './support/sandbox';
import { Window } from './support/window';

interface Dialect {
  dialect: string;
  file: string;
  /** The file is `before`, the entry and `after`. */
  parts: [before: string, entry: string, after: string];
  name: string;
  others?: Record<string, string>;
}

const DIALECTS: Dialect[] = [
  {
    dialect: 'TheRock',
    file: 'build_tools/github_actions/test_executable_scripts/test_hiptests.py',
    parts: ['GENERIC_TEST_TO_IGNORE = [\n', '    "Unit_Copy",  # hangs\n', '    "Unit_Fill",\n]\n'],
    name: 'Unit_Copy',
  },
  {
    dialect: 'test categories',
    file: 'projects/solver/test_categories.yaml',
    parts: [
      'test_categories:\n  quick:\n    test_patterns:\n      - "*"\n    exclude:\n',
      '      - "*Copy*"  # hangs\n',
      '      - "*Fill*"\n',
    ],
    name: '*Copy*',
  },
  {
    dialect: 'chipStar',
    file: 'tests/known_failures.yaml',
    parts: ['TOTAL_TESTS: 10\nANY:\n  ALL:\n', "    TestCopy: 'hangs'\n", "    TestFill: ''\n"],
    name: 'TestCopy',
  },
  {
    dialect: 'lit',
    file: 'test/CodeGen/copy.ll',
    parts: ['; RUN: opt %s\n\n; hangs\n', '; XFAIL: *\n', '\ndefine void @f() {}\n'],
    name: 'CodeGen/copy.ll',
    others: { 'test/lit.cfg': "config.suffixes = ['.ll']\n" },
  },
];

test.for(DIALECTS)(
  '$dialect is triaged with no settings',
  async ({ file, parts, name, others }) => {
    const sandbox = new Sandbox();
    const { dir } = checkoutWith(sandbox, { ...others, [file]: parts.join('') });
    const window = await Window.open(sandbox, dir, '--offline');
    await window.sees(name, '[role=grid]');
    await window.fill('Search', 'hangs');
    await window.seesTests(name);
    await window.sees(parts[1].trim().replace(/\s+/g, ' '), '[aria-label=Evidence]');

    await window.press('enter', 'e');
    await window.click('Review 1 in the tray');
    await window.click('Work tree');
    await window.submit();
    await window.sees('1 file written');
    const written = readFileSync(join(dir, file), 'utf8');
    expect(written).not.toContain(parts[1]);
    expect(written).toContain(parts[2]);
  },
);
