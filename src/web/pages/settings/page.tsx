/** The settings page: a form for each section, the tests of the outside services, the tokens, and removal. */

import type { DoctorCheck } from "../../../../durable/services/doctor.ts";
import { mergePatch } from "../../../settings/merge-patch.ts";
import { Settings } from "../../../settings/schema.ts";
import { Problem } from "../../../util/problem.ts";
import { faultsByField } from "../../../util/validation.ts";
import type { Tone } from "../../components.tsx";
import { ActionForm, Badge, capitalised, Field, Heading, Panel, WithCode } from "../../components.tsx";
import type { Form } from "../../form.ts";
import type { Page, PageRequest } from "../../page.ts";
import { tokenActions, tokensPanel } from "../tokens.tsx";
import { SettingControl } from "./controls.tsx";
import type { SettingSection, SettingValues } from "./fields.ts";
import { changesIn, settingSections } from "./fields.ts";

const CHECK_TONES: Readonly<Record<DoctorCheck["state"], Tone>> = {
  ok: "good",
  failed: "bad",
  skipped: "idle",
};

export const settings: Page = {
  path: "/settings",

  async show(request) {
    const { api, caller, params } = request;
    const stored = await api.get<Settings>("");
    const isAdmin = caller === "admin";
    const body = (
      <div class="narrow stack" data-key="settings">
        <Heading
          title="Settings"
          lead={isAdmin ? "A blank field has its default." : "Only the admin token can change them."}
        >
          {isAdmin && (
            <ActionForm action="doctor">
              <button type="submit">Test the forge and chat</button>
            </ActionForm>
          )}
        </Heading>
        <nav class="inline" aria-label="Sections">
          {[...settingSections().map(idOf), ...(isAdmin ? ["tokens", "remove"] : [])].map((id) => (
            <a href={`#${id}`}>{capitalised(id)}</a>
          ))}
        </nav>
        {settingSections().map((section) => (
          <Section request={request} section={section} stored={stored} />
        ))}
        {isAdmin && (await tokensPanel(request, api))}
        {isAdmin && <Removal repository={`${params.owner}/${params.name}`} />}
      </div>
    );
    return { title: "Settings", body };
  },

  actions: {
    ...tokenActions(({ api }) => api),

    async save({ api }, form) {
      const { warnings = [] } = await api.call<{ warnings?: string[] }>(
        "PATCH",
        "",
        patchOf(form, await api.get("")),
      );
      return { flash: ["The settings are saved.", ...warnings].join(" ") };
    },

    async doctor({ api }) {
      const { checks } = await api.post<{ checks: DoctorCheck[] }>("/doctor");
      const answer = (
        <div role="status" class="narrow">
          <Panel id="checks" title="What was tried">
            <ul class="rows">
              {checks.map(({ name, state, detail }) => (
                <li>
                  <p class="grow">
                    <b>{capitalised(name)}.</b> {detail}
                  </p>
                  <Badge tone={CHECK_TONES[state]}>{state === "ok" ? "Works" : capitalised(state)}</Badge>
                </li>
              ))}
            </ul>
          </Panel>
        </div>
      );
      return { answer };
    },

    async forget({ api, params }, form) {
      const repository = `${params.owner}/${params.name}`;
      if (form.optional("confirmation") !== repository)
        throw new Problem(422, "invalid_request", `Nothing was removed. To remove it, type ${repository}.`);
      await api.call("DELETE", "");
      return { to: "/", flash: `${repository} is removed. Its git repository is as it was.` };
    },
  },
};

function idOf({ key }: SettingSection): string {
  return key || "repository";
}

/** An item of a list is named by its hidden URL, which stays the same when the others change. */
function patchOf(form: Form, stored: Settings): object {
  const section = settingSections().find(({ key }) => key === form.text("section"));
  const outdated = new Problem(
    409,
    "settings_outdated",
    "That part of the settings is gone. Reload the page.",
  );
  if (!section) throw outdated;
  const { key, fields, isList } = section;
  if (!key) return changesIn(form, fields, stored);
  if (!isList)
    return { [key]: form.optional("clear") ? null : changesIn(form, fields, Object(stored)[key] ?? {}) };
  const old = stored.chat.find(({ url }) => url === form.text("item"));
  if (form.optional("item") && !old) throw outdated;
  const changed = form.optional("clear") ? [] : [{ ...old, ...changesIn(form, fields, old ?? {}) }];
  return {
    chat: old
      ? stored.chat.flatMap((target) => (target === old ? changed : [target]))
      : [...stored.chat, ...changed],
  };
}

