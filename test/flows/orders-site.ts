const page = (body) =>
  `<!doctype html><html lang="en"><meta charset="utf-8"><title>Orders</title>${body}`;

/**
 * An app with an API, a confirm, a frame, drag and drop, a second tab, and a long list in a shell
 * that fills the window.
 */
export const ORDERS_SITE = {
  'site/orders/7.html': page(`<p class="total">Loading</p><output id="log"></output>
<section id="summary"><button onclick="note('cancelled ' + confirm('Cancel this order?'))">Cancel</button></section>
<button onclick="note('name ' + prompt('Your name?'))">Cancel the name</button>
<button id="late" onclick="fetch('/api/slow').then(() => log.insertAdjacentHTML('afterend', '<p class=error>No</p>'))">Pay</button>
<button id="throw" onclick="null.price">Break</button><button id="stock" onclick="stock()">Stock</button>
<iframe id="pay" title="Payment" src="/pay"></iframe>
<div id="card-1" draggable="true">Card</div><div id="done" ondragover="return false" ondrop="note('dropped')">Done</div>
<div id="map" style="height: 50px" onclick="note(event.offsetX)" oncontextmenu="note('menu'); return false">Map</div>
<input aria-label="Search" value="old" onkeyup="event.key.length === 1 && note(event.key)">
<p><a href="/receipt" target="_blank">Receipt</a></p><button id="popup" onclick="window.open('/popup')">Bank</button><ul><li>one</li><li>two</li><li>three</li></ul>
<script>
  const note = (text) => log.append(text + ';');
  const stock = () => fetch('/api/stock?fresh=1').then(async (reply) => note(reply.status + ' ' + await reply.text()), () => note('offline'));
  fetch('/api/slow').then(() => (document.querySelector('.total').textContent = '$4.50'));
</script>`),
  'site/pay.html': page('<label>Card <input></label>'),
  'site/popup.html': page('<button onclick="setTimeout(() => window.close(), 200)">Allow</button>'),
  'site/shell.html': page(`<body style="margin: 0"><script>
  fetch('/api/slow').then(() => (document.body.innerHTML = '<iframe src="/list" style="width: 99vw; height: 100vh"></iframe>'));
</script>`),
  'site/receipt.html': page('<main><h1>Receipt</h1><p class="refund">Refunded $4.50</p></main>'),
  'site/poor.html': page(
    '<h1>Fine</h1><img id="logo" src="data:,"><p id="faint" style="color: #ddd">Faint</p><iframe title="More" srcdoc="<input id=bare>"></iframe>',
  ),
  'site/list.html': page(`<body style="display: flex; height: 100vh; margin: 0">
<nav style="width: 99px; overflow: auto" onscroll="document.title = 'nav'"><p style="height: 9000px"></p></nav>
<main style="flex: 1; overflow: auto" onscroll="row.textContent = 'Row ' + Math.round(this.scrollTop / 1000)">
<p id="row" style="position: sticky; top: 0; margin: 0">Row 0</p><div style="height: 9700px"></div></main>`),
};

/** Adds the API to a project's app, and returns the requests that created an order. */
export function serveOrders(project) {
  const posted = [];
  project.routes['/api/slow'] = (_, response) => setTimeout(() => response.end(), 400);
  project.routes['/api/stock'] = (_, response) => response.end('real');
  project.routes['/api/orders'] = async (request, response) => {
    posted.push({
      method: request.method,
      headers: request.headers,
      body: (await request.toArray()).join(''),
    });
    response
      .writeHead(201)
      .end('{"id": 7, "lines": [{"sku": 12345678901234567890}], "token": "tok-en-value"}');
  };
  return posted;
}
