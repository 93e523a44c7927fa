import type { Preview } from '$/bindings/Preview';

export const cautionsOf = ({ blockers, bounces, warnings }: Preview): string[] => [
  ...blockers.map(({ test, target, why }) => `${test} will still not run on ${target}: ${why}`),
  ...bounces.map(({ sentence }) => sentence),
  ...warnings,
];
