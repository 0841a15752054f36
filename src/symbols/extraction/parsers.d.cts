import type { Parser } from "@lezer/common" with { "resolution-mode": "import" };

export function jdkTable(): Record<"packages" | "classes", Record<string, string>>;
export function pythonParser(): Parser;
export function semver(): {
  valid(version: string, loose: boolean): string | null;
  validRange(range: string, loose: boolean): string | null;
  satisfies(version: string, range: string, loose: boolean): boolean;
};
