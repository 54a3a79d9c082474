#!/usr/bin/env node
// The installed `aicore` command.
import { main } from './cli.ts';

process.exitCode = await main(process.argv.slice(2));
