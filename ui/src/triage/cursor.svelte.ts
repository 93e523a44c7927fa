/** The line that the keyboard is on, and the rows that are selected. */

import { rowsOf, type Line, type Row } from './arrange';

interface Table {
  readonly lines: Line[];
  /** Those of folded groups too. */
  readonly rows: Row[];
}

export class Cursor {
  readonly #table: () => Table;
  /** It follows its line. When that line leaves, it stays where the line was. */
  #place = $state.raw({ id: '', index: 0 });
  #selection = $state.raw<ReadonlySet<string>>(new Set());

  constructor(table: Table) {
    this.#table = () => table;
  }

  index = $derived.by(() => {
    const { lines } = this.#table();
    const found = this.#place.id ? lines.findIndex((line) => line.id === this.#place.id) : -1;
    return found >= 0 ? found : Math.max(0, Math.min(this.#place.index, lines.length - 1));
  });

  line: Line | undefined = $derived.by(() => this.#table().lines[this.index]);

  selected: Row[] = $derived.by(() =>
    this.#selection.size > 0 ? this.#table().rows.filter((row) => this.#selection.has(row.id)) : [],
  );

  chosen: Row[] = $derived(
    this.selected.length > 0 || !this.line ? this.selected : rowsOf(this.line),
  );

  moveTo(wanted: number) {
    const { lines } = this.#table();
    const index = Math.max(0, Math.min(wanted, lines.length - 1));
    this.#place = { id: lines[index]?.id ?? '', index };
  }

  toStart() {
    this.#place = { id: '', index: 0 };
  }

  /** Moves on once the chosen rows have been dealt with. */
  advance() {
    const done = new Set(this.chosen);
    const isDone = (line: Line) => rowsOf(line).every((row) => done.has(row));
    const next = this.#table().lines.findIndex(
      (line, index) => index >= this.index && !isDone(line),
    );
    if (next >= 0) this.moveTo(next);
    this.clearSelection();
  }

  /** Moves, and selects every row from here to there. */
  extendTo(index: number) {
    const [from, to] = [Math.max(0, Math.min(this.index, index)), Math.max(this.index, index)];
    this.select(
      this.#table()
        .lines.slice(from, to + 1)
        .filter((line) => line.kind === 'row'),
      true,
    );
    this.moveTo(index);
  }

  isSelected(rows: Row[]): boolean {
    return rows.length > 0 && rows.every((row) => this.#selection.has(row.id));
  }

  toggle(rows: Row[]) {
    this.select(rows, !this.isSelected(rows));
  }

  select(rows: Row[], selected: boolean) {
    const selection = new Set(this.#selection);
    for (const { id } of rows) {
      if (selected) selection.add(id);
      else selection.delete(id);
    }
    this.#selection = selection;
  }

  clearSelection() {
    this.#selection = new Set();
  }
}
