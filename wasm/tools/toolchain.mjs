// Finds or installs the compilers. Plain JavaScript, because it runs before the pinned Node exists.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';

const PREFIXES = {
  main: [
    'emscripten=4.0.9',
    'nodejs=26',
    'cmake=4',
    'ninja=1.13',
    'clang-tools=21',
    'fmt=12.2',
    'nlohmann_json=3.12',
    'doctest=2.5',
    'xsimd=14.2',
  ],
  // Emscripten's package pins binaryen 117, which fails at -O3.
  binaryen: ['binaryen=121'],
};

/** The first Node that runs TypeScript without flags, and has the sandbox for Python. */
const OLDEST_NODE = 25;

/**
 * @param {string} name
 * @returns {string | undefined}
 */
export function findOnPath(name) {
  const folders = (process.env.PATH ?? '').split(delimiter).filter(Boolean);
  return folders.map((folder) => join(folder, name)).find((path) => existsSync(path));
}

/** clang-tidy 22 skips system headers, which makes it several times faster. Only the linters need it. */
const LINT_PREFIXES = { tidy: ['clang-tools=22', 'clangxx=22'] };

/** For the tests, the linters and the wheel. */
const PYTHON_PREFIXES = {
  python: [
    ...['python=3.14', 'numpy=2', 'ruff=0.16', 'mypy=1.20', 'pytest=9', 'pip', 'python-build=1', 'hatchling=1'],
    // The tests hold what the product writes to these.
    ...['ml_dtypes=0.5', 'junitparser=4', 'actionlint=1.7'],
  ],
};

/** The oldest Node that the installed package takes. */
const OLD_NODE_PREFIXES = { node: ['nodejs=20'] };

/**
 * @param {string} name
 * @param {Record<string, string[]>} prefixes
 * @returns {string}
 */
function cacheFolder(name, prefixes) {
  const pins = createHash('sha256').update(JSON.stringify(prefixes)).digest('hex').slice(0, 12);
  const cache =
    process.env.AICORE_CACHE ?? join(process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache'), 'aicore-playground');
  return join(cache, `${name}-${pins}`);
}

/** @returns {string | undefined} */
function findConda() {
  const shellHooks = [process.env.MAMBA_EXE, process.env.CONDA_EXE].filter((path) => path && existsSync(path));
  return [...['micromamba', 'mamba', 'conda'].map(findOnPath), ...shellHooks].find(Boolean);
}

/**
 * @param {string} folder
 * @param {Record<string, string[]>} prefixes
 * @returns {boolean} False if it is missing and there is nothing to install it with.
 */
function ensureInstalled(folder, prefixes) {
  if (existsSync(join(folder, 'installed'))) return true;
  const conda = findConda();
  if (!conda) return false;
  console.error(`Installing tools into ${folder} (once; up to 2 GB)`);
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  for (const [name, packages] of Object.entries(prefixes)) {
    const options = ['create', '-y', '-q', '-p', join(folder, name), '--override-channels', '-c', 'conda-forge'];
    const { status } = spawnSync(conda, [...options, ...packages], { stdio: ['ignore', 2, 2] });
    if (status !== 0) throw new Error(`${conda} could not install ${packages.join(' ')}.`);
  }
  writeFileSync(join(folder, 'installed'), '');
  return true;
}

/** @returns {string} What goes before `clang-tidy` and `clang++`: a folder, or nothing for those on PATH. */
export function ensureLinter() {
  const folder = cacheFolder('linter', LINT_PREFIXES);
  return ensureInstalled(folder, LINT_PREFIXES) ? `${join(folder, 'tidy', 'bin')}/` : '';
}

/** @returns {string} What goes before `python3`, `ruff` and `mypy`: a folder, or nothing for those on PATH. */
export function ensurePython() {
  const folder = cacheFolder('python', PYTHON_PREFIXES);
  return ensureInstalled(folder, PYTHON_PREFIXES) ? `${join(folder, 'python', 'bin')}/` : '';
}

/** @returns {string | undefined} Its path, unless there is nothing to install it with. */
export function ensureOldNode() {
  const folder = cacheFolder('old-node', OLD_NODE_PREFIXES);
  return ensureInstalled(folder, OLD_NODE_PREFIXES) ? join(folder, 'node', 'bin', 'node') : undefined;
}

/** @returns {{ node: string, env: NodeJS.ProcessEnv }} */
function emsdkToolchain() {
  if (!findOnPath('emcmake')) {
    throw new Error('The build needs micromamba, mamba or conda on PATH, or else an activated emsdk with CMake.');
  }
  if (!findOnPath('cmake')) throw new Error('With an emsdk, the build also needs cmake on PATH.');
  if (Number.parseInt(process.versions.node, 10) < OLDEST_NODE) {
    throw new Error(`With an emsdk, the build needs Node ${OLDEST_NODE} or later; this is ${process.versions.node}.`);
  }
  return { node: process.execPath, env: process.env };
}

/**
 * The Node to run the build with, and an environment that has the compilers on its PATH.
 * @returns {{ node: string, env: NodeJS.ProcessEnv }}
 */
export function ensureToolchain() {
  const folder = cacheFolder('toolchain', PREFIXES);
  if (!ensureInstalled(folder, PREFIXES)) return emsdkToolchain();
  const bin = join(folder, 'main', 'bin');
  // An activated emsdk's settings would point the pinned Emscripten at another LLVM.
  const inherited = Object.entries(process.env).filter(([name]) => !/^(EM_|EMSDK)/.test(name));
  return {
    node: join(bin, 'node'),
    env: {
      ...Object.fromEntries(inherited),
      PATH: `${bin}${delimiter}${process.env.PATH}`,
      EM_BINARYEN_ROOT: join(folder, 'binaryen'),
      AICORE_TOOLCHAIN: join(folder, 'main'),
    },
  };
}
