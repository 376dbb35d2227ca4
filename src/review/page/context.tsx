import type { ComponentChildren } from 'preact';
import type { Attachment, Item } from '../protocol.js';
import { Facts } from './facts.js';
import { Findings } from './findings.js';
import { capitalised, toneOf } from './wording.js';

function Section({ title, children }: { title: string; children: ComponentChildren }) {
  return (
    <section>
      <h2>{title}</h2>
      {children}
    </section>
  );
}

function EarlierVerdict({ verdict, judge, at, notes }: Item['earlier'][number]) {
  return (
    <div class="earlier">
      <span class={`mark ${toneOf(verdict)}`}>{verdict}</span>
      <div>
        <p>
          By {judge}, <time dateTime={at}>{new Date(at).toLocaleDateString(undefined, { dateStyle: 'medium' })}</time>
        </p>
        {notes && <blockquote>{notes}</blockquote>}
      </div>
    </div>
  );
}

function Step(step: string) {
  const [, keyword, rest] = /^(\S*)(.*)$/s.exec(step) ?? [];
  return (
    <li>
      <b>{keyword}</b>
      {rest}
    </li>
  );
}

function FileLink({ name, kind, url }: Attachment) {
  if (!url) return <p>{name} (not available here)</p>;
  return (
    <p>
      <a href={url} target={kind === 'file' ? undefined : '_blank'}>
        {name}
      </a>
    </p>
  );
}

/** All that a question says beside its pictures. */
export function Context({ item }: { item: Item }) {
  const { why, earlier, findings, attachments } = item;
  const facts = item.views.length > 0 ? item.facts : [];
  const steps = item.scenario?.steps ?? [];
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
    <section id="context" tabIndex={0} aria-label="About this question">
      {(why || facts.length > 0) && (
        <Section title="Why you are asked">
          {why && <p>{capitalised(why)}</p>}
          <Facts facts={facts} />
        </Section>
      )}
      {/* A pass clears the I verdicts that its judge was shown, so a long diff must not push them out of view. */}
      {earlier.length > 0 && <Section title="Earlier verdicts">{earlier.map(EarlierVerdict)}</Section>}
      <Findings findings={findings} />
      {steps.length > 0 && (
        <Section title="Steps that led here">
          <ol class="steps">{steps.map(Step)}</ol>
        </Section>
      )}
      {attachments.length > 0 && <Section title="Files">{attachments.map(FileLink)}</Section>}
    </section>
  );
}

export function QuestionHeading({ item, children }: { item: Item; children?: ComponentChildren }) {
  const { scenario, kind, slug } = item;
  return (
    <div class="ask" aria-live="polite">
      <p id="where">
        {item.live && !item.answer && <span class="badge open">A run is waiting</span>}
        {kind !== 'check' && <span class="badge quiet">{capitalised(kind)}</span>}
        {item.views.some((view) => view.earlierPath) && <span class="badge open">Changed</span>}
        {scenario?.name && <span>{scenario.name}</span>}
        {scenario?.file && <code>{`${scenario.file}${scenario.line ? `:${scenario.line}` : ''}`}</code>}
        {slug && <code>{slug}</code>}
      </p>
      <h1 id="question">
        <span class="id">{item.checkId}</span> {item.text}
      </h1>
      {children}
    </div>
  );
}
