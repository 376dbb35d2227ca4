// Boils what a person did down to the steps that a careful author would write.
import type { TargetKeys } from '../browser/naming/target-keys.js';
import type { Action, Amendment, OnElement } from './protocol.js';

export type Step =
  | Exclude<Action, { kind: 'ask' }>
  | (Extract<Action, { kind: 'ask' }> & { masks: string[] })
  | ({
      kind: 'doubleClick' | 'download';
      position?: { x: number; y: number };
    } & OnElement)
  | ({ kind: 'drag'; to: TargetKeys } & OnElement);

interface State {
  steps: Step[];
  /** They apply to the questions that follow. */
  masks: string[];
}

const isTab = (step: Step) =>
  step.kind === 'press' && /^(Shift\+)?Tab$/.test(step.key) && step.focus !== 'none';
const doubtOf = (step: Step) =>
  ('doubt' in step && step.doubt) || (isTab(step) ? 'focus' : undefined);
const elementOf = (step: Step | undefined) =>
  step && 'element' in step ? step.element : undefined;
const isClick = (step: Step | undefined) => step?.kind === 'click';
/** A double click in a list was on one of its options, and is a deed of its own. */
const isWayInto = (last: Step, step: Step) =>
  /click$/i.test(last.kind) && !(last.kind === 'doubleClick' && step.kind === 'select');

export class Journal {
  private state: State = { steps: [], masks: [] };
  /** Steps that count only if what follows depends on them: idle clicks, and moves of the focus. */
  private doubtful: Step[] = [];
  private readonly undos: State[] = [];

  get steps(): readonly Step[] {
    return this.state.steps;
  }

  get masks(): string[] {
    return this.state.masks;
  }

  add(action: Action): void {
    if (action.kind === 'dialog') {
      this.addDialog(action);
      return;
    }
    const step: Step = action.kind === 'ask' ? { ...action, masks: this.state.masks } : action;
    if (doubtOf(step)) {
      this.doubtful = [
        ...(isClick(step) ? this.doubtful.filter(isClick).slice(-1) : this.doubtful),
        step,
      ];
      return;
    }
    const doubtful = this.doubtful.splice(0);
    const isSlow = doubtful.some((one) => 'isAfterSlowStart' in one && one.isAfterSlowStart);
    if (isSlow && 'element' in step) step.isAfterSlowStart = true;
    if (this.merge(step, doubtful)) return;
    this.push(...this.neededBefore(step, doubtful), step);
  }

  amend(amendment: Amendment): void {
    const { kind } = amendment;
    const doubted = this.doubtful.splice(0);
    const clicked = doubted.findLast((step) => step.kind !== 'press');
    if (kind === 'wasNothing' && !clicked) this.undo();
    if (kind === 'wasNothing') return;
    if (
      clicked &&
      kind === 'wasDouble' &&
      isClick(this.last) &&
      elementOf(this.last) === elementOf(clicked)
    )
      this.undo();
    // Without the page's reaction, a double click has only selected a word.
    if (clicked && kind === 'wasDouble')
      return void this.doubtful.push({ ...clicked, kind: 'doubleClick' } as Step);
    if (clicked) this.push({ ...clicked, doubt: undefined } as Step);
    else if (kind === 'wasDouble' && isClick(this.last) && isClick(this.steps.at(-2))) this.undo();
    const { last } = this;
    if (last?.kind !== 'click') return;
    if (amendment.kind === 'wasDrag') this.replaceLast({ ...last, kind: 'drag', to: amendment.to });
    else if (kind !== 'hadEffect')
      this.replaceLast({ ...last, kind: kind === 'wasDouble' ? 'doubleClick' : 'download' });
  }

  pressEachKeyIn(element: string): void {
    const { last } = this;
    if (last?.kind === 'fill' && last.element === element)
      this.replaceLast({ ...last, keyByKey: true });
  }

