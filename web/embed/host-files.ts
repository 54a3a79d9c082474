// The files that a widget's page gives it. That page fetches them, so the playground itself asks no other origin.
import type { Bytes } from '../../wasm/engine/types.ts';

type Files = [string, Bytes][];

const NAMED_IN_MANIFEST = /"([^"\s]+\.(?:asc|cpp|cc|cxx|cce|h|npy|bin|csv|txt))"/g;
const INCLUDED = /^[ \t]*#[ \t]*include[ \t]*"(?!kernel_operator|tikicpulib|tik\.h|acl\/|\w+_api\/)([^"]+)"/gm;
const MOST_FILES = 200;

async function fetchBytes(url: URL): Promise<Bytes> {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url}: ${response.status}`);
  return new Uint8Array(await response.arrayBuffer());
}

/** A zip, or a source or manifest together with what it names in its own folder. */
export async function fetchedFiles(src: string): Promise<Files> {
  const first = new URL(src, document.baseURI);
  const folder = new URL('.', first).href;
  const pathOf = (url: URL): string => decodeURIComponent(url.href.slice(folder.length).replace(/[?#].*/, ''));
  const files = new Map([[pathOf(first), await fetchBytes(first)]]);
  const tried = new Set(files.keys());
  for (const [path, bytes] of files) {
    if (/\.(zip|npy|bin|csv|txt)$/.test(path)) continue;
    for (const [, name = ''] of new TextDecoder()
      .decode(bytes)
      .matchAll(path.endsWith('.json') ? NAMED_IN_MANIFEST : INCLUDED)) {
      const url = new URL(name, folder + path);
      if (!url.href.startsWith(folder) || tried.has(pathOf(url)) || tried.size > MOST_FILES) continue;
      tried.add(pathOf(url));
      // The run says so if a file that it needs is missing.
      await fetchBytes(url).then(
        (content) => files.set(pathOf(url), content),
        () => {},
      );
    }
  }
  return [...files];
}

function dedent(text: string): string {
  const indents = text.match(/^[ \t]*(?=\S)/gm) ?? [];
  const common = Math.min(...indents.map(({ length }) => length));
  return `${text.replace(new RegExp(`^[ \\t]{0,${common}}`, 'gm'), '').trim()}\n`;
}

/** Each `<script type="text/plain">` or `<pre>` is a file, named by its `data-file`. */
export function inlineFiles(element: HTMLElement): Files {
  const blocks = [...element.querySelectorAll<HTMLElement>(':scope > script[type="text/plain"], :scope > pre')];
  return blocks.map((block) => [block.dataset.file ?? 'main.asc', new TextEncoder().encode(dedent(block.textContent))]);
}
