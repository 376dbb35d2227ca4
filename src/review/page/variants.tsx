import { useRef, useState } from 'preact/hooks';
import type { Item } from '../protocol.js';
import { Button } from './button.js';
import { Findings } from './findings.js';
import type { ReviewStore } from './review-store.js';
import { toneOf } from './wording.js';

/** The questions that ask the same check in each variant, this one included. */
function variantsOf(items: readonly Item[], item: Item): Item[] {
  const check = ({ checkId, scenario }: Item) =>
    JSON.stringify([checkId, scenario?.file, scenario?.line, scenario?.steps]);
  const wanted = check(item);
  return item.scenario?.variant
    ? items.filter((other) => other.scenario?.variant && check(other) === wanted)
    : [];
}

/**
 * An earlier I is replaced only by someone who has read it, so its variant is answered by itself.
 */
function canBeAnsweredTogether({ answer, earlier, lateIssues }: Item): boolean {
  return !answer && lateIssues.length === 0 && !earlier.some(({ verdict }) => verdict === 'I');
}

function Column({ item, onPick }: { item: Item; onPick(): void }) {
  const { scenario, answer, why, views, findings } = item;
  return (
    <section>
      <h3>
        {scenario?.variant}{' '}
        {answer && <span class={`mark ${toneOf(answer.choice)}`}>{answer.choice}</span>}
      </h3>
      <p>
        {answer || canBeAnsweredTogether(item) ? why : 'An I stands on it, so answer it by itself.'}
      </p>
      <Button class="quiet" onPress={onPick}>
        Answer only {scenario?.variant}
      </Button>
      <Findings findings={findings} />
      {views.map(({ label, path }) => (
        <img key={path} src={path} alt={`${scenario?.variant}: ${label}`} />
      ))}
    </section>
  );
}

/** Shows a check's variants side by side, where they can be answered together. */
export function Variants({ store, item }: { store: ReviewStore; item: Item }) {
  const dialog = useRef<HTMLDialogElement>(null);
  // Fixed when it opens, so that a question which arrives later is not answered unseen.
  const [shownIds, setShownIds] = useState<string[]>([]);
  const [note, setNote] = useState('');
  const variants = variantsOf(store.state.items, item);
  if (variants.length < 2) return null;
  const shown = variants.filter(({ id }) => shownIds.includes(id));
  const open = shown.filter(canBeAnsweredTogether);
  const show = () => {
    setShownIds(variants.map(({ id }) => id));
    setNote('');
    dialog.current?.showModal();
  };
  const closeAnd = (act: () => void) => () => {
    dialog.current?.close();
    act();
  };
  const answerAll = (value: string) => () => {
    const isLoaded = [...(dialog.current?.querySelectorAll('img') ?? [])].every(
      (image) => image.naturalWidth > 0,
    );
    if (isLoaded) closeAnd(() => store.answerTogether(open, value, note))();
  };
  return (
    <>
      <Button class="quiet show-variants" onPress={show}>
        See its {variants.length} variants side by side
      </Button>
      <dialog id="variants" ref={dialog} aria-labelledby="variants-title">
        <h2 id="variants-title">{item.text}</h2>
        <div class="columns">
          {shown.map((variant) => (
            <Column
              key={variant.id}
              item={variant}
              onPick={closeAnd(() => store.visit(variant, { alone: true }))}
            />
          ))}
        </div>
        <footer>
          <input
            aria-label="Note for each"
            placeholder="A note for each"
            value={note}
            onInput={({ currentTarget }) => setNote(currentTarget.value)}
          />
          <Button disabled={open.length === 0} onPress={answerAll('P')}>
            Pass all {open.length}
          </Button>
          <Button disabled={open.length === 0} onPress={answerAll('I')}>
            Issue on all {open.length}
          </Button>
          <Button class="quiet" onPress={closeAnd(() => {})}>
            Close
          </Button>
        </footer>
      </dialog>
    </>
  );
}