  /** A Tab then names its element, since the steps before it may leave the focus elsewhere. */
  keepLastFocusMove(): void {
    const move = this.doubtful.findLast((step) => doubtOf(step) === 'focus');
    if (!move) return;
    this.doubtful = [];
    this.push(
      move.kind === 'press' ? { ...move, focus: 'field' } : ({ ...move, doubt: undefined } as Step),
    );
  }

  /** A mask that is picked right after a question is meant for that one too. */
  addMask(selector: string): void {
    const { last, state } = this;
    const masks = [...new Set([...state.masks, selector])];
    this.undos.push(state);
    this.state = { ...state, masks };
    if (last?.kind === 'ask') this.replaceLast({ ...last, masks });
  }

  undo(): void {
    this.doubtful = [];
    this.state = this.undos.pop() ?? this.state;
  }

  private get last(): Step | undefined {
    return this.steps.at(-1);
  }

  private push(...steps: Step[]): void {
    this.undos.push(this.state);
    this.state = { ...this.state, steps: [...this.steps, ...steps] };
  }

  private replaceLast(...steps: Step[]): void {
    this.state = { ...this.state, steps: [...this.steps.slice(0, -1), ...steps] };
  }

  /** A flow answers a dialog before the step that opens it. */
  private addDialog(dialog: Step): void {
    this.amend({ kind: 'hadEffect' });
    const { last } = this;
    if (last) this.replaceLast(dialog, last);
    else this.push(dialog);
  }

  /** Folds a step into the one before it, where the two are one deed. */
  private merge(step: Step, doubtful: Step[]): boolean {
    const { last } = this;
    if (!last || !('element' in last) || !('element' in step)) return false;
    const isSame = last.element === step.element;
    const { isAfterSlowStart } = last;
    const onLast = (changes: Step, target = last.target) => {
      this.replaceLast({ ...changes, ...(isSame && { target }), isAfterSlowStart } as Step);
      return true;
    };
    if (step.kind === 'upload')
      return isClick(last) && doubtful.length === 0 && onLast({ ...step, target: last.target });
    if (!isSame) return false;
    if (last.kind === 'type' && doubtful.length === 0) {
      if (step.kind === 'type') return onLast({ ...last, text: last.text + step.text });
      const text = [...last.text].slice(0, -1).join('');
      if (step.kind === 'press' && step.key === 'Backspace' && text)
        return onLast({ ...last, text });
    }
    if (step.kind === 'doubleClick' && last.kind === 'select') return onLast(step, step.target);
    if (step.kind === 'fill' || step.kind === 'select')
      return (last.kind === step.kind || isWayInto(last, step)) && onLast(step);
    if (step.kind !== 'check' && step.kind !== 'uncheck') return false;
    // The click may have been on its label.
    if (isClick(last)) this.replaceLast({ ...step, isAfterSlowStart });
    return isClick(last);
  }

  /**
   * Keys go wherever the focus is, and a picture shows it. Any other step finds its own element.
   */
  private neededBefore(step: Step, doubtful: Step[]): Step[] {
    const sure = doubtful.map((one) => ({ ...one, doubt: undefined }) as Step);
    if (step.kind === 'ask' || step.kind === 'assert')
      return sure.filter((_one, at) => doubtOf(doubtful[at] as Step) === 'focus');
    const goesToFocus =
      step.kind === 'type' ? !step.wasEmpty : step.kind === 'press' && step.focus !== 'field';
    if (!goesToFocus || !('element' in step)) return [];
    const before = sure.at(-1) ?? this.last;
    const hasJustLoaded = !before || !('element' in before);
    const isOnNothing = step.kind === 'press' && step.focus === 'none';
    // Nothing else would wait for the element that takes the keys.
    const mustWait = isOnNothing
      ? hasJustLoaded
      : elementOf(before) !== step.element && !(before && isTab(before));
    return mustWait ? [...sure, { ...step, kind: 'waitFor' }] : sure;
  }
}
