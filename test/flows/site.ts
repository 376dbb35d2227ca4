/** One page with something for every verb to do. What happens is written into #log. */
export const WORKBENCH = `<!doctype html><meta charset="utf-8"><title>Bench (1)</title>
<style>#tip { display: none } #help:hover + #tip { display: inline }</style>
<p id="fee">Fee (net) $4.50</p><p id="near">Fee net $4x50</p><p hidden>Unseen</p>
<ul><li hidden>zero</li><li>one</li><li>two</li></ul>
<label>Note <textarea></textarea></label><input placeholder="Code"><input id="locked" type="password" disabled>
<label>Shelf <select multiple><option value="b">Baking</option><option>Cooking</option><option>Drinks</option></select></label>
<label><input type="checkbox" id="gift"> Gift</label><label><input type="checkbox" id="news" checked> News</label>
<input type="file" id="file" hidden><button onclick="file.click()">Attach</button>
<button onclick="note('save')">Save</button><button>Save all</button>
<b data-testid="row" ondblclick="note('double')">Row</b><span id="help">?</span><span id="tip">Tip</span>
<a href="/list.csv" download>Export</a> <a href="/next?from=bench" rel="next page">Next</a>
<button id="load" onclick="spin.hidden = false; setTimeout(() => { spin.remove(); note('loaded') }, 200)">Load</button>
<i id="spin" hidden>...</i><output id="log"></output><output id="width"></output><output id="place"></output>
<div style="height: 3000px"></div><footer>End</footer>
<script>
  const note = (text) => log.append(text + ';');
  onkeydown = (event) => /^(Enter|Escape)$/.test(event.key) && note(event.key);
  file.onchange = async () => note(await file.files[0].text());
  document.querySelector('select').onchange = ({ target }) => note([...target.selectedOptions].map((one) => one.value));
  onresize = () => (width.value = innerWidth);
  onscroll = () => (place.value = scrollY ? 'down' : 'top');
</script>`;

export const SIGN_IN_SITE = {
  'site/login.html':
    '<form action="/home"><input id="email" name="email"><button id="submit">Go</button></form>',
  'site/home.html': `<main class="dashboard"><p class="greeting"></p></main>
<script>document.querySelector('p').append('Hello, ' + new URLSearchParams(location.search).get('email'))</script>`,
};
