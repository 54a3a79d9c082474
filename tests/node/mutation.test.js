// Takes the synchronising calls out of each gallery kernel, one at a time. The checks must notice each.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { findings, gallery, isBuggy } from './gallery.js';
import { runFiles } from './support.js';

const BOTH_COPIES_COME_FIRST = "Both copies come before both EnQue calls, so the other queue's event orders them both.";

/** Mutants that no check reports, by kernel and call, each with the reason that the call is not needed there. */
const REDUNDANT = {
  add: { 'inQueueX.EnQue(': BOTH_COPIES_COME_FIRST, 'inQueueY.EnQue(': BOTH_COPIES_COME_FIRST },
  add_static: { 'xQueue.EnQue(': BOTH_COPIES_COME_FIRST, 'yQueue.EnQue(': BOTH_COPIES_COME_FIRST },
  add_operator: { 'xQueue.EnQue(': BOTH_COPIES_COME_FIRST, 'yQueue.EnQue(': BOTH_COPIES_COME_FIRST },
  rms_norm: {
    'PipeBarrier<PIPE_ALL>();': 'It is the last call, which the manual asks for. Nothing follows it in this launch.',
  },
  top_k: { 'indexQueue.EnQue(': "valueQueue's event is set after both gathers, and is waited for first." },
  matmul: { 'a2Queue.EnQue(': "b2Queue's event is set after both loads." },
  matmul_leaky_relu: { 'b2Queue.EnQue(': "a2Queue's event is set later on the same pipe, before each Mmad." },
  matmul_mx: { 'PipeBarrier<PIPE_M>();': 'With the default sizes, every tile has at least ten fractals.' },
  program: { 'inQueue.EnQue(': 'Auto-sync makes GetValue wait for the copy, and the Mul is issued after that.' },
};

const SYNC_CALL =
  /(?:\b[\w:]+::)?\b(?:SetFlag|WaitFlag|PipeBarrier|SyncAll|CrossCoreSetFlag|CrossCoreWaitFlag|IBSet|IBWait|DataCacheCleanAndInvalid|LocalMemBar|asc_syncthreads|asc_threadfence\w*|[\w.]+\.FreeTensor)(?:<[^;(]*>)?\([^;]*\);/g;

// One program holds all the mutants of a kernel, and a file chooses one. A queue that is passed by loses its event, and
// keeps its tensor.
const PRELUDE = `#include <fstream>
  #include "kernel_operator.h"
  static const int mutant = [] { int chosen = 0; std::ifstream("mutant.txt") >> chosen; return chosen; }();
  template <AscendC::TPosition position, int depth> struct MutableQueue : AscendC::TQue<position, depth> {
    using Real = AscendC::TQue<position, depth>;
    aicore::abi::Tensor passed[8];
    int in = 0, out = 0;
    template <typename T> __aicore__ void MutableEnQue(bool passes, const AscendC::LocalTensor<T> &tensor) {
      if (passes) passed[in++ % 8] = tensor.view;
      else Real::EnQue(tensor);
    }
    template <typename T> __aicore__ AscendC::LocalTensor<T> DeQue() {
      AscendC::LocalTensor<T> tensor;
      if (out == in) return Real::template DeQue<T>();
      tensor.view = passed[out++ % 8];
      return tensor;
    }
  };\n#line 1\n`;

function mutate(source) {
  const calls = [...source.matchAll(SYNC_CALL), ...source.matchAll(/\w+\.EnQue\(/g)].map((match) => ({
    text: match[0],
    at: match.index,
  }));
  const mutants = calls.map(({ text }) => text);
  const conditions = calls.map((_, index) => [index]);
  // Half of an event is easy to notice, so each also goes whole.
  for (const [set, { text, at }] of calls.entries()) {
    const partner = text.replace(/SetFlag.*/s, 'WaitFlag') + (/<HardEvent.*?>/.exec(text)?.[0] ?? '');
    const wait = calls.findIndex(
      (other) => text.includes('SetFlag') && other.at > at && other.text.startsWith(partner),
    );
    if (wait < 0) continue;
    for (const half of [set, wait]) conditions[half].push(mutants.length);
    mutants.push(`${text} and its wait`);
  }
  let mutated = source;
  for (const [index, { text, at }] of [...calls.entries()].sort(([, a], [, b]) => b.at - a.at)) {
    const isChosen = conditions[index].map((each) => `mutant == ${each}`).join(' || ');
    const guarded = text.endsWith('.EnQue(')
      ? text.replace('EnQue(', `MutableEnQue(${isChosen}, `)
      : `(${isChosen}) ? void() : (void)${text}`;
    mutated = mutated.slice(0, at) + guarded + mutated.slice(at + text.length);
  }
  return { mutants, source: PRELUDE + mutated.replaceAll(/(AscendC::)?\bTQue</g, 'MutableQueue<') };
}

for (const { name, texts } of gallery.filter((project) => !isBuggy(project))) {
  // TIK kernels have no such calls.
  const path = Object.keys(texts).find((each) => texts[each].includes('__global__'));
  const { mutants, source } = mutate(texts[path] ?? '');
  if (mutants.length === 0) continue;
  test(`each of the ${mutants.length} mutants of ${name} is reported`, async () => {
    const raises = async (mutant) =>
      findings((await runFiles({ ...texts, [path]: source, 'mutant.txt': String(mutant) })).report).filter(
        ({ code }) => code !== 'mismatch',
      );
    assert.deepEqual(await raises(-1), []);
    const silent = [];
    for (const [index, call] of mutants.entries()) if ((await raises(index)).length === 0) silent.push(call);
    assert.deepEqual(silent, Object.keys(REDUNDANT[name] ?? {}));
  });
}
