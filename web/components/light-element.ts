import { LitElement } from 'lit';

/** Renders without a shadow root, so that one style sheet serves the page. Embedding isolates it with a frame. */
export class LightElement extends LitElement {
  protected override createRenderRoot(): HTMLElement {
    return this;
  }
}
