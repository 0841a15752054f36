import { z } from "zod";
import { Touches } from "../../features/portfolio/touches.ts";
import { ASKED_PATHS_MAX, PATH_CHARACTERS_MAX } from "../../limits.ts";
import { Flag, jsonContent, REPOSITORY_PATH, route } from "../route.ts";
import { analysisRoute, OtherBase, respondWithAnalysis, stillWorking } from "./analysis-route.ts";

/** `./src/`, `/src` and `src` are one folder, and `.` is the root. */
const Path = z
  .string()
  .max(PATH_CHARACTERS_MAX)
  .refine((path) => !path.split("/").includes(".."), 'must start at the repository\'s root, with no ".."')
  .transform((path) =>
    path
      .split("/")
      .filter((part) => part && part !== ".")
      .join("/"),
  );

const touches = route({
  ...analysisRoute,
  operationId: "getTouches",
  path: `${REPOSITORY_PATH}/touches`,
  summary: "The open branches that change any of some files or folders",
  query: z.object({
    paths: z
      .preprocess(
        (value) => (typeof value === "string" ? [value] : value),
        z.array(Path).min(1).max(ASKED_PATHS_MAX),
      )
      .describe("A file or a folder. Repeat the parameter for more"),
    base: OtherBase,
    lines: Flag.optional().describe("true also says where in each file"),
  }),
  responses: { 200: jsonContent("Those branches, by name", Touches), 202: stillWorking },
  handle: (context, { query: { paths, base, lines } }) =>
    respondWithAnalysis(context, { kind: "touches", paths: [...new Set(paths)], base, lines }),
});

export const touchRoutes = [touches];
