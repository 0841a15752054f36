export function babel(): typeof import("@babel/parser");
export function jdkTable(): Record<"packages" | "classes", Record<string, string>>;
export function semver(): {
  valid(version: string, loose: boolean): string | null;
  validRange(range: string, loose: boolean): string | null;
  satisfies(version: string, range: string, loose: boolean): boolean;
};
export function sucrase(): typeof import("sucrase");
