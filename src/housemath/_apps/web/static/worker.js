// Runs housemath's own Python modules. Once this has loaded, it needs no server.

const urlOf = (path) => new URL(path, import.meta.url).href;

// Some hosts do not know the type of a .wasm file, and a browser then refuses to stream it.
const instantiateStreaming = WebAssembly.instantiateStreaming;
WebAssembly.instantiateStreaming = async (response, imports) => {
  const reply = await response;
  return reply.headers.get("Content-Type") === "application/wasm"
    ? instantiateStreaming(reply, imports)
    : WebAssembly.instantiate(await reply.arrayBuffer(), imports);
};

async function load() {
  const [{ loadPyodide }, { default: createPyodideModule }] = await Promise.all([
    import(urlOf("pyodide/pyodide.js")),
    import(urlOf("pyodide/pyodide.asm.js")),
  ]);
  const [python, library] = await Promise.all([
    loadPyodide({ indexURL: urlOf("pyodide/"), createPyodideModule }),
    fetch(urlOf("housemath.zip")).then((reply) => reply.arrayBuffer()),
  ]);
  python.unpackArchive(library, "zip");
  python.runPython("import housemath; housemath.games()"); // Imports every game now.
  return python.pyimport("housemath._apps.web.answers").answer;
}

try {
  const answer = await load();
  onmessage = ({ data: { id, name, question } }) => {
    try {
      postMessage({ id, reply: answer(name, question) });
    } catch (error) {
      const cause = error.message.trim().split("\n").at(-1);
      postMessage({ id, reply: JSON.stringify({ code: "fault", message: cause }) });
    }
  };
  postMessage({ ready: true });
} catch (error) {
  postMessage({ failed: error.message });
}
