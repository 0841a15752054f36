/** Reads whether a card asks for an approved plan. A request that cannot be read is a fault, and never a no. */
import { type LineFault, quote } from "./faults.ts";
import { type Field, isBreak, shortValue, wrappedLines } from "./fields.ts";
import { NOTE } from "./names.ts";
import { plainWords } from "./numbers.ts";
import { listItemOf } from "./outline.ts";

/** How a request may go on, where other words would make it part of a sentence about something else. */
const THEN = String.raw`(?:$|\s?[^\p{L}\p{N}\s]|\s(?:before|first|by|for|because|please)\b)`;
const YES = new RegExp(`^['([]?(?:(?:is )?required?|yes|true|needed|mandatory)${THEN}`, "iu");
const REQUEST_ENDS = new RegExp(`^${THEN}`, "iu");
const NO =
  /^'?(?:no|none|false|off|n\/?a|not (?:required|needed|necessary)|no plan(?: required| needed)?)'?[.!]?$/i;
/** Words by which a sentence after `Plan:` asks for a plan, and does not just describe one. */
const ASKING = /\b(?:requir|approv|need|must|mandator|sign.?off|ask\b|before\b|yes\b|please\b)/i;
const TERSE_WORDS_MAX = 3;

export function readPlanFields(fields: readonly Field[]): { needsPlan: boolean; faults: LineFault[] } {
  const answers = fields.filter(({ name }) => name === "plan").map(answerOf);
  return {
    needsPlan: answers.includes(true),
    faults: answers.filter((answer) => typeof answer !== "boolean"),
  };
}

function answerOf(field: Field): boolean | LineFault {
  const { label, standing, line } = field;
  const own = plainWords(field.value.text);
  const nameAsks = /requir|need|first/i.test(label?.written ?? "");
  if (nameAsks && label?.joint !== "colon")
    return label?.joint === "dash" ? !isNo(own) : REQUEST_ENDS.test(own && ` ${own}`);
  const words = own || plainWords(listItemOf(field.below.find((each) => !isBreak(each))?.shown ?? "").words);
  if (YES.test(words)) return true;
  // A no may be the start of a longer sentence that wraps, such as "no work before a plan".
  const wraps = !!own && /^\p{Ll}[^:]*$/u.test(wrappedLines(field)[0]?.shown.trim() ?? "") && !NOTE.test(own);
  if (isNo(words) && !wraps) return false;
  if (nameAsks && !own) return true;
  if (standing === "prose" || standing === "heading") return false;
  const isTerse = !!own && own.split(" ").length <= TERSE_WORDS_MAX;
  const isMeant =
    label && label.joint !== "colon"
      ? label.joint === "dash" && isTerse
      : standing === "header" || isTerse || ASKING.test(own);
  if (!isMeant || (!label && !own)) return false;
  const value = plainWords(shortValue(field).text);
  return {
    line: line.number,
    why: `Plan is ${value ? quote(value) : "empty"}; make it "required" or "no", or reword the line if it asks for no plan`,
  };
}

/** A dash alone is a no, as in an empty form. */
function isNo(words: string): boolean {
  return /^(?:[\u2014\u2013]|--?)$/.test(words) || NO.test(words.split(NOTE)[0].replace(/ ?\([^()]*\)/g, ""));
}
