import { createReadStream } from 'node:fs';
import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import { basename, dirname, extname, join, posix } from 'node:path';
import { pipeline } from 'node:stream';
import { statOf } from './disk-files.ts';

const CONTENT_TYPES: Record<string, string> = {
  '.css': 'text/css',
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript',
  '.json': 'application/json',
  '.md': 'text/plain; charset=utf-8',
  '.svg': 'image/svg+xml',
  '.txt': 'text/plain; charset=utf-8',
  '.wasm': 'application/wasm',
};

function fileFor(folder: string, url: string): string | undefined {
  try {
    const path = posix.normalize(decodeURIComponent(new URL(url, 'http://localhost').pathname));
    return join(folder, path.endsWith('/') ? `${path}index.html` : path);
  } catch {
    return undefined;
  }
}

export function sendFile(folder: string, request: IncomingMessage, response: ServerResponse): void {
  const file = fileFor(folder, request.url ?? '/');
  const stat = file === undefined ? undefined : statOf(file);
  if (file === undefined || !stat?.isFile()) {
    response.writeHead(404, { 'content-type': 'text/plain' }).end('Not found');
    return;
  }
  response.writeHead(200, {
    'content-type': CONTENT_TYPES[extname(file)] ?? 'application/octet-stream',
    'content-length': stat.size,
    // The name of an asset changes with its contents.
    'cache-control': basename(dirname(file)) === 'assets' ? 'max-age=31536000, immutable' : 'no-cache',
  });
  pipeline(createReadStream(file), response, () => {});
}

/** Serves a folder as any static host would. Port 0 takes a free one. */
export function serve(folder: string, host: string, port: number): Promise<Server> {
  const server = createServer((request, response) => sendFile(folder, request, response));
  return new Promise((resolve, reject) => server.on('error', reject).listen(port, host, () => resolve(server)));
}
