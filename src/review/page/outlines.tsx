import { type Box, intersection } from '../../core/box.js';

/** In pixels of the picture. Less than the stage is ever tall, so no part lies between two marks. */
const MARK_EVERY = 120;
const THIN = 3;
const LINE_HEIGHT = 15;

export interface Outline {
  box: Box;
  tone: 'new' | 'seen' | 'pinned' | 'fault' | 'pointed';
  label: string;
  /** The pin's number or note. */
  tag?: string;
  onPress?(): void;
}

/** A region that must have been in view before its screen can be passed. */
export interface Marked {
  id: string;
  box: Box;
}

/** An outline that hugged an underline would strike through the text above it. */
function roomy(box: Box): Box {
  const lack = box.height > 0 ? Math.max(0, LINE_HEIGHT - box.height) : 0;
  return box.height > THIN ? box : { ...box, y: box.y - lack, height: box.height + lack };
}

function placed(box: Box, frame: Box) {
  const share = (length: number, of: number) => `${(100 * length) / of}%`;
  return {
    left: share(box.x - frame.x, frame.width),
    top: share(box.y - frame.y, frame.height),
    width: share(box.width, frame.width),
    height: share(box.height, frame.height),
  };
}

/** `frame` is the part of the view that the picture below them shows. */
export function Outlines({ outlines, frame }: { outlines: readonly Outline[]; frame: Box }) {
  const areaOf = ({ box }: Outline) => box.width * box.height;
  // The small ones lie on top, so that each can be pressed.
  return outlines
    .toSorted((a, b) => areaOf(b) - areaOf(a))
    .map(({ box, tone, label, tag, onPress }) => {
      const props = {
        class: `outline ${tone}`,
        style: placed(intersection(roomy(box), frame), frame),
        title: label,
      };
      const content = tag && <span class="pin-number">{tag}</span>;
      return onPress ? (
        <button
          type="button"
          {...props}
          aria-label={`${tag ? `Pin ${tag}` : 'Pin a note to'}: ${label}`}
          onClick={onPress}
        >
          {content}
        </button>
      ) : (
        <span {...props}>{content}</span>
      );
    });
}

export function Marks({ regions, frame }: { regions: readonly Marked[]; frame: Box }) {
  return regions.flatMap(({ id, box: whole }) => {
    // A mark outside its picture might never come into view.
    const box = intersection(whole, frame);
    box.x = Math.min(box.x, frame.x + frame.width);
    box.y = Math.min(box.y, frame.y + frame.height);
    const steps = Math.ceil(box.height / MARK_EVERY);
    return Array.from({ length: steps + 1 }, (_, step) => {
      const y = box.y + (step && (box.height * step) / steps);
      return (
        <span
          class="view-mark"
          data-mark={`${id} ${box.x} ${y}`}
          style={placed({ ...box, y, height: 0 }, frame)}
        />
      );
    });
  });
}
