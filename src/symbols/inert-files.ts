/**
 * The kinds of file that declare and use no names: prose, data and assets. Any file that is not listed here
 * counts as source, so that an unfamiliar language is never taken for harmless.
 */
import { basename } from "../git/path.ts";
import { extensionOf } from "./languages/paths.ts";
import { wordSet } from "./languages/word-set.ts";

export type InertKind = "prose" | "data" | "asset";

interface InertFiles {
  readonly kind: InertKind;
  /** In lower case. A name such as `.gitignore` is all extension. */
  readonly extensions: ReadonlySet<string>;
  readonly names?: RegExp;
}

const INERT_FILES: readonly InertFiles[] = [
  {
    // Recorded output is listed with prose, because it too may hold any text at all.
    kind: "prose",
    extensions: wordSet(`
      md markdown mdx mdc mdown mkd rst rest adoc asciidoc asc txt text org textile pod rdoc wiki man roff scd
      1 2 3 4 5 6 7 8 tex bib rtf srt vtt license cff log diff patch snap ambr golden expected out stdout stderr
      eml http har mmd mermaid puml plantuml dot cursorrules windsurfrules clinerules
    `),
    names: new RegExp(
      `^(${[
        "(un)?licen[cs]es?|copying|copyright|notices?|patents|third[-_]?party|dco|cla|authors|contributors|credits",
        "maintainers|thanks|readme|changelog|changes|history|news|release[-_]?notes|contributing|security|install",
        "code[-_]of[-_]conduct|todo|faq|notes|citation|(pull_request|issue)_template",
      ].join("|")})([-_][\\w-]+)?([-.](mit|bsd|apache|l?gpl|lesser|lib)?[-.\\d]*)?$`,
      "i",
    ),
  },
  {
    kind: "data",
    extensions: wordSet(`
      json jsonc json5 jsonl ndjson geojson webmanifest yaml yml toml ini cfg conf cnf config properties env
      xml plist csv tsv po pot xlf xliff arb resx strings lock lockfile sum resolved code-workspace iml
      html htm xhtml css pem crt cer csr key pub sig typed
      gitattributes gitmodules gitkeep keep gitconfig git-blame-ignore-revs mailmap editorconfig nojekyll
      tool-versions flake8 clang-format clang-tidy rspec htaccess flowconfig watchmanconfig
    `),
    names: new RegExp(
      `^(${[
        String.raw`\.[\w.-]*(ignore|rc|-version)|\.env\..*|pylintrc|browserslist|rust-toolchain`,
        String.raw`CODEOWNERS|OWNERS(_ALIASES)?|VERSION|CNAME|Procfile|Pipfile|MANIFEST(\.in)?|go\.work|_headers|_redirects`,
      ].join("|")})$`,
    ),
  },
  {
    kind: "asset",
    extensions: wordSet(`
      png apng jpg jpeg gif webp avif heic bmp tif tiff ico icns cur svg eps psd ai xcf sketch fig drawio excalidraw
      woff woff2 ttf otf eot mp3 wav ogg oga opus flac aac m4a mid mp4 m4v mov webm avi mkv glb gltf stl fbx blend
      pdf epub doc docx xls xlsx ppt pptx odt ods odp zip tar gz tgz bz2 xz zst br 7z rar
      bin dat db sqlite sqlite3 parquet arrow avro npy npz pkl h5 onnx mo map lockb der p12 pfx jks ds_store
    `),
  },
];

/** These endings mark a sample of the file that the rest of the name describes. */
const SAMPLE_ENDING = /(?<=.)\.(example|sample|dist|default|template|orig|bak|in)$/i;

export function inertKindAt(path: string): InertKind | undefined {
  const [name, extension] = [basename(path), extensionOf(path)];
  const found = INERT_FILES.find(({ extensions, names }) => extensions.has(extension) || names?.test(name));
  return found?.kind ?? (SAMPLE_ENDING.test(name) ? inertKindAt(name.replace(SAMPLE_ENDING, "")) : undefined);
}