interface SectionProps {
  readonly request: PageRequest;
  readonly section: SettingSection;
  readonly stored: Settings;
}

function Section(props: SectionProps) {
  const { request, section, stored } = props;
  const values: SettingValues | undefined = section.key ? Object(stored)[section.key] : stored;
  const mayAdd = request.caller === "admin";
  return (
    <Panel id={idOf(section)} title={capitalised(idOf(section))}>
      <p class="padded quiet">
        <WithCode text={`${section.description}.`} />
      </p>
      {section.isList ? (
        [...stored.chat, ...(mayAdd ? [undefined] : [])].map((target) => (
          <SectionForm {...props} values={target} item={target?.url ?? ""} />
        ))
      ) : (
        <SectionForm {...props} values={values} item="" />
      )}
    </Panel>
  );
}

function SectionForm(props: SectionProps & { values: SettingValues | undefined; item: string }) {
  const { request, section, values, item } = props;
  const { caller, submitted, refusal } = request;
  const { key, fields, isList } = section;
  const wasRefused =
    !!refusal &&
    submitted.text("do") === "save" &&
    submitted.text("section") === key &&
    submitted.text("item") === item;
  const faults = wasRefused ? faultsOf(props, refusal) : undefined;
  const formId = idOf(section) + item.replaceAll("*", "-");
  const mayClear = !!values && section.isOptional;
  return (
    <ActionForm action="save" fields={{ section: key, item }} class="panel-foot">
      <fieldset class="stack" disabled={caller !== "admin"}>
        <legend class={isList ? "strong" : "unseen"}>
          {isList ? (values ? `To ${values.kind}` : "A new target") : capitalised(idOf(section))}
        </legend>
        {fields.map((field) => (
          <SettingControl
            field={field}
            formId={formId}
            stored={values?.[field.key]}
            typed={wasRefused ? submitted : undefined}
            fault={faults?.get(field.name)}
          />
        ))}
        {caller === "admin" && (
          <div class="actions">
            <button type="submit" class="primary">
              {isList && !values ? (
                "Add the target"
              ) : (
                <>
                  Save<span class="unseen"> {idOf(section)}</span>
                </>
              )}
            </button>
            {mayClear && (
              <button type="submit" name="clear" value="true" class="plain">
                Remove<span class="unseen"> {isList ? `the ${values.kind} target` : key}</span>
              </button>
            )}
          </div>
        )}
      </fieldset>
    </ActionForm>
  );
}

/** What the schema does not find, such as a secret that would go to another host, goes to the field that it names. */
function faultsOf(
  { request: { submitted }, section, stored }: SectionProps,
  refusal: Problem,
): Map<string, string> {
  if (refusal.status !== 422) return new Map();
  const inAnyItem = (text: string): string => text.replace(/\[\d+\]\./g, ".");
  const faults = [...faultsByField(Settings, mergePatch(stored, patchOf(submitted, stored)))];
  if (faults.length > 0) return new Map(faults.map(([name, fault]) => [inAnyItem(name), inAnyItem(fault)]));
  const words = inAnyItem(refusal.message).split(" ");
  const named = words.find((word) => section.fields.some(({ name }) => name === word));
  return new Map(named ? [[named, words.join(" ")]] : []);
}

function Removal({ repository }: { repository: string }) {
  return (
    <Panel id="remove" title="Remove the repository">
      <ActionForm action="forget" class="stack padded">
        <p>
          Branchyard forgets its settings, tokens, runs, plans, queue and inbox. Its branches and cards stay
          on the git host. To change its name, remove it and add it again.
        </p>
        <Field label="Its name" hint={`type ${repository}`}>
          <input name="confirmation" autocomplete="off" spellcheck={false} autocapitalize="none" required />
        </Field>
        <button type="submit">Remove {repository}</button>
      </ActionForm>
    </Panel>
  );
}
