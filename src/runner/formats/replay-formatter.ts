import type { EventEmitter } from 'node:events';
import type { Envelope } from '@cucumber/messages';

/**
 * The key of Cucumber's format options that holds the messages. A symbol, so that no other
 * formatter prints it.
 */
export const MESSAGES = Symbol.for('cabinet-verify.messages');

/**
 * Cucumber gives formatters only the messages of the run that they are in, and has no way to change
 * one. So formatters get a run of their own, with nothing in it, and this one swaps its messages
 * for ours.
 */
export default class ReplayFormatter {
  constructor(options: {
    eventBroadcaster: EventEmitter;
    parsedArgvOptions: { [MESSAGES]: Envelope[] };
  }) {
    const { eventBroadcaster: events, parsedArgvOptions } = options;
    const emit = events.emit.bind(events);
    events.emit = () => {
      for (const envelope of parsedArgvOptions[MESSAGES].splice(0)) emit('envelope', envelope);
      return true;
    };
  }

  async finished(): Promise<void> {}
}
