import type { Fact } from '../../core/fact.js';
import { TextBlock } from './text-block.js';

export function Facts({ facts }: { facts: readonly Fact[] }) {
  return facts.map((fact) => {
    if (fact.kind === 'text') return <p class="fact">{fact.text}</p>;
    if (fact.kind === 'quoted') return <TextBlock text={fact.text} />;
    return (
      <p class="labelled">
        <b>{fact.label}</b>
        <span>{fact.lines.join('\n')}</span>
      </p>
    );
  });
}
