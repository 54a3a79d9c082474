import { readFileSync } from 'node:fs';
import { galleryNames } from '../../wasm/tools/gallery.ts';
import { filesIn } from '../../wasm/tools/steps.ts';
import { inRoot } from './support.js';

/** Each project's name, texts and manifest. */
export const gallery = galleryNames().map((name) => {
  const texts = Object.fromEntries(
    filesIn(`kernels/${name}`).map((path) => [path, readFileSync(inRoot(`kernels/${name}/${path}`), 'utf8')]),
  );
  return { name, texts, manifest: JSON.parse(texts['kernel.json']) };
});

export const isBuggy = ({ manifest }) => manifest.group === 'Find the bug';

export const findings = (report) => report.diagnostics.filter(({ severity }) => severity !== 'note');
