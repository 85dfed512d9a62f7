// The real binary in a scratch home, and Chromium on its pages. Nothing but loopback and files is opened.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath, pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

/** @typedef {import("playwright-core").Page} Page */

/** @param {string} path */
export const repository = (path) => fileURLToPath(new URL(`../../../${path}`, import.meta.url));

const BINARY = resolve(process.env.SAKSHI_BINARY ?? repository("target/debug/sakshi"));

export function launch() {
  // No name resolves, so the browser cannot call home.
  const args = ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--no-proxy-server"];
  return chromium.launch({ executablePath: process.env.SAKSHI_CHROMIUM ?? "/usr/bin/chromium", args });
}

export class Scratch {
  root = mkdtempSync(join(tmpdir(), "sakshi-"));
  project = join(this.root, "shop");
  #where = { cwd: this.project, env: { HOME: this.root, SAKSHI_HOME: join(this.root, "sakshi"), TZ: "UTC" } };
  /** @type {import("node:child_process").ChildProcess | undefined} */
  server;

  constructor() {
    mkdirSync(this.project);
  }

  /** @type {(args: string[], input?: string) => string} */
  run(args, input = "") {
    return execFileSync(BINARY, args, { ...this.#where, input, encoding: "utf8", maxBuffer: 1 << 30, stdio: "pipe" });
  }

  /** @type {(args: string[], input?: string) => any[]} */
  json(args, input) {
    return this.run([...args, "--json"], input)
      .split("\n")
      .filter(Boolean)
      .map((line) => JSON.parse(line));
  }

  /**
   * Stores the events of a run in the project, and gives their verdicts.
   * @type {(run: string, events: object[]) => any[]}
   */
  observe(run, events) {
    return this.json(["observe"], lines(events.map((event) => ({ run, project: this.project, ...event }))));
  }

  /**
   * Makes the project a Git worktree on this branch.
   * @param {string} branch
   */
  checkOut(branch) {
    mkdirSync(join(this.project, ".git"), { recursive: true });
    writeFileSync(join(this.project, ".git/HEAD"), `ref: refs/heads/${branch}\n`);
  }

  /** Starts `sakshi ui`, and gives its address. */
  async serve() {
    const server = spawn(BINARY, ["ui", "--port", "0"], { ...this.#where, stdio: ["ignore", "pipe", "ignore"] });
    this.server = server;
    for await (const address of createInterface(server.stdout)) return address;
    throw new Error("`sakshi ui` printed no address");
  }

  /**
   * Runs a command with `--html`, and gives the address of the file.
   * @type {(args: string[], input?: string) => string}
   */
  written(args, input) {
    const file = join(this.root, `${args[0]}.html`);
    this.run([...args, "--html", file], input);
    return pathToFileURL(file).href;
  }

  /** Ends the server as Ctrl-C does. */
  async interrupt() {
    if (this.server?.kill("SIGINT")) await once(this.server, "exit");
  }

  async remove() {
    await this.interrupt();
    rmSync(this.root, { recursive: true });
  }
}

/** @param {object[]} events */
export const lines = (events) => events.map((event) => `${JSON.stringify(event)}\n`).join("");

/** @param {string} text */
export const prompt = (text) => ({ kind: "prompt", text });

/** @param {string} input */
export const call = (input) => ({ kind: "call", tool: "shell", input });

/** @param {string} input */
export const shell = (input, output = "", code = 0) => ({
  kind: "tool",
  tool: "shell",
  input,
  output,
  exit_code: code,
});

/**
 * The same failure, until it is a loop.
 * @param {string} input
 */
export const loop = (input, output = "error: no rule for x") => Array(3).fill(shell(input, output, 2));
