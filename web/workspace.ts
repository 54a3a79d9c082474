// One project as the user has it: its texts, and the choices that a run is made with.
import { encodeFiles, type FileMap } from '../wasm/engine/memory-files.ts';
import type { ManifestSummary, RunOptions } from '../wasm/engine/types.ts';

export interface GalleryProject {
  name: string;
  files: Record<string, string>;
}

const MANIFEST = 'kernel.json';

export class Workspace {
  readonly name: string;
  readonly title: string;
  readonly #original: Record<string, string>;
  texts: Record<string, string>;
  openFile: string;
  /** Empty for the project's own. */
  chip = '';
  settings: Record<string, string> = {};
  /** The last one that could be read. */
  manifest: ManifestSummary | undefined;

  constructor({ name, files }: GalleryProject) {
    const { title, sources } = JSON.parse(files[MANIFEST] ?? '{}');
    const rank = (path: string): number => (sources.includes(path) ? 0 : path === MANIFEST ? 2 : 1);
    this.name = name;
    this.title = title ?? name;
    this.#original = Object.fromEntries(Object.entries(files).sort(([a], [b]) => rank(a) - rank(b)));
    this.texts = this.#original;
    this.openFile = sources[0];
  }

  get isEdited(): boolean {
    return Object.entries(this.texts).some(([path, text]) => text !== this.#original[path]);
  }

  get files(): FileMap {
    return encodeFiles(this.texts);
  }

  get options(): RunOptions {
    return { chip: this.chip, set: this.settings };
  }

  edit(path: string, text: string): void {
    this.texts = { ...this.texts, [path]: text };
  }

  restore(): void {
    this.texts = this.#original;
    this.settings = {};
  }

  /** Returns whether it had to drop a setting whose parameter was edited away. */
  adopt(manifest: ManifestSummary): boolean {
    const names = new Set(manifest.parameters.map(({ name }) => name));
    const isGone = (name: string): boolean =>
      !names.has(name) && (this.manifest?.parameters ?? []).some((old) => old.name === name);
    const kept = Object.entries(this.settings).filter(([name]) => !isGone(name));
    const dropped = kept.length < Object.keys(this.settings).length;
    if (dropped) this.settings = Object.fromEntries(kept);
    this.manifest = manifest;
    return dropped;
  }
}
