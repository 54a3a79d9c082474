// The line that says where a long run is. It shares the terminal with what the program prints.
import type { Position } from '../engine/types.ts';
import { inert, showProgress } from './terminal.ts';

const QUIET_MS = 1000;

function positionText({ file, line, launch }: Position): string {
  if (!launch) return `host code, at ${file}:${line}`;
  const { kernel, number, endedBlocks, blocks } = launch;
  return `${kernel}, launch ${number}: ${endedBlocks} of ${blocks} blocks ended, at ${file}:${line}`;
}

export class RunProgress {
  readonly #started = performance.now();
  #isShown = false;
  /** Progress would erase a line that the program has yet to finish. */
  #isInLine = false;

  show(position: Position): void {
    const elapsed = performance.now() - this.#started;
    if (this.#isInLine || elapsed < QUIET_MS) return;
    const text = inert(`${Math.floor(elapsed / 1000)} s: ${positionText(position)}`);
    // A line that wraps could not be replaced.
    showProgress(text.slice(0, (process.stderr.columns || text.length + 1) - 1));
    this.#isShown = true;
  }

  print(stream: 'stdout' | 'stderr', text: string): void {
    this.clear();
    process[stream].write(text);
    if (process[stream].isTTY && text !== '') this.#isInLine = !text.endsWith('\n');
  }

  clear(): void {
    if (this.#isShown) showProgress('');
    this.#isShown = false;
  }
}
