import { mkdirSync, readdirSync, readFileSync, type Stats, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { FileMap } from '../engine/memory-files.ts';
import type { ProjectFiles } from '../engine/types.ts';

function orElse<T>(attempt: () => T, fallback: T): T {
  try {
    return attempt();
  } catch {
    return fallback;
  }
}

export function statOf(path: string): Stats | undefined {
  return orElse(() => statSync(path), undefined);
}

/** A folder as a project. What cannot be read is not there, and nor are pipes and devices, which could block. */
export function diskFiles(root: string): ProjectFiles {
  return {
    read: (path) =>
      statOf(join(root, path))?.isFile() ? orElse(() => readFileSync(join(root, path)), undefined) : undefined,
    list: (folder) =>
      orElse(() => readdirSync(join(root, folder)), []).flatMap((name) => {
        const stat = statOf(join(root, folder, name));
        return stat?.isFile() || stat?.isDirectory() ? [{ name, isFolder: stat.isDirectory() }] : [];
      }),
  };
}

export function writeFiles(root: string, files: FileMap): void {
  for (const [path, bytes] of files) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), bytes);
  }
}
