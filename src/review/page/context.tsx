import type { ComponentChildren } from 'preact';
import { type Cause, causesIn, changesOf, findingsBeyond } from '../../core/causes.js';
import type { Attachment, Item } from '../protocol.js';
import { Facts } from './facts.js';
import { Findings } from './findings.js';
import { usePage } from './page-context.js';
import { isIssue } from './stops.js';
import { Verdicts } from './verdicts.js';
import { capitalised, withCode } from './wording.js';

const MOST_CAUSES_UNFOLDED = 12;

function Section({ title, children }: { title: string; children: ComponentChildren }) {
  return (
    <section>
      <h2>{title}</h2>
      {children}
    </section>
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

function CauseList({ causes }: { causes: readonly Cause[] }) {
  const { store } = usePage();
  return (
    <ul class="causes">
      {causes.map(({ words, keys, seen }) => {
        const isPointedAt = store.state.pointedAt?.[0] === keys[0];
        return (
          <li key={words} class={seen ? 'seen' : 'new'}>
            <button
              type="button"
              title="Show where"
              aria-pressed={isPointedAt}
              onClick={() => store.pointAt(isPointedAt ? undefined : keys)}
            >
              {withCode(words)}
            </button>
          </li>
        );
      })}
    </ul>
  );
}

function Folded({ title, causes }: { title: string; causes: readonly Cause[] }) {
  if (causes.length === 0) return null;
  return (
    <details>
      <summary>{title}</summary>
      <CauseList causes={causes} />
    </details>
  );
}

function Causes({ members }: { members: readonly Item[] }) {
  const causes = causesIn(changesOf(members));
  const [fresh, seen] = [
    causes.filter((cause) => !cause.seen),
    causes.filter((cause) => cause.seen),
  ];
  const more = fresh.slice(MOST_CAUSES_UNFOLDED);
  return (
    <>
      {fresh.length > 0 && (
        <Section title={members.some(({ isOpen }) => isOpen) ? 'What is new' : 'What has changed'}>
          <CauseList causes={fresh.slice(0, MOST_CAUSES_UNFOLDED)} />
          <Folded title={`And ${more.length} more`} causes={more} />
        </Section>
      )}
      {seen.length > 0 && (
        <Section title="Seen already">
          <Folded title={`${seen.length} passed on other screens`} causes={seen} />
        </Section>
      )}
    </>
  );
}

/** All that a question says beside its pictures, less the changed text that its cards show. */
export function ScreenDetails({ item }: { item: Item }) {
  const { why, attachments } = item;
  const findings = findingsBeyond(item.findings, item.changes);
  const facts = item.views.length > 0 ? item.facts : [];
  const earlier = item.earlier.filter((verdict) => !isIssue(verdict));
  return (
    <div class="details-of-screen">
      {(why || facts.length > 0) && (
        <Section title="Why you are asked">
          {why && <p>{capitalised(why)}</p>}
          <Facts facts={facts} />
        </Section>
      )}
      {earlier.length > 0 && (
        <Section title="The last verdict">
          <Verdicts item={item} verdicts={earlier} />
        </Section>
      )}
      <Findings findings={findings} />
      {attachments.length > 0 && <Section title="Files">{attachments.map(FileLink)}</Section>}
    </div>
  );
}

export function Context({
  members,
  isOneCheck,
}: {
  members: readonly Item[];
  isOneCheck: boolean;
}) {
  const [first] = members;
  const steps = (isOneCheck && first?.scenario?.steps) || [];
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
    <section id="context" tabIndex={0} aria-label="About this question">
      <Causes members={members} />
      {first && members.length === 1 && <ScreenDetails item={first} />}
      {steps.length > 0 && (
        <Section title="Steps that led here">
          <ol class="steps">{steps.map(Step)}</ol>
        </Section>
      )}
    </section>
  );
}
