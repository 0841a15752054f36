/** The conflict page: one conflict, with the source of its two sides next to each other. */

import type { Report } from "../../analysis/report/schema.ts";
import type { Conflict, Excerpt } from "../../features/portfolio/conflict-schema.ts";
import { count } from "../../util/wording.ts";
import { Empty, Heading, inPlainWords, Name, Notice, Panel } from "../components.tsx";
import { withQuery } from "../links.ts";
import type { Page, PageRequest } from "../page.ts";
import { UnknownList } from "./portfolio/branch-row.tsx";
import { Mark } from "./portfolio/matrix.tsx";
import { PreferLink, preferencesOf, readReportFor } from "./portfolio/preferences.tsx";

export const conflict: Page = {
  path: "/conflict",
  async show(request) {
    const { api, query } = request;
    const found = await api.get<Conflict>(
      withQuery("/conflict", { left: query.get("left"), right: query.get("right"), base: query.get("base") }),
    );
    const report = await readReportFor(request);
    return {
      title: `${found.left.name} and ${found.right.name}`,
      body: <Sides request={request} report={report} {...found} />,
    };
  },
  remedy: ({ home }) => <a href={home}>Back to the portfolio</a>,
};

function Sides({
  request,
  report,
  left,
  right,
  files,
  findings,
  unknown,
}: Conflict & { request: PageRequest; report: Report }) {
  const names = [left.name, right.name];
  const sides = report.branches.filter(({ name }) => names.includes(name));
  // A preference decides this conflict only if it is one for which both sides are held, or one has won.
  const isChoice = report.order.held.some(
    ({ name, why, with: others }) =>
      why === "conflict" && names.includes(name) && others.some((other) => names.includes(other)),
  );
  const found = files.length + findings.length > 0;
  const title = (
    <>
      <Name>{left.name}</Name> <span class="quiet">and</span> <Name>{right.name}</Name>
    </>
  );
  const lead = [
    files.length > 0 && `Git cannot merge ${count(files.length, "file")}.`,
    findings.length > 0 &&
      `Git merges ${files.length > 0 ? "the rest" : "them"} cleanly, yet the result breaks in ${count(findings.length, "place")}.`,
  ];
  return (
    <>
      <a class="back" href={withQuery(request.home, { ...preferencesOf(request) })}>
        Portfolio
      </a>
      <Heading title={title} lead={lead.filter(Boolean).join(" ")}>
        {isChoice && names.map((name) => <PreferLink request={request} report={report} name={name} />)}
      </Heading>
      <div class="stack">
        <ul class="panel rows">
          {sides.map(({ name, next }) => (
            <li>
              <p class="grow">
                <Name>{name}</Name> <span class="tag">{next.step}</span> {next.text}
              </p>
            </li>
          ))}
        </ul>
        {!found && (
          <div class="panel">
            <Empty title="No conflict was found between these two">
              <p>One of them may have changed since the portfolio was drawn.</p>
            </Empty>
          </div>
        )}
        {files.map((file, index) => (
          <File {...file} id={`file-${index + 1}`} />
        ))}
        {findings.map((finding, index) => (
          <Finding {...finding} id={`finding-${index + 1}`} />
        ))}
        {unknown.length > 0 && (
          <Notice tone="doubt">
            Some of it could not be judged, so there may be more.
            <UnknownList unknown={unknown} />
          </Notice>
        )}
      </div>
    </>
  );
}

function File({ id, path, places, placesOmitted }: Conflict["files"][number] & { id: string }) {
  const title = (
    <>
      <Mark kind="text" /> <Name>{path}</Name>
    </>
  );
  return (
    <Panel
      id={id}
      title={title}
      aside={places.length === 0 && <span class="quiet">Too many files to quote this one</span>}
    >
      {places.map((sides) => (
        <Excerpts sides={sides} />
      ))}
      {placesOmitted > 0 && <p class="panel-foot">And {count(placesOmitted, "more place")} in this file.</p>}
    </Panel>
  );
}

function Finding({ id, kind, symbol, message, fix, sides }: Conflict["findings"][number] & { id: string }) {
  const title = (
    <>
      <Mark kind="meaning" /> {inPlainWords(kind)}: <Name>{symbol}</Name>
    </>
  );
  return (
    <Panel id={id} title={title}>
      <p class="padded">
        {message} <strong>{fix.text}</strong>
      </p>
      <Excerpts sides={sides} />
    </Panel>
  );
}

function Excerpts({ sides }: { sides: readonly Excerpt[] }) {
  return (
    <div class="sides">
      {sides.map(({ branch, path, lines, note }) => {
        const first = lines.find(({ marked }) => marked);
        return (
          <figure>
            <figcaption>
              <bdi class="name strong">{branch}</bdi>
              <Name>{first ? `${path}:${first.number}` : path}</Name>
            </figcaption>
            <div class="source">
              {lines.map(({ number, text, marked }) => (
                <div class={marked ? "marked" : undefined}>
                  <span>{number}</span>
                  <code>{marked ? <mark>{text}</mark> : text}</code>
                </div>
              ))}
              {note && <p class="quiet">{note}</p>}
            </div>
          </figure>
        );
      })}
    </div>
  );
}
