// Puts the server's wheel and its installer into dist/server, from where the extension installs them.
import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import * as os from "node:os";
import * as path from "node:path";

const checkout = path.resolve(import.meta.dirname, "../../..");
const target = path.resolve(import.meta.dirname, "../dist/server");
const python = process.env.PYTHON ?? (process.platform === "win32" ? "py" : "python3");
const run = (...args) => execFileSync(python, args, { stdio: "inherit" });

// From a copy, since setuptools would add whatever an earlier build has left in the checkout.
const source = fs.mkdtempSync(path.join(os.tmpdir(), "limner-wheel-"));
try {
  for (const name of ["engine", "server", "data", "pyproject.toml", "README.md"]) {
    const filter = (file) => path.basename(file) !== "__pycache__";
    fs.cpSync(path.join(checkout, name), path.join(source, name), { recursive: true, filter });
  }
  fs.rmSync(target, { recursive: true, force: true });
  run(path.join(checkout, "install.py"), "--check");
  run("-m", "pip", "wheel", "--quiet", "--no-deps", "--wheel-dir", target, source);
  fs.copyFileSync(path.join(checkout, "install.py"), path.join(target, "install.py"));
} finally {
  fs.rmSync(source, { recursive: true, force: true });
}
