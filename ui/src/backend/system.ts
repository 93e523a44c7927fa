import { call } from './transport';

export const openLink = (url: string) => call<void>('open_link', { url });
export const pickFolder = (title: string) => call<string | null>('pick_folder', { title });
export const pickFiles = (title: string) => call<string[]>('pick_files', { title });
export const pickSavePath = (name: string) => call<string | null>('pick_save_path', { name });
export const notify = (title: string, body: string) => call<void>('notify', { title, body });

/** Asks where to save, and gives that path unless the user cancelled. */
export const saveText = (name: string, text: string) =>
  call<string | null>('save_text', { name, text });
