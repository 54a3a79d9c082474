// <aicore-playground>: the playground in a frame. Workers must be same-origin, so the work stays on our site.
import { fetchedFiles, inlineFiles } from './host-files.ts';
import { PROTOCOL, type ToFrame, type ToHost } from './protocol.ts';

const site = new URL('index.html', (document.currentScript as HTMLScriptElement).src);

const STYLE = `
  :host { display: block; height: 640px; }
  :host([mode="compact"]) { height: 480px; }
  :host([hidden]) { display: none; }
  iframe { display: block; box-sizing: border-box; width: 100%; height: 100%; border: 1px solid #8884; border-radius: 8px; }`;

const PROJECT = ['kernel', 'src'];
const CHOICES = ['chip', 'set', 'auto-sync', 'timing-only'];
const LOOK = ['mode', 'theme', 'lang'];

/** Fires `aicore-edit` and `aicore-result`. */
class PlaygroundElement extends HTMLElement {
  static observedAttributes = [...PROJECT, ...CHOICES, ...LOOK];
  readonly #frame = Object.assign(document.createElement('iframe'), { title: 'AI Core Playground' });
  readonly #sight = new IntersectionObserver(
    (entries) => entries.some((entry) => entry.isIntersecting) && this.#load(),
    {
      rootMargin: '200px',
    },
  );
  #isListening = false;
  #openings = 0;

  constructor() {
    super();
    const style = Object.assign(document.createElement('style'), { textContent: STYLE });
    this.attachShadow({ mode: 'open' }).append(style, this.#frame);
  }

  connectedCallback(): void {
    addEventListener('message', this.#onMessage);
    this.#sight.observe(this);
  }

  disconnectedCallback(): void {
    removeEventListener('message', this.#onMessage);
    this.#sight.disconnect();
    this.#frame.removeAttribute('src');
    this.#isListening = false;
  }

  /** Only another project discards the reader's edits. */
  attributeChangedCallback(name: string, old: string | null, value: string | null): void {
    if (!this.#isListening || old === value) return;
    if (PROJECT.includes(name)) this.#open();
    else this.#send({ type: 'choose', query: String(new URLSearchParams({ [name]: value ?? '' })) });
  }

  /** Runs again, or for the first time if it has not yet been seen. */
  run(): void {
    if (this.#isListening) this.#send({ type: 'run' });
    else this.#load();
  }

  #query(names: string[]): string {
    return String(
      new URLSearchParams(
        names.filter((name) => this.hasAttribute(name)).map((name) => [name, this.getAttribute(name) ?? '']),
      ),
    );
  }

  #load(): void {
    this.#sight.disconnect();
    if (!this.#frame.src) this.#frame.src = new URL(`?embed&hosted&${this.#query(LOOK)}`, site).href;
  }

  async #open(): Promise<void> {
    const opening = ++this.#openings;
    if (document.readyState === 'loading')
      await new Promise((resolve) => addEventListener('DOMContentLoaded', resolve));
    const src = this.getAttribute('src');
    try {
      const files = [...(src ? await fetchedFiles(src) : []), ...inlineFiles(this)];
      if (opening === this.#openings) this.#send({ type: 'open', query: this.#query(['kernel', ...CHOICES]), files });
    } catch (error) {
      this.#send({ type: 'fail', reason: error instanceof Error ? error.message : String(error) });
    }
  }

  #send(message: ToFrame): void {
    this.#frame.contentWindow?.postMessage({ aicore: PROTOCOL, ...message }, site.origin);
  }

  readonly #onMessage = ({ source, origin, data }: MessageEvent<ToHost & { aicore: number }>): void => {
    if (source !== this.#frame.contentWindow || origin !== site.origin || data?.aicore !== PROTOCOL) return;
    if (data.type === 'hello') {
      this.#isListening = true;
      this.#open();
    } else {
      this.dispatchEvent(new CustomEvent(`aicore-${data.type}`, { detail: data.detail, bubbles: true }));
    }
  };
}

if (!customElements.get('aicore-playground')) customElements.define('aicore-playground', PlaygroundElement);
