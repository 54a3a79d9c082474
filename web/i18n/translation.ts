// A catalogue of one language. The model's messages arrive finished, so they are matched against their templates.
export type Catalogue = Record<string, string>;

interface Template {
  pattern: RegExp;
  /** The longest fixed part, which rules out most templates cheaply. */
  clue: string;
  fixedLength: number;
  translated: string;
}

const HOLE = /\{\d*\}/;
const DEEPEST_NESTING = 3;
/** Matching backtracks, and only a compiler's message is longer. */
const LONGEST_MESSAGE = 700;

function compile([english, translated]: [string, string]): Template {
  const parts = english.split(HOLE);
  const escaped = parts.map((part) => part.replace(/[.*+?^${}()|[\]\\]/g, '\\$&'));
  return {
    pattern: new RegExp(`^${escaped.join('(.*?)')}$`, 's'),
    clue: parts.reduce((longest, part) => (part.length > longest.length ? part : longest)),
    fixedLength: parts.join('').length,
    translated,
  };
}

export class Translation {
  readonly #phrases: Map<string, string>;
  readonly #templates: Template[];

  /** In `messages`, `{}` is a hole. A translation fills them in order, or by number from `{0}`. */
  constructor(phrases: Catalogue, messages: Catalogue) {
    this.#phrases = new Map(Object.entries(phrases));
    this.#templates = Object.entries(messages)
      .map(compile)
      .sort((a, b) => b.fixedLength - a.fixedLength);
  }

  phrase(english: string): string | undefined {
    return this.#phrases.get(english);
  }

  /** What fills a hole is often a message itself, and so is each sentence of a help text. */
  message(english: string, depth = 0): string {
    if (depth > DEEPEST_NESTING || english.length > LONGEST_MESSAGE) return english;
    const sentences = english.split(/(?<=\.) (?=[A-Z])/);
    for (const { pattern, clue, translated } of this.#templates) {
      const fillings = english.includes(clue) ? pattern.exec(english)?.slice(1) : undefined;
      if (!fillings || (sentences.length > 1 && fillings.some((filling) => /\. [A-Z]/.test(filling)))) continue;
      let next = 0;
      return translated.replace(/\{(\d*)\}/g, (_, index) =>
        this.message(fillings[index === '' ? next++ : Number(index)] ?? '', depth + 1),
      );
    }
    if (sentences.length === 1) return english;
    const rest = sentences.slice(1).join(' ');
    return `${this.message(sentences[0] ?? '', depth)} ${this.message(rest, depth)}`.replaceAll('。 ', '。');
  }
}
