// npm's `prepare` hook, which builds the package for `npm pack` and for an install from git. npm also runs it for a
// plain install inside the checkout, and that must stay quick.
import { relative } from 'node:path';
import { fileURLToPath } from 'node:url';

const root = fileURLToPath(new URL('../..', import.meta.url));
const isInCheckout = !relative(root, process.env.INIT_CWD ?? root).startsWith('..');

if (!isInCheckout || ['pack', 'publish'].includes(process.env.npm_command ?? '')) {
  // These are the outer install's, and would send the build's own `npm ci` elsewhere.
  for (const name of ['global', 'prefix', 'location', 'dry_run']) delete process.env[`npm_config_${name}`];
  process.argv[2] = 'package';
  await import('./bootstrap.mjs');
}
