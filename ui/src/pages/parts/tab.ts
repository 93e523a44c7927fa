import { navigation } from '$/shell/navigation.svelte';

/** The tab of the present page, which is its subject, so that other pages can lead to one. */
export function tabAmong<T extends string>(tabs: Record<T, unknown>) {
  const ids = Object.keys(tabs) as T[];
  return {
    get current(): T {
      return ids.find((id) => id === navigation.subject) ?? (ids[0] as T);
    },
    set current(id: T) {
      navigation.subject = id;
    },
  };
}
