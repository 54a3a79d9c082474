// Bundles the static site. Every URL in it is relative, and every large file is named by its contents.
import { createHash } from 'node:crypto';
import { cpSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { build } from 'vite';
import type { Download } from '../browser/download.ts';
import type { Assets } from '../browser/program-store.ts';
import { Core } from '../engine/core.ts';
import type { Operation } from '../engine/types.ts';
import {
  CORE_WASM,
  GENERATOR_WASM,
  LLVM_WASM,
  PROGRAMS,
  PYTHON_TAR,
  readKnownInputs,
  SITE,
  SYSROOT_TAR,
} from '../node/assets.ts';
import { writeFiles } from '../node/save-files.ts';
import { galleryNames } from './gallery.ts';
import { exampleTexts, latestBase } from './link-bases.mjs';
import { manualFiles } from './manual.ts';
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

async function modelTables(): Promise<{ OPERATIONS: Operation[]; CHIPS: string[] }> {
  const core = await Core.create(new WebAssembly.Module(readFileSync(CORE_WASM)));
  core.exports.aicore_describe_operations();
  return { OPERATIONS: core.json('operations'), CHIPS: core.json('chips') };
}

const COMMON = { configFile: false, root: inRoot('web'), base: './', logLevel: 'error' } as const;

const constants = (values: Record<string, unknown>): Record<string, string> =>
  Object.fromEntries(Object.entries(values).map(([name, value]) => [name, JSON.stringify(value)]));

/** A classic script, under a name that stays. */
async function bundleScript(entry: string, values: Record<string, unknown> = {}): Promise<void> {
  await build({
    ...COMMON,
    define: constants(values),
    build: {
      outDir: SITE,
      emptyOutDir: false,
      copyPublicDir: false,
      lib: { entry, name: 'aicore', formats: ['iife'], fileName: () => `${basename(entry, '.ts')}.js` },
    },
  });
}

export async function bundleSite(): Promise<void> {
  const extraFiles = new Map<string, Buffer<ArrayBuffer>>();
  const add = (name: string, extension: string, bytes: Buffer<ArrayBuffer>): Download => {
    const url = `assets/${name}-${digestOf(bytes)}.${extension}`;
    extraFiles.set(url, bytes);
    return { url, bytes: bytes.length };
  };
  const programs = filesIn(PROGRAMS)
    .filter((file) => file.endsWith('.wasm'))
    .map((file) => [file.replace('.wasm', ''), add('program', 'wasm', readFileSync(join(PROGRAMS, file))).url]);
  const assets: Assets = {
    model: add('model', 'wasm', readFileSync(CORE_WASM)).url,
    generator: add('generator', 'wasm', readFileSync(GENERATOR_WASM)).url,
    // Not .gz, which some servers would unpack on the way.
    llvm: add('compiler', 'bin', gzipped('llvm', LLVM_WASM)),
    sysroot: add('sysroot', 'bin', gzipped('sysroot', SYSROOT_TAR)),
    python: add('python', 'bin', gzipped('python', PYTHON_TAR)),
    programs: Object.fromEntries(programs),
    inputs: readKnownInputs(),
  };
  writeFileSync(inRoot('build/assets/site.json'), JSON.stringify(assets));
  const names = galleryNames();
  await build({
    ...COMMON,
    define: constants({
      ASSETS: assets,
      GALLERY: names.map((name) => ({ name, files: exampleTexts(name) })),
      LINK_BASES: Object.fromEntries(names.map((name) => [name, latestBase(name)])),
      ...(await modelTables()),
    }),
    worker: { format: 'es' },
    build: { outDir: SITE, emptyOutDir: true, license: { fileName: 'licenses/bundled.txt' } },
  });
  await bundleScript('embed/widget.ts');
  writeFiles(SITE, new Map([...extraFiles, ...manualFiles()]));
  cpSync(inRoot('LICENSE'), join(SITE, 'licenses/LICENSE.txt'));
  cpSync(inRoot('docs/third-party-notices.md'), join(SITE, 'licenses/third-party-notices.txt'));
  cpSync(inRoot('wasm/python/frame.html'), join(SITE, 'python.html'));
  const onDemand = [assets.llvm.url, assets.sysroot.url, assets.python.url, 'python.html'];
  const offline = filesIn(SITE).filter((path) => !onDemand.includes(path));
  const release = digestOf(Buffer.concat(offline.map((path) => readFileSync(join(SITE, path)))));
  await bundleScript('storage/service-worker.ts', { FILES: offline, RELEASE: release });
}
