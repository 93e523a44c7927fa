export interface DiffLine {
  kind: 'file' | 'hunk' | 'added' | 'removed' | 'context';
  /** Its number in the old file, and in the new. */
  before?: number;
  after?: number;
  text: string;
}

const HUNK = /^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/;

/** Hunks are read by their lengths, because a removed `-- x` looks just like a file's header. */
export function diffLines(diff: string): DiffLine[] {
  const lines: DiffLine[] = [];
  let [before, after, beforeEnd, afterEnd] = [0, 0, 0, 0];
  for (const text of diff.split(/\r?\n/)) {
    const hunk = HUNK.exec(text);
    if (hunk) {
      [before, after] = [Number(hunk[1]), Number(hunk[3])];
      [beforeEnd, afterEnd] = [before + Number(hunk[2] ?? 1), after + Number(hunk[4] ?? 1)];
      lines.push({ kind: 'hunk', text });
    } else if (before >= beforeEnd && after >= afterEnd) {
      if (text.startsWith('+++ '))
        lines.push({ kind: 'file', text: text.replace(/^\S+ (b\/)?/, '') });
    } else if (text.startsWith('+')) {
      lines.push({ kind: 'added', after: after++, text });
    } else if (text.startsWith('-')) {
      lines.push({ kind: 'removed', before: before++, text });
    } else if (!text.startsWith('\\')) {
      lines.push({ kind: 'context', before: before++, after: after++, text });
    }
  }
  return lines;
}
