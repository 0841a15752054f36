import type { Parser } from "@lezer/common" with { "resolution-mode": "import" };

export function goParser(): Parser;
export function pythonParser(): Parser;
