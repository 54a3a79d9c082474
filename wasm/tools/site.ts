// Bundles the static site. Every URL in it is relative, and every large file is named by its contents.
import { createHash } from 'node:crypto';
import { cpSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { build } from 'vite';
import type { Download } from '../browser/download.ts';
import type { Assets } from '../browser/program-store.ts';
import { CORE_WASM, LLVM_WASM, PROGRAMS, SITE, SYSROOT_TAR } from '../node/assets.ts';
import { writeFiles } from '../node/disk-files.ts';
import { galleryNames } from './gallery.ts';
import { filesIn, inRoot } from './steps.ts';

const digestOf = (bytes: Buffer): string => createHash('sha256').update(bytes).digest('hex').slice(0, 12);

/** Compressing the compiler takes seconds, so the last result is kept. */
function gzipped(name: string, path: string): Buffer<ArrayBuffer> {
  const bytes = readFileSync(path);
  const [packed, stamp] = [inRoot(`build/assets/${name}.gz`), inRoot(`build/assets/${name}.digest`)];
  if (!existsSync(stamp) || readFileSync(stamp, 'utf8') !== digestOf(bytes)) {
    writeFileSync(packed, gzipSync(bytes));
    writeFileSync(stamp, digestOf(bytes));
  }
  return readFileSync(packed);
}

function galleryProjects(): { name: string; files: Record<string, string> }[] {
  return galleryNames().map((name) => {
    const texts = filesIn(`kernels/${name}`).map((file) => [
      file,
      readFileSync(inRoot(`kernels/${name}/${file}`), 'utf8'),
    ]);
    return { name, files: Object.fromEntries(texts) };
  });
}

export async function bundleSite(): Promise<void> {
  const extraFiles = new Map<string, Buffer<ArrayBuffer>>();
  const add = (name: string, extension: string, bytes: Buffer<ArrayBuffer>): Download => {
    const url = `assets/${name}-${digestOf(bytes)}.${extension}`;
    extraFiles.set(url, bytes);
    return { url, bytes: bytes.length };
  };
  const programs = filesIn(PROGRAMS).map((file) => [
    file.replace('.wasm', ''),
    add('program', 'wasm', readFileSync(join(PROGRAMS, file))).url,
  ]);
  const assets: Assets = {
    model: add('model', 'wasm', readFileSync(CORE_WASM)).url,
    // Not .gz, which some servers would unpack on the way.
    llvm: add('compiler', 'bin', gzipped('llvm', LLVM_WASM)),
    sysroot: add('sysroot', 'bin', gzipped('sysroot', SYSROOT_TAR)),
    programs: Object.fromEntries(programs),
  };
  const common = { configFile: false, root: inRoot('web'), base: './', logLevel: 'error' } as const;
  await build({
    ...common,
    define: { ASSETS: JSON.stringify(assets), GALLERY: JSON.stringify(galleryProjects()) },
    worker: { format: 'es' },
    build: { outDir: SITE, emptyOutDir: true, license: { fileName: 'licenses/bundled.txt' } },
  });
  await build({
    ...common,
    build: {
      outDir: SITE,
      emptyOutDir: false,
      lib: { entry: 'widget.ts', name: 'aicore', formats: ['iife'], fileName: () => 'widget.js' },
    },
  });
  writeFiles(SITE, extraFiles);
  mkdirSync(join(SITE, 'licenses'), { recursive: true });
  cpSync(inRoot('LICENSE'), join(SITE, 'licenses/LICENSE.txt'));
  cpSync(inRoot('docs/third-party-notices.md'), join(SITE, 'licenses/third-party-notices.txt'));
}
