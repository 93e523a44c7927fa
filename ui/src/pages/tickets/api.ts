import { call, callWatched, type Watcher } from '$/backend/transport';
import type { Change } from '$/bindings/Change';
import type { CommentDraft } from '$/bindings/CommentDraft';
import type { CommentRequest } from '$/bindings/CommentRequest';
import type { CsvImport } from '$/bindings/CsvImport';
import type { CsvOptions } from '$/bindings/CsvOptions';
import type { Decision } from '$/bindings/Decision';
import type { FiledTicket } from '$/bindings/FiledTicket';
import type { FilingRequest } from '$/bindings/FilingRequest';
import type { LinkSuggestion } from '$/bindings/LinkSuggestion';
import type { TicketDraft } from '$/bindings/TicketDraft';
import type { TicketHit } from '$/bindings/TicketHit';
import type { TicketPage } from '$/bindings/TicketPage';
import type { TicketRemoteLink } from '$/bindings/TicketRemoteLink';
import type { TicketRow } from '$/bindings/TicketRow';
import type { TrackerOutcome } from '$/bindings/TrackerOutcome';

export const listTickets = () => call<TicketRow[]>('list_tickets');
export const searchTickets = (text: string, limit: number) =>
  call<TicketHit[]>('search_tickets', { text, limit });
export const ticketPage = (key: string) => call<TicketPage>('ticket_page', { key });
export const refreshTicket = (watcher: Watcher, key: string) =>
  callWatched<TrackerOutcome[]>('refresh_ticket', watcher, { key });
export const importTickets = (watcher: Watcher, path: string, options: CsvOptions) =>
  callWatched<CsvImport>('import_tickets', watcher, { path, options });

export const suggestedLinks = (branch?: string) =>
  call<LinkSuggestion[]>('suggested_links', { branch });
export const acceptLinks = (suggestions: LinkSuggestion[]) =>
  call<Decision[]>('accept_links', { suggestions });
export const unwrittenLinks = (branch?: string) => call<Change[]>('unwritten_links', { branch });

export const previewTicket = (request: FilingRequest) =>
  call<TicketDraft>('preview_ticket', { request });
export const fileTicket = (watcher: Watcher, request: FilingRequest) =>
  callWatched<FiledTicket>('file_ticket', watcher, { request });
export const previewComment = (request: CommentRequest) =>
  call<CommentDraft>('preview_comment', { request });
export const postComment = (watcher: Watcher, request: CommentRequest) =>
  callWatched<string>('post_comment', watcher, { request });
export const previewRemoteLink = (key: string, link: TicketRemoteLink) =>
  call<TicketRemoteLink>('preview_remote_link', { key, link });
export const addRemoteLink = (watcher: Watcher, key: string, link: TicketRemoteLink) =>
  callWatched<TicketRemoteLink>('add_remote_link', watcher, { key, link });
