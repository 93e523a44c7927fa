import type { RichText } from '$/bindings/RichText';
import { call } from './transport';

export const readMarkdown = (text: string) => call<RichText>('read_markdown', { text });
