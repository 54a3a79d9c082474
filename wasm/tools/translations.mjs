// `npm run translations`: lists the English that the Chinese catalogues in web/i18n lack, and their shares.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const ROOT = fileURLToPath(new URL('../..', import.meta.url));

/**
 * @param {string} folder
 * @param {RegExp} wanted
 */
function textsIn(folder, wanted) {
  const paths = readdirSync(join(ROOT, folder), { recursive: true, encoding: 'utf8' }).sort();
  return paths.filter((path) => wanted.test(path)).map((path) => readFileSync(join(ROOT, folder, path), 'utf8'));
}

/**
 * @param {string[]} texts
 * @param {RegExp} pattern
 */
const found = (texts, pattern) =>
  texts.flatMap((text) => [...text.matchAll(pattern)].map((match) => match.at(-1) ?? ''));

/** The first arguments of `t`, the guide, and what the gallery's manifests show. */
function pagePhrases() {
  const sources = textsIn('web', /\.ts$/);
  const phrases = [
    ...found(sources, /\bt\(\s*(['"])((?:\\.|(?!\1).)+)\1/g),
    ...found(sources, /\bcounted\((?:[^()]|\([^()]*\))*, '([a-z ]+)'\)/g).map((noun) => `{count} ${noun}s`),
    ...found(textsIn('web/views/learn', /lessons\.ts$/), /\b(?:title|text|label|outcome):\s*(['"])(.+)\1,/g),
    ...found(textsIn('kernels', /kernel\.json$/), /"(?:title|description|group|help)":\s*"((?:\\.|[^"\\])+)"/g),
  ];
  return phrases.map((phrase) => phrase.replace(/\\(.)/g, '$1'));
}

/** Literals that only look like messages: generated code, key words of traps, and a word or two that join others. */
const NOT_A_MESSAGE =
  /\\n|^#|;$|^dst = |^(mask|dst)\w* (dst|src|a|mode|round|feature)|ge::|^ [\w:() ]+::[\w:()* ]+ $|^ (asc_|[A-Z])[\w* ]+ [\w*]+ $|^(else )?if \($|^else \{$|^extern |^(by zero|integer overflow|thread's stack|out of bounds|hSize \* wSize|scale, offset, signMode)$|^[ {}]*(as|or)[ {}]*$|has no \{\}\{\}|^ (byval|sret|dereferenceable|dead_on_return|double|fp128|printf|acos|malloc|and as assert)\b|^ ?(ptr|too|pack|diagnostic) ?$|^ ?void @|^aicore: |^AICORE_|^\}else|^\{\}void|^\{\}_(type ==|count >)|^const (char|acl)|^\{\} aicore_|^ ?(if function|add_executable|op_host op_proto|arch\d|index length)/;

/** The model's string literals that read as prose, with `{}` for each of fmt's fields. */
function messageTemplates() {
  const sources = textsIn(
    'core',
    /^(?!sdk\/include|\w+\/(native|binary|inspect)\/|observers\/timing\/(?!timing|skipped)|frontend\/(project\/(harness_source|plan)|build\/(compiler_output|operator_code|signatures|syntax_tree|stand_in_headers)|ir\/(accesses|definitions|device_code|ir_module|joining|operation_counts|plain_code|steering|vectorising|kernel_\w+))).*\.(cpp|h)$/,
  );
  const literals = found(sources, /\/\/.*|'(?:\\.|[^'\\])'|(R"\([\s\S]*?\)"|(?:"(?:\\.|[^"\\\n])*"\s*)+)/g);
  return literals
    .map((literal) =>
      literal.startsWith('R') ? literal.slice(3, -2) : found([literal], /"((?:\\.|[^"\\])*)"/g).join(''),
    )
    .filter((text) => / [a-z]{2}|[a-z]{2} /.test(text) && !text.includes('\n') && !NOT_A_MESSAGE.test(text))
    .map((text) =>
      text
        .replace(/\\(.)/g, '$1')
        .replace(/\{\{|\}\}|\{\d*(:[^{}]*)?\}/g, (field) => (field === '{{' || field === '}}' ? field.slice(1) : '{}'))
        .trim(),
    );
}

export function coverage() {
  return Object.entries({ 'zh-page': pagePhrases(), 'zh-messages': messageTemplates() }).map(([name, texts]) => {
    /** @type {Record<string, string>} */
    const catalogue = JSON.parse(readFileSync(join(ROOT, `web/i18n/${name}.json`), 'utf8'));
    const all = [...new Set(texts)];
    return {
      name,
      catalogue,
      total: all.length,
      missing: all.filter((text) => !Object.hasOwn(catalogue, text)),
    };
  });
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  for (const { name, total, missing } of coverage())
    console.log(
      [`${name}.json has ${total - missing.length} of ${total}`, ...missing.map((text) => `  ${text}`)].join('\n'),
    );
}
