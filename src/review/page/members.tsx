import type { Item } from '../protocol.js';
import { Button } from './button.js';
import { fellowsOf, shownItems } from './group-state.js';
import type { ReviewStore } from './review-store.js';
import { shownId } from './wording.js';

/** The questions of the group in view. Each can be left out of its answer, or opened by itself. */
export function Members({ store, item }: { store: ReviewStore; item: Item }) {
  const included = new Set([item, ...fellowsOf(store.state, item)].map(({ id }) => id));
  return (
    <section id="context" aria-label="The questions of this group">
      <h2>
        Your answer is for{' '}
        {included.size === 1 ? 'this question' : `these ${included.size} questions`}
      </h2>
      <ul class="members">
        {shownItems(store.state).map((member) => (
          <li key={member.id}>
            <input
              type="checkbox"
              aria-label={`Include ${member.checkId}`}
              checked={included.has(member.id)}
              disabled={
                member.answer !== undefined || (included.size === 1 && member.id === item.id)
              }
              onChange={() => store.toggleMember(member.id)}
            />
            <Button title="Open it by itself" onPress={() => store.visit(member, { alone: true })}>
              <b>{shownId(member)}</b> {member.text}
              <small>
                {member.scenario?.name}
                {member.id === item.id && ' · shown whole'}
              </small>
            </Button>
          </li>
        ))}
      </ul>
    </section>
  );
}
