// <aicore-playground>: the playground in a frame. Workers must be same-origin, so the work stays on our site.
const site = new URL('index.html', (document.currentScript as HTMLScriptElement).src);

const STYLE = `
  :host { display: block; height: 640px; }
  :host([hidden]) { display: none; }
  iframe { box-sizing: border-box; width: 100%; height: 100%; border: 1px solid #8884; border-radius: 8px; }`;

class PlaygroundElement extends HTMLElement {
  static observedAttributes = ['kernel', 'chip', 'set'];
  readonly #frame = Object.assign(document.createElement('iframe'), { title: 'AI Core Playground', loading: 'lazy' });

  constructor() {
    super();
    const style = Object.assign(document.createElement('style'), { textContent: STYLE });
    this.attachShadow({ mode: 'open' }).append(style, this.#frame);
  }

  connectedCallback(): void {
    this.attributeChangedCallback();
  }

  attributeChangedCallback(): void {
    const url = new URL('?embed', site);
    for (const name of PlaygroundElement.observedAttributes) {
      const value = this.getAttribute(name);
      if (value !== null) url.searchParams.set(name, value);
    }
    if (this.isConnected && this.#frame.src !== url.href) this.#frame.src = url.href;
  }
}

if (!customElements.get('aicore-playground')) customElements.define('aicore-playground', PlaygroundElement);
