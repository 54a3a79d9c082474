// The guide's text. A test runs every experiment, and checks that it ends as `finds` says.
export interface Experiment {
  label: string;
  outcome: string;
  example: string;
  settings?: Record<string, string>;
  /** The tab that shows it. */
  panel: string;
  /** The call to step to. */
  api?: string;
  /** The code of a diagnostic that it gives. Absent if it runs cleanly. */
  finds?: string;
  /** The code of its first advice, which the next experiment follows. */
  advises?: string;
}

export interface Lesson {
  title: string;
  text: string;
  experiments: Experiment[];
}

export const LESSONS: Lesson[] = [
  {
    title: 'Tiling',
    text: 'The vector unit cannot see global memory (GM). Each core takes a share of the data, and copies it through its small Unified Buffer (UB) one tile at a time.',
    experiments: [
      {
        label: 'Tiles that divide evenly',
        outcome: 'Eight cores each take 16 tiles of 128 elements, and every element matches the reference.',
        example: 'add',
        panel: 'tensors',
      },
      {
        label: 'A remainder',
        outcome:
          '2,048 does not divide by 14, and a copy moves only whole 32-byte blocks. The strip shows the elements that are never written.',
        example: 'add',
        settings: { tileNum: '7' },
        panel: 'tensors',
        finds: 'unwritten-output',
      },
      {
        label: 'Tiles too large',
        outcome: 'Three queues of two buffers must fit in UB together, and these do not.',
        example: 'add',
        settings: { totalLength: '1048576', tileNum: '1' },
        panel: 'tensors',
        finds: 'buffer-capacity',
      },
    ],
  },
  {
    title: 'Double buffering',
    text: 'Copies and arithmetic run on separate pipes. With one buffer in each queue they must take turns. With two, one tile is copied while another is computed.',
    experiments: [
      {
        label: 'One buffer',
        outcome: 'The vector pipe waits for each copy, and each copy waits for it.',
        example: 'add',
        settings: { totalLength: '1048576', tileNum: '16', bufferNum: '1' },
        panel: 'timeline',
      },
      {
        label: 'Two buffers',
        outcome: 'The tiles are the same size, but the pipes now overlap. Compare the estimated times.',
        example: 'add',
        settings: { totalLength: '1048576', tileNum: '8', bufferNum: '2' },
        panel: 'timeline',
      },
      {
        label: 'Watch the queues',
        outcome: 'Step forwards. Each slot goes from free to allocated, queued, dequeued and free again.',
        example: 'add',
        panel: 'step',
        api: 'DataCopy',
      },
    ],
  },
  {
    title: 'Following the advice',
    text: 'The model plays each launch again with one thing changed, and lists the changes that gain, with the time that each would give. Make the first, run again, and read the new list.',
    experiments: [
      {
        label: 'A slow add',
        outcome:
          'Each copy moves only 256 bytes. The first advice is for tiles 64 times as long, so tileNum must fall from 1,536 to 24.',
        example: 'add',
        settings: { totalLength: '1572864', tileNum: '1536', bufferNum: '1' },
        panel: 'profile',
        advises: 'short-copies',
      },
      {
        label: 'Longer tiles',
        outcome: 'That is the time that was promised. Idle cores now come first: 32 blocks should take 6 tiles each.',
        example: 'add',
        settings: { totalLength: '1572864', tileNum: '24', bufferNum: '1' },
        panel: 'profile',
        advises: 'idle-cores',
      },
      {
        label: 'More cores',
        outcome: 'The queues are left. With two buffers, a tileNum of 3 keeps the tiles as they are.',
        example: 'add',
        settings: { totalLength: '1572864', blockDim: '32', tileNum: '6', bufferNum: '1' },
        panel: 'profile',
        advises: 'double-buffer',
      },
      {
        label: 'Tuned',
        outcome:
          'It is 40 times as fast, and there is no more advice. In Timeline, the critical path shows what the rest is spent on.',
        example: 'add',
        settings: { totalLength: '1572864', blockDim: '32', tileNum: '3', bufferNum: '2' },
        panel: 'profile',
      },
    ],
  },
  {
    title: 'Masks and strides',
    text: 'A vector instruction works on eight 32-byte blocks at a time, and repeats. The mask picks the lanes of each repeat. Strides say how far apart the blocks and the repeats lie.',
    experiments: [
      {
        label: 'A mask of 100',
        outcome: 'Of 128 lanes, each repeat writes six whole blocks and a quarter of the seventh.',
        example: 'mask_stride',
        panel: 'step',
        api: 'Adds',
      },
      {
        label: 'Every other block',
        outcome: 'A block stride of 2 leaves gaps, so a repeat now spans 16 blocks.',
        example: 'mask_stride',
        settings: { mask: '128', blockStride: '2', repeatStride: '16' },
        panel: 'step',
        api: 'Adds',
      },
      {
        label: 'Interleaved repeats',
        outcome: 'With a repeat stride of 1, the second repeat fills the gaps of the first.',
        example: 'mask_stride',
        settings: { mask: '128', repeats: '2', blockStride: '2', repeatStride: '1' },
        panel: 'step',
        api: 'Adds',
      },
    ],
  },
  {
    title: 'The cube',
    text: 'The cube unit multiplies matrices in fractals of 16 rows. Operands go from GM through L1 into L0A and L0B, and sums build up in L0C.',
    experiments: [
      {
        label: 'Follow one tile',
        outcome: 'Step back from this Mmad to see its operands arrive.',
        example: 'matmul',
        panel: 'step',
        api: 'Mmad',
      },
      {
        label: 'Fractal layouts',
        outcome: 'Switch between Logical and As stored. Click an element of the output to see its row and its column.',
        example: 'matmul_tik',
        panel: 'tensors',
      },
      {
        label: 'Tiles too deep',
        outcome: 'L0A and L0B are small, and they limit the size of a tile.',
        example: 'matmul',
        settings: { tileK: '256' },
        panel: 'tensors',
        finds: 'buffer-capacity',
      },
    ],
  },
  {
    title: 'SIMT',
    text: 'The 950 also runs threads. Each has its own index, and reads and writes memory through plain pointers, with no tiles or queues.',
    experiments: [
      {
        label: 'A thread for each element',
        outcome: 'Click an output element to see what its thread loaded.',
        example: 'simt_add',
        panel: 'tensors',
      },
      {
        label: 'Threads that share',
        outcome:
          'The threads of a block exchange a tile through UB. Delete the barrier in the source to see them race.',
        example: 'simt_transpose',
        panel: 'tensors',
      },
    ],
  },
  {
    title: 'Finding a race',
    text: 'The model runs instructions one by one, but the chip runs pipes and cores at once. The checks report accesses that nothing orders, even when the numbers come out right.',
    experiments: [
      {
        label: 'Between pipes',
        outcome: 'The diagnostic names both lines. Move one line to repair it.',
        example: 'bug_column_sums',
        panel: 'tensors',
        finds: 'pipe-race',
      },
      {
        label: 'Between cores',
        outcome: 'Neighbouring cores write the same bytes of GM, and the last one wins.',
        example: 'bug_ragged_rows',
        panel: 'tensors',
        finds: 'core-race',
      },
    ],
  },
];
