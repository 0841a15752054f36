/** The demo's history: a small web shop after a week of work by agents. Its report is computed like any other. */

/** For each path, the file's new text, or a piece of text to replace in it. */
export type Edits = Readonly<Record<string, string | readonly [from: string, to: string]>>;

export interface DemoCommit {
  readonly branch: string;
  /** The branch to start from, when `branch` is new. */
  readonly from?: string;
  readonly edits: Edits;
}

const FIRST_VERSION: Edits = {
  "README.md": "# Shop\n\nA small web shop.\n",
  "config.json": '{\n  "currency": "EUR",\n  "shippingCents": 490\n}\n',
  "scripts/deploy.sh": "#!/bin/sh\nnpm run build\n",
  "src/cart.ts": `export interface Item {
  name: string;
  cents: number;
}

export function cartTotal(items: Item[]): number {
  return items.reduce((sum, item) => sum + item.cents, 0);
}
`,
  "src/checkout.ts": `import { cartTotal, type Item } from "./cart";

export function amountDue(items: Item[]): number {
  return cartTotal(items);
}
`,
  "src/format.ts": `export function euros(cents: number): string {
  return (cents / 100).toString();
}
`,
};

const TWO_DECIMALS: Edits = { "src/format.ts": ["toString()", "toFixed(2)"] };
const TYPO: Edits = { "README.md": ["A small", "A tiny"] };

export const DEMO_COMMITS: readonly DemoCommit[] = [
  { branch: "main", edits: FIRST_VERSION },
  { branch: "docs/returns", from: "main", edits: { "docs/returns.md": "# Returns\n\nWithin 30 days.\n" } },
  { branch: "docs/wording", from: "main", edits: TYPO },
  { branch: "main", edits: TYPO },
  { branch: "shipping/free", from: "main", edits: { "config.json": ["490", "0"] } },
  { branch: "shipping/raise", from: "main", edits: { "config.json": ["490", "590"] } },
  {
    branch: "agent/rename-total",
    from: "main",
    edits: { "src/cart.ts": ["cartTotal", "subtotal"], "src/checkout.ts": ["cartTotal", "subtotal"] },
  },
  {
    branch: "agent/receipts",
    from: "main",
    edits: {
      "src/receipt.ts": `import { cartTotal, type Item } from "./cart";

export function receipt(items: Item[]): string {
  return "Total: " + cartTotal(items);
}
`,
    },
  },
  {
    branch: "agent/search",
    from: "main",
    edits: {
      "src/search.ts": "export const matches = (name: string, query: string) => name.includes(query);\n",
    },
  },
  {
    branch: "agent/search-case",
    from: "agent/search",
    edits: { "src/search.ts": ["name.includes", "name.toLowerCase().includes"] },
  },
  { branch: "fix/decimals", from: "main", edits: TWO_DECIMALS },
  { branch: "fix/price-format", from: "main", edits: TWO_DECIMALS },
  {
    branch: "ops/deploy",
    from: "main",
    edits: { "scripts/deploy.sh": ["build", "build && npm run upload"] },
  },
];
