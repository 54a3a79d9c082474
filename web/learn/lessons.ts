// The guide's text. A test runs every experiment, and checks that it ends as `finds` says.
export interface Experiment {
  label: string;
  outcome: string;
  example: string;
  settings?: Record<string, string>;
  autoSync?: boolean;
  /** The tab that shows it. */
  panel: string;
  /** The code of a diagnostic that it gives. Absent if it runs cleanly. */
  finds?: string;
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
];
