// Apart from files.ts, so that a hook which reads no user's file does not load the decoder.
import { decodeText } from '../core/encoding.js';
import { readUserBytes } from './files.js';

export function readUserText(file: string, name = file): string {
  return decodeText(readUserBytes(file, name));
}
