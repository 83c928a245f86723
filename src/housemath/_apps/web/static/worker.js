// Runs housemath's own Python modules. Once this has loaded, it needs no server.

const at = (path) => new URL(path, import.meta.url).href;

// Some hosts do not know the type of a .wasm file, and a browser then refuses to stream it.
const streamed = WebAssembly.instantiateStreaming;
WebAssembly.instantiateStreaming = async (coming, imports) => {
  const reply = await coming;
  return reply.headers.get("Content-Type") === "application/wasm"
    ? streamed(reply, imports)
    : WebAssembly.instantiate(await reply.arrayBuffer(), imports);
};

async function load() {
  const [{ loadPyodide }, { default: createPyodideModule }] = await Promise.all([
    import(at("pyodide/pyodide.js")),
    import(at("pyodide/pyodide.asm.js")),
  ]);
  const [python, library] = await Promise.all([
    loadPyodide({ indexURL: at("pyodide/"), createPyodideModule }),
    fetch(at("housemath.zip")).then((reply) => reply.arrayBuffer()),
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
