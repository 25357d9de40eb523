// Python, off the page's thread. python.js starts this worker and talks to it.

const MOST_MEMORY_BYTES = 512 * 2 ** 20;
const WASM_PAGE_BYTES = 2 ** 16;

/** @param {unknown} error */
function fail(error) {
  console.error(error);
  const message = error instanceof Error ? error.message : String(error);
  postMessage({
    failed: message.startsWith("Traceback") ? (message.match(/^\w+Error\b.*/m)?.[0] ?? message) : message,
  });
}

/** Make Python raise MemoryError well before the 4 GB that Pyodide allows, at which a phone would kill the page. */
function limitMemory() {
  const { grow } = WebAssembly.Memory.prototype;
  WebAssembly.Memory.prototype.grow = function (/** @type {number} */ pages) {
    if (this.buffer.byteLength + pages * WASM_PAGE_BYTES > MOST_MEMORY_BYTES) throw new RangeError("Out of memory");
    return grow.call(this, pages);
  };
}

/**
 * Report the progress and failure of every download, and a browser that cannot compile Python.
 * Left alone, Pyodide logs these failures and waits for ever.
 * @param {number} total
 */
function watchLoading(total) {
  const { fetch } = globalThis;
  let received = 0;

  /** @param {ReadableStream<Uint8Array> | null} body */
  async function count(body) {
    const reader = body?.getReader();
    for (let piece; (piece = (await reader?.read())?.value);) {
      received += piece.length;
      postMessage({ progress: received / total });
    }
  }

  globalThis.fetch = async (address, options) => {
    const failed = () => fail(`${String(address).split("/").pop()} could not be downloaded`);
    const response = await fetch(address, options).catch(() => Response.error());
    if (!response.ok) return new Promise(failed); // it never settles, because the page now ends this worker
    count(response.clone().body).catch(failed);
    return response;
  };

  const { instantiateStreaming } = WebAssembly;
  WebAssembly.instantiateStreaming = (source, imports) => {
    const instance = instantiateStreaming(source, imports);
    instance.catch(fail);
    return instance;
  };
}

/**
 * @param {string} address
 * @param {RequestCache} cache
 */
async function download(address, cache) {
  return (await fetch(address, { cache })).arrayBuffer();
}

async function start() {
  const listing = await fetch("python.json", { cache: "no-cache" }).catch(() => Response.error());
  if (!listing.ok) throw new Error("python.json could not be downloaded");
  const { folder, bytes } = await listing.json();
  const indexURL = new URL(`${folder}/`, import.meta.url).href;
  limitMemory();
  watchLoading(bytes);
  const [pyodide, ...archives] = await Promise.all([
    import(`${indexURL}pyodide.mjs`).then(({ loadPyodide }) => loadPyodide({ indexURL })),
    download(`${indexURL}packages.zip`, "default"),
    download("course.zip", "no-cache"),
  ]);
  pyodide.setStdin({ error: true });
  const extractDir = pyodide.runPython("import site; site.getsitepackages()[0]");
  for (const archive of archives) pyodide.unpackArchive(archive, "zip", { extractDir });
  const { respond } = pyodide.pyimport("in_browser.requests");

  onmessage = ({ data }) => {
    try {
      postMessage({ answer: respond(data, (/** @type {string} */ printed) => postMessage({ printed })) });
    } catch (error) {
      fail(error);
    }
  };
  postMessage({ answer: "null" });
}

start().catch(fail);
