import FileUp from '@lucide/svelte/icons/file-up';
import FolderUp from '@lucide/svelte/icons/folder-up';
import ListChecks from '@lucide/svelte/icons/list-checks';
import ScanSearch from '@lucide/svelte/icons/scan-search';
import type { Page } from '$/shell/navigation.svelte';
import { acceptDrops, importFolder, importReports, inspectReport } from './files.svelte';

export const results: Page = {
  id: 'results',
  title: 'Results',
  icon: ListChecks,
  key: 'r',
  load: () => import('./ResultsPage.svelte'),
  commands: [
    { title: 'Import reports or logs…', icon: FileUp, run: importReports },
    { title: 'Import a folder of reports…', icon: FolderUp, run: importFolder },
    { title: 'Inspect a report…', icon: ScanSearch, run: inspectReport },
  ].map((command) => ({ ...command, section: 'Results' })),
  watch: acceptDrops,
};
