/** The demo's history: a small web shop after a week of work by agents. Its report is computed like any other. */

/** For each path, the file's new text, or a piece of text to replace in it. */
export type Edits = Readonly<Record<string, string | readonly [from: string, to: string]>>;

export interface DemoCommit {
  readonly branch: string;
  /** The branch to start from, when `branch` is new. */
  readonly from?: string;
  readonly message: string;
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
  { branch: "main", message: "Open the shop", edits: FIRST_VERSION },
  {
    branch: "docs/returns",
    message: "Describe returns",
    from: "main",
    edits: { "docs/returns.md": "# Returns\n\nWithin 30 days.\n" },
  },
  { branch: "docs/wording", message: "Reword the README", from: "main", edits: TYPO },
  { branch: "main", message: "Reword the README", edits: TYPO },
  { branch: "shipping/free", message: "Ship for free", from: "main", edits: { "config.json": ["490", "0"] } },
  {
    branch: "shipping/raise",
    message: "Raise the shipping fee",
    from: "main",
    edits: { "config.json": ["490", "590"] },
  },
  {
    branch: "agent/rename-total",
    message: "Rename cartTotal",
    from: "main",
    edits: { "src/cart.ts": ["cartTotal", "subtotal"], "src/checkout.ts": ["cartTotal", "subtotal"] },
  },
  {
    branch: "agent/receipts",
    message: "Print receipts",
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
    message: "Search by name",
    from: "main",
    edits: {
      "src/search.ts": "export const matches = (name: string, query: string) => name.includes(query);\n",
    },
  },
  {
    branch: "agent/search-case",
    message: "Search in any case",
    from: "agent/search",
    edits: { "src/search.ts": ["name.includes", "name.toLowerCase().includes"] },
  },
  { branch: "fix/decimals", message: "Show two decimals", from: "main", edits: TWO_DECIMALS },
  { branch: "fix/price-format", message: "Fix the price format", from: "main", edits: TWO_DECIMALS },
  {
    branch: "ops/deploy",
    message: "Upload after the build",
    from: "main",
    edits: { "scripts/deploy.sh": ["build", "build && npm run upload"] },
  },
];
