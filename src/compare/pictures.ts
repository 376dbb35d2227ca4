// Writes the pictures of a comparison for a reader who opens files, such as a model.
import fs from 'node:fs';
import path from 'node:path';
import { boundsOf, crop, decodePng, encodePng, sizeOfPng } from '../core/bitmap.js';
import { areaOf, type Box, intersection, moved, overlaps } from '../core/box.js';
import type { Change } from '../core/change.js';
import type { Finding } from '../core/finding.js';
import { mainView, type View } from '../core/view.js';
import { slug } from '../scenarios/flows/check-ids.js';
import { writeAtomic } from '../system/files.js';

/** A model shrinks a picture with a longer side, and its text with it. So a larger one is cut. */
export const LONGEST_SIDE = 1500;
const HEADROOM = 150;
const MOST_PICTURES = 6;

export interface Picture {
  view: string;
  /** The part of today's view that it shows. */
  frame: Box;
  before?: string;
  after: string;
}

interface Shown {
  views: View[];
  changes: Change[];
  findings: Finding[];
}

/** Frames that between them show all of every box. Each keeps its first box's `shift`. */
export function framesOver(spots: readonly { box: Box; shift: number }[], bounds: Box) {
  const frames: { frame: Box; shift: number }[] = [];
  const [width, height] = [bounds.width, bounds.height].map((side) =>
    Math.min(side, LONGEST_SIDE),
  ) as [number, number];
  const isShown = (x: number, y: number) =>
    frames.some(({ frame }) => overlaps(frame, { x, y, width: 1, height: 1 }));
  const stops = (start: number, size: number, most: number) => {
    const last = Math.min(start + Math.max(size, 1), most) - 1;
    const first = Math.max(0, Math.min(start, last));
    const count = Math.ceil((last - first) / HEADROOM);
    return [...Array.from({ length: count }, (_, at) => first + at * HEADROOM), last];
  };
  const startFor = (at: number, size: number, most: number) =>
    Math.max(0, Math.min(at - HEADROOM, most - size));
  for (const { box, shift } of spots.toSorted((a, b) => a.box.y - b.box.y))
    for (const y of stops(box.y, box.height, bounds.height))
      for (const x of stops(box.x, box.width, bounds.width)) {
        if (isShown(x, y)) continue;
        const corner = {
          x: startFor(x, width, bounds.width),
          y: startFor(y, height, bounds.height),
        };
        frames.push({ frame: { ...corner, width, height }, shift });
      }
  return frames;
}

export class PictureFolder {
  private readonly names = new Set<string>();

  constructor(private readonly folder: string) {}

  /** Every change and fault, or else the screen itself. `more` counts the pictures left out. */
  write(title: string, { views, changes, findings }: Shown): { pictures: Picture[]; more: number } {
    const spotsIn = (view: View) => [
      ...changes.flatMap(({ view: label, before, after }) =>
        label === view.label && after
          ? { box: after.box, shift: (before ?? after).box.y - after.box.y }
          : [],
      ),
      ...findings.flatMap((one) =>
        one.kind === 'layout' && one.view === view.label ? { box: one.box, shift: 0 } : [],
      ),
    ];
    const hasSpots = views.some((view) => spotsIn(view).length > 0);
    const parts = views.flatMap((view) => {
      const bounds = boundsOf(sizeOfPng(fs.readFileSync(view.path)));
      const isFirstLook = view === mainView(views) && (!hasSpots || changes.length === 0);
      const top = { box: { ...bounds, height: 1 }, shift: 0 };
      const spots = [...(isFirstLook ? [top] : []), ...spotsIn(view)];
      return framesOver(spots, bounds).map((part) => ({ view, ...part }));
    });
    const pictures = parts.slice(0, MOST_PICTURES).map(({ view, frame, shift }): Picture => {
      const name = this.freeName(view === mainView(views) ? title : `${title} ${view.label}`);
      const earlier = view.diffPath && view.earlierPath;
      return {
        view: view.label,
        frame,
        before: earlier && this.cut(earlier, moved(frame, 0, shift), `${name}-before.png`),
        after: this.cut(view.path, frame, `${name}-after.png`),
      };
    });
    return { pictures, more: parts.length - pictures.length };
  }

  private freeName(title: string): string {
    const wanted = [...slug(title)].slice(0, 60).join('') || 'home';
    let name = wanted;
    for (let count = 2; this.names.has(name); count++) name = `${wanted}-${count}`;
    this.names.add(name);
    return name;
  }

  private cut(source: string, wanted: Box, name: string): string {
    const png = fs.readFileSync(source);
    const bounds = boundsOf(sizeOfPng(png));
    const file = path.join(this.folder, name);
    // The earlier picture may be the smaller or the larger one.
    const frame = intersection(bounds, {
      x: Math.max(0, Math.min(wanted.x, bounds.width - LONGEST_SIDE)),
      y: Math.max(0, Math.min(wanted.y, bounds.height - LONGEST_SIDE)),
      width: LONGEST_SIDE,
      height: LONGEST_SIDE,
    });
    writeAtomic(
      file,
      areaOf(frame) === areaOf(bounds) ? png : encodePng(crop(decodePng(png), frame)),
    );
    return file;
  }
}
