import type { Agenda } from '$/bindings/Agenda';
import { call } from './transport';

export const currentMeeting = () => call<Agenda | null>('current_meeting');
export const startMeeting = () => call<Agenda>('start_meeting');
export const meetingMinutes = () => call<string>('meeting_minutes');
export const endMeeting = () => call<string>('end_meeting');

/** Puts something that left the room, such as a pull request, into the minutes. */
export const recordInMinutes = (text: string, url: string | null) =>
  call<void>('record_in_minutes', { text, url });
