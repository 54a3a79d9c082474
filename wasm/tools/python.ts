// Packs all that Python needs: Pyodide, the tracing package, and the code that starts them.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { createTar } from 'nanotar';
import { PYTHON_TAR } from '../node/assets.ts';
import { filesIn, inRoot } from './steps.ts';

const PYODIDE_FILES = ['pyodide.mjs', 'pyodide.asm.mjs', 'pyodide.asm.wasm', 'python_stdlib.zip', 'pyodide-lock.json'];

export function buildPython(): void {
  const entry = (folder: string) => (name: string) => ({
    name,
    data: readFileSync(inRoot(`${folder}/${name}`)),
    attrs: { mtime: 0 },
  });
  const own = filesIn('wasm/python').filter((name) => name.endsWith('.py') || name === 'sandbox.js');
  const entries = [...PYODIDE_FILES.map(entry('node_modules/pyodide')), ...own.map(entry('wasm/python'))];
  mkdirSync(dirname(PYTHON_TAR), { recursive: true });
  writeFileSync(PYTHON_TAR, createTar(entries));
}
