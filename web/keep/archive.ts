// A project as a zip: its folder as the command line takes it, and the page's choices in a file beside kernel.json.
import { unzipSync, zipSync } from 'fflate';
import type { Bytes } from '../../wasm/engine/types.ts';
import { t } from '../i18n.ts';
import { bytesOf, type Content, choicesIn, isRecord, type Project, textOr } from '../project.ts';

export const CHOICES_FILE = 'playground.json';
const VERSION = 1;

export function zipProject({ name, base, files, ...rest }: Project): Bytes {
  const choices = `${JSON.stringify({ version: VERSION, name, base, ...choicesIn(rest) }, null, 2)}\n`;
  const folder = base || 'project';
  const entries = [...files, [CHOICES_FILE, choices] as const];
  return zipSync(
    Object.fromEntries(entries.map(([path, content]) => [`${folder}/${path}`, bytesOf(content)])),
  ) as Bytes;
}

export function readChoicesFile(content: Content): Omit<Project, 'files'> {
  let saved: unknown;
  try {
    saved = JSON.parse(textOr(content));
  } catch {}
  if (!isRecord(saved) || typeof saved.version !== 'number')
    throw new Error(
      t('{name} is damaged. Remove it to open the project without its settings.', { name: CHOICES_FILE }),
    );
  if (saved.version !== VERSION) throw new Error(t('A newer release of the playground saved this. Reload the page.'));
  return { name: textOr(saved.name), base: textOr(saved.base), ...choicesIn(saved) };
}

/** Without the UTF-8 flag, a name's bytes come as Latin-1. They are still UTF-8 from macOS, and GBK from Windows. */
function repairName(name: string): string {
  if (/[^\0-\xff]/.test(name)) return name;
  const bytes = Uint8Array.from(name, (char) => char.charCodeAt(0));
  for (const encoding of ['utf-8', 'gb18030']) {
    try {
      return new TextDecoder(encoding, { fatal: true }).decode(bytes);
    } catch {}
  }
  return name;
}

/** `admit` sees each file before it is unpacked, and may throw. */
export function unzip(name: string, zip: Bytes, admit: (path: string, bytes: number) => boolean): [string, Bytes][] {
  try {
    const files = unzipSync(zip, {
      filter: (file) => !/[/\\]$/.test(file.name) && admit(file.name, file.originalSize),
    });
    return Object.entries(files).map(([path, bytes]) => [repairName(path), bytes as Bytes]);
  } catch (error) {
    if (!(error instanceof Error && 'code' in error)) throw error;
    throw new Error(
      t('{name} cannot be unpacked. It is damaged, or has a password or an unusual compression.', { name }),
    );
  }
}
