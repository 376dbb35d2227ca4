import { type ComponentChildren, createContext } from 'preact';
import { useContext } from 'preact/hooks';
import type { ReviewClient } from './client.js';
import type { ReviewState } from './review-state.js';
import type { ReviewStore } from './review-store.js';

/** The places where whoever starts the page can add to it. */
export interface Slots {
  inHeader?(state: ReviewState): ComponentChildren;
  /** Shown once every question is answered. */
  whenDone?(state: ReviewState): ComponentChildren;
}

export interface Page {
  client: ReviewClient;
  store: ReviewStore;
  slots: Slots;
}

export const PageContext = createContext(undefined as unknown as Page);

export const usePage = () => useContext(PageContext);
