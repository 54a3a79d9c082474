// The pages of docs/, as HTML for the site.
import { readFileSync } from 'node:fs';
import { Marked } from 'marked';
import type { FileMap } from '../engine/memory-files.ts';
import { filesIn, inRoot } from './steps.ts';

const STYLE = `
:root { color-scheme: light dark; font: 15px/1.55 system-ui, sans-serif; }
body { max-width: 56rem; margin: 0 auto; padding: 1rem 1rem 4rem; }
body { background: light-dark(#fff, #14171d); color: light-dark(#1d2430, #dfe3ea); }
a { color: light-dark(#2456c9, #7fa6ff); }
nav { display: flex; flex-wrap: wrap; gap: 0 1em; padding-bottom: 0.6em; border-bottom: 1px solid #8884; font-size: 13px; }
nav a { text-decoration: none; }
nav summary { cursor: pointer; }
nav details a { display: block; }
code { font-size: 0.88em; }
pre { padding: 0.7em; overflow-x: auto; border-radius: 6px; background: #8882; }
table { display: block; overflow-x: auto; border-collapse: collapse; }
th, td { padding: 0.3em 0.6em; border-bottom: 1px solid #8884; text-align: left; vertical-align: top; }
img { max-width: 100%; }
:target { background: #fc04; }`;

/** As GitHub makes them, so that one link serves both. */
const anchorOf = (heading: string): string =>
  heading
    .toLowerCase()
    .replace(/[^\w\- ]/g, '')
    .replaceAll(' ', '-');

/** A line for each group of the manual's index. */
function navigationOf(index: string): string {
  const groups = index
    .split('\n## ')
    .slice(1)
    .map((group) => {
      const links = [...group.matchAll(/^- \[(.+?)\]\((.+?)\.md\)/gm)].map(
        ([, title, name]) => `<a href="${name}.html">${title}</a>`,
      );
      return `<details><summary>${group.split('\n')[0]}</summary>${links.join(' ')}</details>`;
    });
  return `<nav><a href="../">Playground</a><a href="README.html">Manual</a>${groups.join('')}</nav>`;
}

function pageOf(markdown: string, navigation: string, language: string): string {
  const marked = new Marked({
    walkTokens(token) {
      if (token.type === 'link') token.href = token.href.replace(/^([\w-]+)\.md\b/, '$1.html');
    },
    renderer: {
      heading({ depth, text, tokens }) {
        return `<h${depth} id="${anchorOf(text)}">${this.parser.parseInline(tokens)}</h${depth}>\n`;
      },
    },
  });
  const body = marked.parse(markdown, { async: false });
  // A term that only a table's row explains is an anchor too.
  const anchored = body.replace(/<tr>(?=\s*<td><code>([a-z-]+)<\/code><\/td>)/g, (row, term) =>
    body.includes(`id="${term}"`) ? row : `<tr id="${term}">`,
  );
  return `<!doctype html>
<html lang="${language}"><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<title>${/^# (.*)/.exec(markdown)?.[1] ?? ''} · AI Core Playground</title><link rel="icon" href="../icon.svg"><style>${STYLE}</style>
${navigation}
<main>${anchored}</main></html>`;
}

export function manualFiles(): FileMap {
  const files = filesIn('docs').filter((file) => !/\.png$|\//.test(file));
  const navigation = navigationOf(readFileSync(inRoot('docs/README.md'), 'utf8'));
  return new Map(
    files.map((file) => {
      const bytes = readFileSync(inRoot(`docs/${file}`));
      if (!file.endsWith('.md')) return [`docs/${file}`, bytes];
      const language = file.endsWith('-zh.md') ? 'zh-Hans' : 'en';
      return [`docs/${file.replace(/md$/, 'html')}`, Buffer.from(pageOf(bytes.toString(), navigation, language))];
    }),
  );
}
