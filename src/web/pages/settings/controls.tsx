/** The control of one setting, with its meaning and its error. */
import type { Child } from "hono/jsx";

import { WithCode } from "../../components.tsx";
import type { Form } from "../../form.ts";
import type { SettingField } from "./fields.ts";

interface ControlProps {
  readonly field: SettingField;
  /** Tells apart the forms of one list. */
  readonly formId: string;
  readonly stored: unknown;
  /** The form that was refused, if it was this one. */
  readonly typed?: Form;
  readonly fault?: string;
}

export function SettingControl(props: ControlProps) {
  const { field, formId, stored, typed, fault } = props;
  const { name, control, choices, description } = field;
  const id = `${formId}-${field.key}`;
  const described = {
    "aria-describedby": `${id}-about`,
    "aria-invalid": fault ? ("true" as const) : undefined,
  };
  const about = (
    <div id={`${id}-about`}>
      {fault && <p class="fault">{fault}</p>}
      <p class="quiet">
        <WithCode text={`${description}.`} />
      </p>
    </div>
  );
  if (control === "choices") {
    const chosen = typed?.all(name) ?? [stored].flat();
    return (
      <fieldset class="setting" aria-describedby={`${id}-about`}>
        <legend class="name">{name}</legend>
        <div class="inline">
          {choices.map((choice) => (
            <label class="tick">
              <input type="checkbox" name={name} value={choice} checked={chosen.includes(choice)} /> {choice}
            </label>
          ))}
        </div>
        {about}
      </fieldset>
    );
  }
  return (
    <div class="setting">
      <label class="name" for={id}>
        {name}
      </label>
      {inputOf(props, { id, name, autofocus: !!fault, ...described })}
      {control === "secret" && !!stored && (
        <label class="tick">
          <input type="checkbox" name={`remove ${name}`} /> Remove it<span class="unseen">: {name}</span>
        </label>
      )}
      {about}
    </div>
  );
}

/** A secret that was typed, and a URL with credentials, are never sent back to the browser. */
function inputOf(
  { field: { name, control, choices, fallback }, stored, typed }: ControlProps,
  common: object,
): Child {
  const typedText = typed?.text(name);
  const text =
    typedText !== undefined && !/\/\/.*@/.test(typedText) ? typedText : [stored ?? []].flat().join("\n");
  switch (control) {
    case "secret":
      return (
        <input
          {...common}
          type="password"
          autocomplete="new-password"
          placeholder={stored ? "Stored. Type to replace it" : ""}
        />
      );
    case "checkbox":
      return <input {...common} type="checkbox" checked={typed ? !!typedText : !!stored} />;
    case "lines":
      return (
        <textarea
          {...common}
          rows={2}
          placeholder="One on each line"
          spellcheck={false}
        >{`\n${text}`}</textarea>
      );
    case "choice":
      return (
        <select {...common}>
          {[...(fallback ? [] : [""]), ...choices].map((choice) => (
            <option value={choice} selected={choice === text}>
              {choice || "Not set"}
            </option>
          ))}
        </select>
      );
    default:
      return (
        <input
          {...common}
          value={text}
          inputmode={control === "number" ? "decimal" : undefined}
          spellcheck={false}
          autocapitalize="none"
        />
      );
  }
}
