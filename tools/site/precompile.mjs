// Compile every module that some imports load, which a browser would otherwise do on each visit.
// Bytecode belongs to one version of Python, so Pyodide itself must make it.
// Usage: node precompile.mjs PYODIDE_FOLDER "MODULE, ..." PACKAGES.zip OUTPUT.zip

import { readFileSync, writeFileSync } from "node:fs";
import { argv } from "node:process";
import { pathToFileURL } from "node:url";

const [folder, modules, packages, output] = argv.slice(2);
const { loadPyodide } = await import(pathToFileURL(`${folder}/pyodide.mjs`).href);
const pyodide = await loadPyodide();
const extractDir = pyodide.runPython("import site; site.getsitepackages()[0]");
pyodide.unpackArchive(new Uint8Array(readFileSync(packages)), "zip", { extractDir });
pyodide.runPython(`
import ${modules}
import py_compile, sys, zipfile
from pathlib import Path

specs = [getattr(module, "__spec__", None) for module in sys.modules.values()]
loaders = {spec.origin: spec.loader for spec in specs if spec and spec.has_location and spec.origin.endswith(".py")}
unchecked = py_compile.PycInvalidationMode.UNCHECKED_HASH
with zipfile.ZipFile("/bytecode.zip", "w") as archive:
    for file, loader in loaders.items():
        Path("/module.py").write_bytes(loader.get_data(file))
        py_compile.compile("/module.py", "/module.pyc", file, doraise=True, invalidation_mode=unchecked)
        root = next(root for root in sys.path if Path(file).is_relative_to(root))
        archive.write("/module.pyc", Path(file).relative_to(root))
`);
writeFileSync(output, pyodide.FS.readFile("/bytecode.zip"));
