/** The type of an import `with { type: "bytes" }`, which TypeScript does not know. */
declare module "*.css" {
  const bytes: Uint8Array;
  export default bytes;
}

declare module "*.svg" {
  export { default } from "*.css";
}

declare module "*/live.js" {
  export { default } from "*.css";
}

declare module "*/news.js" {
  export { default } from "*.css";
}
