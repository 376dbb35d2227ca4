import type { ComponentChildren } from 'preact';
import { distinctChanges, summarize } from '../../core/groups.js';
import type { Attachment, Item } from '../protocol.js';
import { Facts } from './facts.js';
import { Findings } from './findings.js';
import { capitalised, shownId, toneOf, withCode } from './wording.js';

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
          By {judge},{' '}
          <time dateTime={at}>
            {new Date(at).toLocaleDateString(undefined, { dateStyle: 'medium' })}
          </time>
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

/**
 * All that a question says beside its pictures. With `hasCards`, changed text that the cards show
 * is not repeated.
 */
export function Context({ item, hasCards }: { item: Item; hasCards: boolean }) {
  const { why, earlier, attachments } = item;
  const onCards = new Set(hasCards ? item.changes?.flatMap(({ lines = [] }) => lines) : []);
  const findings = item.findings.filter(
    (finding) =>
      finding.kind !== 'text-change' ||
      finding.file ||
      finding.more ||
      !finding.lines.every((line) => onCards.has(line)),
  );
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
      {earlier.length > 0 && (
        <Section title="Earlier verdicts">{earlier.map(EarlierVerdict)}</Section>
      )}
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

export function GroupHeading({ members }: { members: readonly Item[] }) {
  return (
    <div class="ask" aria-live="polite">
      <p id="where">
        <span class="badge open">Changed</span>
        <span>
          These screens were passed before, and differ only as shown here. Are they still right?
        </span>
      </p>
      <h1 id="question">
        <span class="id">{members.length} screens:</span>{' '}
        {withCode(summarize(distinctChanges(members)))}
      </h1>
    </div>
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
        {scenario?.file && (
          <code>{`${scenario.file}${scenario.line ? `:${scenario.line}` : ''}`}</code>
        )}
        {slug && <code>{slug}</code>}
      </p>
      <h1 id="question">
        <span class="id">{shownId(item)}</span> {item.text}
      </h1>
      {children}
    </div>
  );
}
