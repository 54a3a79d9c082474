// Messages between the widget and its frame. Each carries `aicore: 1`, the protocol's version.
import type { Bytes, Report } from '../../wasm/engine/types.ts';

export const PROTOCOL = 1;

/** `query` holds the widget's attributes, which are spelled as the page's query string is. */
export type ToFrame =
  | { type: 'open'; query: string; files: [string, Bytes][] }
  | { type: 'choose'; query: string }
  | { type: 'fail'; reason: string }
  | { type: 'run' };

export type ToHost =
  { type: 'hello' } | { type: 'edit'; detail: { files: Record<string, string> } } | { type: 'result'; detail: Report };
