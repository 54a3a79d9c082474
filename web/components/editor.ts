import { indentWithTab } from '@codemirror/commands';
import { cpp } from '@codemirror/lang-cpp';
import { json } from '@codemirror/lang-json';
import { syntaxHighlighting } from '@codemirror/language';
import { lintGutter, type Diagnostic as Mark, setDiagnostics } from '@codemirror/lint';
import { EditorState, type Text } from '@codemirror/state';
import { EditorView, keymap } from '@codemirror/view';
import { classHighlighter } from '@lezer/highlight';
import { basicSetup } from 'codemirror';
import type { PropertyValues } from 'lit';
import type { Diagnostic, SourceLocation } from '../../wasm/engine/types.ts';
import { LightElement } from './light-element.ts';

/** The word at the column if there is one, else the line's text. */
function rangeOf(text: Text, { line: number, column }: SourceLocation): { from: number; to: number } {
  const line = text.line(Math.min(Math.max(number, 1), text.lines));
  const word = column ? /^\w+/.exec(line.text.slice(column - 1)) : null;
  if (column && word) return { from: line.from + column - 1, to: line.from + column - 1 + word[0].length };
  return { from: line.to - line.text.trimStart().length, to: line.to };
}

/** Fires `edit` with the new text. Each file keeps its own selection and undo history. */
export class Editor extends LightElement {
  static override properties = { project: {}, path: {}, text: {}, diagnostics: { attribute: false } };
  declare project: string;
  declare path: string;
  declare text: string;
  declare diagnostics: Diagnostic[] | undefined;

  readonly #view = new EditorView();
  readonly #states = new Map<string, EditorState>();
  #shown = '';

  reveal(location: SourceLocation): void {
    this.#view.dispatch({ selection: { anchor: rangeOf(this.#view.state.doc, location).from }, scrollIntoView: true });
    this.#view.focus();
  }

  protected override firstUpdated(): void {
    this.append(this.#view.dom);
  }

  protected override updated(changed: PropertyValues): void {
    const wanted = `${this.project}/${this.path}`;
    const switches = wanted !== this.#shown;
    if (switches) {
      this.#states.set(this.#shown, this.#view.state);
      this.#view.setState(this.#states.get(wanted) ?? this.#newState());
      this.#shown = wanted;
    }
    const { doc } = this.#view.state;
    if (doc.toString() !== this.text) this.#view.dispatch({ changes: { from: 0, to: doc.length, insert: this.text } });
    if (switches || changed.has('diagnostics')) this.#view.dispatch(setDiagnostics(this.#view.state, this.#marks()));
  }

  #newState(): EditorState {
    return EditorState.create({
      doc: this.text,
      extensions: [
        // The page runs on these keys, so they must not also insert a line.
        keymap.of([{ key: 'Mod-Enter', run: () => true }, indentWithTab]),
        basicSetup,
        this.path.endsWith('.json') ? json() : cpp(),
        syntaxHighlighting(classHighlighter),
        lintGutter(),
        EditorView.contentAttributes.of({ 'aria-label': `Source of ${this.path}` }),
        EditorView.updateListener.of(({ docChanged, state }) => {
          const detail = docChanged ? state.doc.toString() : this.text;
          if (detail !== this.text) this.dispatchEvent(new CustomEvent('edit', { detail }));
        }),
      ],
    });
  }

  #marks(): Mark[] {
    return (this.diagnostics ?? []).flatMap(({ code, severity, message, locations }) =>
      locations.flatMap((location, index): Mark[] => {
        if (location.file !== this.path) return [];
        const range = rangeOf(this.#view.state.doc, location);
        if (index > 0) return [{ ...range, severity: 'info', source: code, message: location.label ?? message }];
        return [{ ...range, severity: severity === 'note' ? 'info' : severity, source: code, message }];
      }),
    );
  }
}

customElements.define('aicore-editor', Editor);
