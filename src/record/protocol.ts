// What the recorder and its code in the page say to each other.
import type { TargetKeys } from '../browser/naming/target-keys.js';

/** The name of the function through which the page reports. It answers with the bar's state. */
export const REPORT = '__cabinetVerifyRecord';
/** The name of the function through which the page is given a new state. */
export const SHOW = '__cabinetVerifyShow';

export interface OnElement {
  target: TargetKeys;
  /** The same for each action on one element. */
  element: string;
  /** It is the first action on a page that was slow to start. */
  isAfterSlowStart?: boolean;
}

/** Something that the person did to the app. */
export type Action =
  | ({
      kind: 'click' | 'rightClick';
      position?: { x: number; y: number };
      /** It may have done nothing, or only moved the focus into a field. */
      doubt?: 'idle' | 'focus';
    } & OnElement)
  | ({
      kind: 'doubleClick' | 'hover' | 'scrollUntil' | 'waitFor' | 'check' | 'uncheck';
    } & OnElement)
  | ({ kind: 'fill'; value: string; isPassword: boolean; keyByKey?: boolean } & OnElement)
  | ({ kind: 'select'; values: string[] } & OnElement)
  | ({ kind: 'upload'; files: string[] } & OnElement)
  /** Into an editor or a terminal, which takes keys and has no value. */
  | ({ kind: 'type'; text: string; wasEmpty: boolean } & OnElement)
  /** With the focus on nothing, the target is any element that shows that the page is ready. */
  | ({ kind: 'press'; key: string; focus: 'field' | 'control' | 'none' } & OnElement)
  | ({ kind: 'assert'; claim: Record<string, string | boolean> } & OnElement)
  | { kind: 'ask'; question: string; selector?: string }
  | { kind: 'dialog'; answer: 'accept' | 'dismiss'; value?: string }
  | { kind: 'navigate'; url: string }
  | { kind: 'tab'; to: 'new' | 'previous' }
  | { kind: 'back' | 'reload' };

/**
 * More about the last click, which is reported as the button goes down: the page may be gone once
 * it is up.
 */
export type Amendment =
  | { kind: 'hadEffect' | 'wasDouble' | 'wasDownload' | 'wasNothing' }
  | { kind: 'wasDrag'; to: TargetKeys };

export type Picking = 'assert' | 'ask' | 'mask';

export type Command =
  | { kind: 'hello' | 'undo' | 'finish' | 'cancel' | 'askAboutScreen' }
  | { kind: 'pick'; picking: Picking }
  | { kind: 'askAbout' | 'mask'; selector: string }
  | { kind: 'notice'; text: string }
  | { kind: 'file'; name: string; base64: string }
  /** The app is about to load another document by itself. */
  | { kind: 'leaving' }
  /** The page has reacted to what was typed in this field, and perhaps to its keys. */
  | { kind: 'neededKeys'; element: string }
  /** What is about to be clicked came up when the focus last moved. */
  | { kind: 'neededFocus' }
  | { kind: 'arrived'; how: string };

export type Report = Action | Amendment | Command;

export interface BarState {
  /** Off while the flow's earlier steps are replayed. */
  isOn: boolean;
  count: number;
  /** The last step, or a notice. */
  line: string;
  picking?: Picking;
  /** Set while a question is being typed. */
  asking?: { selector?: string };
}
