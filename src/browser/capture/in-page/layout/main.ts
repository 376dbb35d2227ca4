// Finds what may be broken in a page's layout. The pictures then confirm each suspect, or drop it.
import type { Box } from '../../../../core/box.js';
import { current } from '../current-capture.js';
import { boxOf, contains, pageScroller } from '../dom.js';
import { coveredControls, missingImages, sidewaysScrolling } from './box-faults.js';
import { Scene, type Suspect, scrollsContent } from './scene.js';
import { cutOffTexts, overlappingTexts } from './text-faults.js';

const MOST_OF_A_KIND = 40;

export interface PlacedSuspect extends Omit<Suspect, 'element'> {
  /** The boxes of the scroll areas that it lies in, innermost first. */
  areas: Box[];
  /** Its scroll areas show it as they are scrolled now. */
  isScrolledTo: boolean;
  isFixed: boolean;
}

/** Call it during a capture, while the page is scrolled as the user has it. */
export async function layoutSuspects(screenWidth: number | undefined): Promise<PlacedSuspect[]> {
  const { subject } = current();
  const scene = new Scene(subject);
  const images = await missingImages(scene);
  try {
    const kinds = [
      sidewaysScrolling(scene, screenWidth),
      coveredControls(scene),
      images,
      overlappingTexts(scene),
      cutOffTexts(scene),
    ];
    return kinds
      .map((found) => found.filter(({ element }) => !subject || contains(subject, element)))
      .flatMap((found) => found.slice(0, MOST_OF_A_KIND))
      .map(({ element, ...suspect }) => {
        const clippers = scene.clippersIn(element);
        const { width, height } = scene.clipped(element, suspect.box);
        return {
          ...suspect,
          areas: clippers.filter((one) => one !== pageScroller() && scrollsContent(one)).map(boxOf),
          isScrolledTo: width > 0 && height > 0,
          isFixed: !clippers.includes(pageScroller()),
        };
      });
  } finally {
    scene.close();
  }
}
