// The product as it is installed outside the checkout.
import assert from 'node:assert/strict';
import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, delimiter, dirname, join } from 'node:path';
import { test } from 'node:test';
import { ensureOldNode, ensurePython } from '../../wasm/tools/toolchain.mjs';
import { gallery, isBuggy } from './gallery.js';
import { inRoot, scratchFolder } from './support.js';

const USER_PROGRAM = `import { run, sweep } from 'aicore-playground';
const { report, tensors } = await run(${JSON.stringify(inRoot('kernels/add'))}, { set: { totalLength: 4096 } });
const { runs } = await sweep(${JSON.stringify(inRoot('kernels/add'))}, { vary: { tileNum: [4, 7] }, jobs: 1 });
// @ts-expect-error: a status is text.
const wrong: number = report.status;
console.log(JSON.stringify([wrong, tensors[2]?.shape, runs.map(({ status }) => status)]));
`;

test('the tarball gives the command, the site and a typed API', async (context) => {
  const cwd = scratchFolder(context, {
    'package.json': '{"type": "module"}',
    'main.asc': 'int main() { printf("%d", 6 * 7); }',
    'user-kernel.asc':
      '#include "kernel_operator.h"\n__global__ __mix__(0, 1) void k() { AscendC::SyncAll(); }\nint main() { k<<<4>>>(); }',
    'user.ts': USER_PROGRAM,
    'script.py': 'from tbe import tik\ntik.Tik()\nprint(6 * 7)',
  });
  const output = (program, ...args) => execFileSync(program, args, { cwd, encoding: 'utf8' });
  output('npm', 'pack', '--silent', inRoot(''));
  const tarball = readdirSync(cwd).find((name) => name.endsWith('.tgz'));
  output('npm', 'install', '--silent', '--offline', '--no-audit', `./${tarball}`);
  const aicore = join(cwd, 'node_modules/.bin/aicore');
  assert.equal(JSON.parse(output(aicore, 'run', 'main.asc', '--json')).stdout, '42');
  assert.equal(JSON.parse(output(aicore, 'run', 'script.py', '--json')).stdout, '42\n');
  assert.deepEqual(JSON.parse(output(process.execPath, 'user.ts')), ['ok', [4096], ['ok', 'fault']]);
  output(
    process.execPath,
    inRoot('node_modules/typescript/bin/tsc'),
    ...'--noEmit --strict --module nodenext user.ts'.split(' '),
  );

  const oldNode = ensureOldNode();
  await context.test('on Node 20', { skip: !oldNode && 'there is no conda to install it with' }, () => {
    const statusOf = (path) => JSON.parse(spawnSync(oldNode, [aicore, 'run', path, '--json'], { cwd }).stdout).status;
    assert.equal(statusOf('user-kernel.asc'), 'ok');
    for (const project of gallery) {
      const needsPython = Object.keys(project.texts).some((name) => name.endsWith('.py'));
      const expected = needsPython ? 'unsupported' : isBuggy(project) ? 'fault' : 'ok';
      assert.equal(statusOf(inRoot(`kernels/${project.name}`)), expected, project.name);
    }
  });

  output(aicore, 'init', 'main.asc');
  const include = join(cwd, 'node_modules/aicore-playground/dist/include');
  assert.ok(
    readFileSync(join(cwd, '.clangd'), 'utf8').includes(include) && existsSync(join(include, 'kernel_operator.h')),
  );

  const server = spawn(aicore, ['serve', '--port', '0'], { cwd });
  context.after(() => server.kill());
  const [url] = /http\S+/.exec(String(await once(server.stdout, 'data')));
  assert.match(await (await fetch(`${url}widget.js`)).text(), /aicore-playground/);
});

test('the wheel takes a newcomer through docs/testing.md, and passes its own tests and its example', (context) => {
  const page = readFileSync(inRoot('docs/testing.md'), 'utf8');
  const blocks = (language) =>
    [...page.matchAll(new RegExp(`\`\`\`${language}\\n(.*?)\`\`\``, 'gs'))].map(([, text]) => text);
  const top = scratchFolder(context, { 'repository/test_my_add.py': blocks('python')[0] });
  const cwd = join(top, 'repository');
  for (const part of ['op_host', 'op_kernel'])
    cpSync(inRoot(`kernels/add_operator/${part}`), join(cwd, 'my_add', part), { recursive: true });
  const wheel = execFileSync('npm', ['run', '-s', 'wheel'], {
    cwd: inRoot(''),
    encoding: 'utf8',
    stdio: ['ignore', 'pipe', 'ignore'],
  }).trim();
  mkdirSync(join(cwd, 'tools'));
  cpSync(wheel, join(cwd, 'tools', basename(wheel)));
  execFileSync(`${ensurePython()}python3`, [
    '-m',
    'venv',
    '--without-pip',
    '--system-site-packages',
    join(top, 'venv'),
  ]);
  const PATH = [join(top, 'venv/bin'), dirname(process.execPath), process.env.PATH].join(delimiter);
  const env = { ...process.env, PATH, PIP_NO_INDEX: '1', PYTHONDONTWRITEBYTECODE: '1', GITHUB_WORKSPACE: cwd };
  const shell = (script) => spawnSync('bash', ['-e', '-c', script], { cwd, env, encoding: 'utf8' });
  const passes = (script) => {
    const { status, stdout, stderr } = shell(script);
    assert.equal(status, 0, `${script}\n${stdout}${stderr}`);
    return stdout;
  };

  assert.match(blocks('sh').map(passes).join(''), /ok on the 910b.* 5 passed.*100 of 100 cases passed/s);
  const job = /run: >\n(.*)/s
    .exec(blocks('yaml')[0])[1]
    .replace(/\s+/g, ' ')
    .replace(/\$\{\{ matrix\.(\w+) \}\}/g, (_, name) => ({ chip: '950', shard: '2' })[name]);
  assert.equal(passes(job), '');
  passes(`python3 -m pytest -q -p no:cacheprovider '${inRoot('tests/python')}' '${inRoot('docs/examples/pytest')}'`);

  const kernel = join(cwd, 'my_add/op_kernel/add_custom.cpp');
  writeFileSync(
    kernel,
    readFileSync(kernel, 'utf8').replace(
      'DataCopyPad(zGm[start], z, Extent(length))',
      'DataCopy(zGm[start], z, length)',
    ),
  );
  assert.match(shell('python3 -m pytest').stdout, /Fault: .*error\[.*\| DataCopy\(zGm\[start\], z, length\)/s);
  assert.match(shell(job).stdout, /^::error file=my_add\/op_kernel\/add_custom\.cpp,line=\d+,/m);
});
