/** Rows that were sent field by field, with each value once, as `src-tauri/src/packed.rs` does. */

export type Columns<T> = { [Field in keyof T]?: { values: T[Field][]; rows: number[] } };

/** Rows share the objects that were equal, so nothing may change them. */
export function rowsFrom<T>(columns: Columns<T>): T[] {
  const rows: Partial<T>[] = [];
  for (const field in columns) {
    const column = columns[field];
    column?.rows.forEach((position, row) => ((rows[row] ??= {})[field] = column.values[position]));
  }
  return rows as T[];
}
