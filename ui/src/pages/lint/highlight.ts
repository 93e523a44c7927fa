import type { LintFinding } from '$/bindings/LintFinding';

/** The excerpt before, at and after the fault, which the engine places in bytes. */
export function splitAtFault({ excerpt, highlight }: Pick<LintFinding, 'excerpt' | 'highlight'>) {
  const bytes = new TextEncoder().encode(excerpt.text);
  const part = (start: number, end?: number) => new TextDecoder().decode(bytes.slice(start, end));
  return {
    before: part(0, highlight.start),
    fault: part(highlight.start, highlight.end),
    after: part(highlight.end).trimEnd(),
  };
}
