// Starts the review page inside an exported file.
import { startPage } from '../../page/start-page.js';
import { CONTENT_ID, type Content, PICTURE_ATTRIBUTE } from '../content.js';
import { FileClient } from './file-client.js';
import { HandIn, openHandIn } from './hand-in.js';

const { body } = document;
const content: Content = JSON.parse(document.getElementById(CONTENT_ID)?.textContent ?? '');
const images = [body, body.querySelector('template')?.content].flatMap((holder) => [
  ...(holder?.querySelectorAll(`[${PICTURE_ATTRIBUTE}]`) ?? []),
]);
const client = new FileClient(
  content,
  new Map(
    images.map((image) => [
      `${image.getAttribute(PICTURE_ATTRIBUTE)}`,
      `${image.getAttribute('src')}`,
    ]),
  ),
);

addEventListener('beforeunload', (event) => {
  if (client.isForgetful) event.preventDefault();
});

/** Whoever has answered everything must not leave in the belief that they are done. */
function LastStep() {
  return (
    <>
      <p>Nothing is recorded until you hand in your answers.</p>
      <button type="button" class="main" onClick={openHandIn}>
        Hand in your answers
      </button>
    </>
  );
}

if (content.items.length > 0) {
  const plainView = [...body.childNodes];
  body.replaceChildren();
  body.classList.remove('plain');
  startPage(client, {
    inHeader: (state) => (
      <>
        {content.remark && <p id="remark">{content.remark}</p>}
        <HandIn state={state} client={client} />
      </>
    ),
    whenDone: () => <LastStep />,
  }).catch((error) => {
    // An old browser may lack something that the page uses.
    body.replaceChildren(...plainView);
    body.classList.add('plain');
    throw error;
  });
}
