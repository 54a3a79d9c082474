import {
  CORE_WASM,
  FRONT_END_WASM,
  GENERATOR_WASM,
  PROGRAMS,
  PYTHON_TAR,
  SDK_TAR,
  SITE,
  SYSROOT_TAR,
} from '../node/assets.ts';
import { buildWithCmake, narrowMemory } from './cmake.ts';
import { buildGallery, clearPrograms } from './gallery.ts';
import { buildPython } from './python.ts';
import { pathsIn, step } from './steps.ts';
import { buildSdk, packSysroot } from './sysroot.ts';

/** All that the command line needs. Returns the stamp that covers it. */
export async function buildEngine(): Promise<string> {
  const modelInputs = [
    'CMakeLists.txt',
    'core',
    'wasm/frontend',
    'wasm/generator',
    ...pathsIn('wasm', /^wasm\/[^/]+$/),
  ];
  const core = await step('model', modelInputs, CORE_WASM, () => {
    buildWithCmake('wasm');
    narrowMemory('build/wasm/core.wasm', CORE_WASM);
    narrowMemory('build/wasm/frontend.wasm', FRONT_END_WASM);
    narrowMemory('build/wasm/generator.wasm', GENERATOR_WASM);
  });
  const sdkInputs = [
    'core/sdk',
    'wasm/program',
    'wasm/engine/commands.ts',
    'wasm/tools/sysroot.ts',
    'wasm/tools/system-files.ts',
    'wasm/tools/macro-headers.ts',
    'package-lock.json',
  ];
  const sdk = await step('SDK', sdkInputs, SDK_TAR, buildSdk);
  await step('archive of both', [core, sdk], SYSROOT_TAR, packSysroot);
  await step('Python archive', ['wasm/python', 'wasm/tools/python.ts', 'package-lock.json'], PYTHON_TAR, buildPython);
  // A program's key covers its sources, but not what builds it.
  const folder = await step('folder of programs', [core, sdk, 'wasm/engine'], PROGRAMS, clearPrograms);
  return step('gallery', [folder, 'kernels', 'wasm/tools/gallery.ts'], PROGRAMS, buildGallery);
}

export async function buildSite(): Promise<void> {
  const engine = await buildEngine();
  const inputs = [engine, 'web', 'wasm/browser', 'wasm/python', 'wasm/tools', 'docs', 'LICENSE'];
  await step('site', inputs, SITE, async () => (await import('./site.ts')).bundleSite());
}
