import Ban from '@lucide/svelte/icons/ban';
import FileUp from '@lucide/svelte/icons/file-up';
import Link from '@lucide/svelte/icons/link';
import Pencil from '@lucide/svelte/icons/pencil';
import PencilLine from '@lucide/svelte/icons/pencil-line';
import Ticket from '@lucide/svelte/icons/ticket';
import TicketPlus from '@lucide/svelte/icons/ticket-plus';
import { onAnyChosen, onChosen } from '$/decide/chosen';
import type { Page } from '$/shell/navigation.svelte';
import { isDisable } from '$/triage/item';
import {
  fileTicketFor,
  importExport,
  markUnsupported,
  reviewSuggestions,
  reword,
  writeLinks,
} from './actions';

export const tickets: Page = {
  id: 'tickets',
  title: 'Tickets',
  icon: Ticket,
  key: 'i',
  load: () => import('./TicketsPage.svelte'),
  commands: [
    {
      title: 'Import a Jira export…',
      icon: FileUp,
      cli: 'unskip ticket import',
      run: () => importExport(),
    },
    { title: 'Review suggested links', icon: Link, run: reviewSuggestions },
    { title: 'Write links into the catalog', icon: PencilLine, run: writeLinks },
  ].map((command) => ({ ...command, section: 'Tickets' })),
  decisions: [
    {
      title: 'File a ticket…',
      icon: TicketPlus,
      keys: ['c'],
      ...onAnyChosen(fileTicketFor),
    },
    { title: 'Reword the reason…', icon: Pencil, keys: ['w'], ...onChosen(isDisable, reword) },
    { title: 'Mark as unsupported…', icon: Ban, ...onChosen(isDisable, markUnsupported) },
  ],
};
