import { call } from '$/backend/transport';
import type { FixSafety } from '$/bindings/FixSafety';
import type { LintReport } from '$/bindings/LintReport';

/** With `fix`, the fixes that are at least that safe are written to the work tree. */
export const lintCatalog = (since: string | null, fix: FixSafety | null) =>
  call<LintReport>('lint_catalog', { since, fix });
