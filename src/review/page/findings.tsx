import type { Finding } from '../../core/finding.js';
import { faultsOf } from '../../core/groups.js';
import { Diff } from './text-block.js';
import { withCode } from './wording.js';

const CHANGES = { new: 'New', changed: 'Changed', gone: 'No longer happens' };

/** Letters, since pins have numbers. */
export const faultTag = (at: number) => String.fromCharCode(65 + at);

/** What looks broken, what happened on the way, what text has changed, and what the pictures leave out. */
export function Findings({ findings }: { findings: readonly Finding[] }) {
  const events = findings.filter((finding) => finding.kind === 'event');
  const omissions = findings.filter((finding) => finding.kind === 'omission');
  const faults = faultsOf({ findings: [...findings] });
  return (
    <>
      {faults.length > 0 && (
        <section>
          <h2>May be broken</h2>
          {faults.map(({ text, isNew }, at) => (
            <p key={at} class="fault">
              <b>{faultTag(at)}</b> {isNew && <span class="badge open">New</span>} {withCode(text)}
            </p>
          ))}
        </section>
      )}
      {events.length > 0 && (
        <section>
          <h2>What happened on the way</h2>
          {events.map(({ event, text, change }) => (
            <p key={text} class={`event ${event}`}>
              {change && <span class="badge open">{CHANGES[change]}</span>} {text}
            </p>
          ))}
        </section>
      )}
      {findings
        .filter((finding) => finding.kind === 'text-change')
        .map(({ file, lines, more }) => (
          <section key={file}>
            <h2>{file ? `Changed in ${file}` : 'Changed text'}</h2>
            <Diff lines={lines} />
            {more && <p>And {more} more lines, which are not listed.</p>}
          </section>
        ))}
      {omissions.length > 0 && (
        <section>
          <h2>Left out</h2>
          {omissions.map(({ text }) => (
            <p key={text}>{text}</p>
          ))}
        </section>
      )}
    </>
  );
}
