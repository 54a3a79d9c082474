import type { Bytes, ProjectFiles } from './types.ts';

export type FileMap = Map<string, Bytes>;

export function memoryFiles(files: FileMap): ProjectFiles {
  return {
    read: (path) => files.get(path),
    list(folder) {
      const prefix = folder === '' ? '' : `${folder}/`;
      const entries = new Map<string, boolean>();
      for (const path of files.keys()) {
        if (!path.startsWith(prefix)) continue;
        const [name = '', ...rest] = path.slice(prefix.length).split('/');
        if (name !== '') entries.set(name, rest.length > 0);
      }
      return [...entries].map(([name, isFolder]) => ({ name, isFolder }));
    },
  };
}

/** The added files can be read, but are not listed. */
export function withFiles(files: ProjectFiles, added: FileMap): ProjectFiles {
  return { read: (path) => added.get(path) ?? files.read(path), list: (folder) => files.list(folder) };
}

export function encodeFiles(texts: Record<string, string>): FileMap {
  const encoder = new TextEncoder();
  return new Map(Object.entries(texts).map(([path, text]) => [path, encoder.encode(text)]));
}
