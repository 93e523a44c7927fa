/** Follows a value that may change quickly, once it has held still for `milliseconds`. */
export class Settled<T> {
  current: T;

  constructor(value: () => T, milliseconds: number) {
    this.current = $state.raw(value());
    $effect(() => {
      const latest = value();
      const timer = setTimeout(() => (this.current = latest), milliseconds);
      return () => clearTimeout(timer);
    });
  }
}
