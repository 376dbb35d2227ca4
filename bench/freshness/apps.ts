import { ensureInstalled, startApp, startVerdaccio } from '../support/project.js';
import type { Parts } from './fixture.js';

export interface App {
  name: string;
  start(): ReturnType<typeof startApp>;
  mask?: string[];
  /** The steps to the screen that is changed. */
  open: string[];
  parts: Parts;
  /** A route with no inner scrolling, on which a capture is timed. */
  plainPage?: string;
  /** Each question follows its action at once, with no step that waits for the page. */
  tour: string[];
}

export const ask = (id: string) => `Then ask the human "${id} right?"`;
const go = (route: string) => `When I navigate to "${route}"`;
const click = (selector: string) => `When I click on "${selector}"`;
/** A question after each step, or after each list of steps. */
const asking = (...stops: (string | string[])[]) =>
  stops.flatMap((steps, index) => [steps, ask(`screen-${index + 1}`)].flat());

const signIn = [
  go('/login'),
  'And I type "ana@example.com" into "#email"',
  'And I type "open-sesame" into "#password"',
  click('#submit'),
];
const workspace = 'When I open a new workspace';
const openFile = (name: string) => `When I double-click on ".jp-DirListing-item >> text=${name}"`;

export const APPS: App[] = [
  {
    name: 'demo',
    start: () => startApp('demo/server.ts', '/login'),
    plainPage: '/login',
    open: signIn,
    parts: {
      text: 'tbody th',
      button: '.title .button:last-child',
      icon: '.logo',
      box: '.card',
      last: 'tbody tr:last-child th',
    },
    tour: asking(
      go('/login'),
      signIn,
      click('text=Add an item'),
      click('text=Save'),
      go('/items?q=ri'),
    ),
  },
  {
    name: 'Verdaccio',
    start: startVerdaccio,
    plainPage: '/',
    open: [go('/')],
    parts: {
      text: '.package-title',
      button: '[data-testid=header--button-login]',
      icon: 'header button svg',
      box: '[data-testid=package-item-list]',
      last: '.package-title',
    },
    tour: asking(
      go('/'),
      click('text=demo-alpha'),
      click('role=tab[name=/Versions/]'),
      click('role=tab[name=/Dependencies/]'),
      click('data-testid=header--button-login'),
    ),
  },
  {
    name: 'React',
    start() {
      ensureInstalled('bench/freshness/react-app');
      return startApp('bench/freshness/serve-react-app.ts', '/');
    },
    open: [go('/')],
    parts: {
      text: 'main h5',
      button: 'main button',
      icon: 'header svg',
      box: '.MuiCard-root',
      last: '.MuiCard-root:last-child a',
    },
    tour: asking(
      go('/'),
      ['When I point at "text=Count"', 'And ".MuiTooltip-tooltip" has appeared'],
      click('text=Orders'),
      click('text=Export'),
      click('text=As CSV'),
      click('nav >> text=Stock'),
      click('text=Settings'),
      click('role=combobox'),
      [click('text=Town 3'), click('text=Read the rules')],
      [click('text=Agree'), click('text=Save')],
    ),
  },
  {
    name: 'JupyterLab',
    start: () => startApp('examples/jupyterlab/app/start.ts', '/api/status'),
    // The title holds a part of the workspace's random name.
    mask: ['.jp-DirListing-itemModified', '.jp-StatusBar-Widget', 'title'],
    open: [workspace],
    parts: {
      text: '.jp-LauncherCard-label p',
      button: '.jp-LauncherCard',
      icon: '.jp-LauncherCard-icon svg',
      box: '.jp-Launcher-body',
      last: '.jp-DirListing-item:last-child .jp-DirListing-itemText',
    },
    tour: asking(
      // The kernel puts a dot in the file list of every workspace, so it starts before the first
      // question.
      [
        workspace,
        openFile('analysis.ipynb'),
        'And ".jp-Notebook-ExecutionIndicator[data-status=idle]" has appeared',
      ],
      click('role=tab[name=/Table of Contents/]'),
      click(".lm-TabBar-tab:has-text('Launcher')"),
      click("role=menuitem[name='File']"),
      'When I point at ".lm-Menu-item[data-type=submenu]"',
      ['When I point at ".lm-MenuBar-item >> text=Help"'],
      click('text=About JupyterLab'),
      [click('.jp-Dialog-footer button'), click('role=tab[name=/File Browser/]')],
      openFile('guide.md'),
      [
        'When I hit "ControlOrMeta+Shift+C"',
        'And I type "theme" into ".jp-ModalCommandPalette input"',
      ],
    ),
  },
];
