// SPDX-FileCopyrightText: 2026 The Memtoad authors
// SPDX-License-Identifier: MIT
/* eslint-disable */

// Memtoad's plugin for OpenCode. An update replaces this file.
// It passes each callback to the engine in .claude/memtoad, and applies the reply.
// Throwing denies a tool, so only a denial throws.

import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { fileURLToPath } from "node:url";

const LAUNCHER = fileURLToPath(
  new URL("../../.claude/memtoad/__main__.py", import.meta.url),
);
const FILE_TOOLS = ["read", "edit", "write", "apply_patch"];

// On Windows, `python3` is often missing, or a stub that points to the Store.
const PYTHONS = ["python3", "python", "py -3"];
const VERSION_TEST = "import sys; sys.exit(sys.version_info < (3, 9))";

const BRIEFING = "experimental.chat.system.transform";
const TIMEOUT = 20_000;
const BRIEFING_TIMEOUT = 120_000; // it may build the index

function run(python, args, stdin, timeout) {
  const [program, ...flags] = python.split(" ");
  // The commands that a hook suggests name the same Python.
  const env = { ...process.env, MEMTOAD_PYTHON: python };
  return new Promise((resolve, reject) => {
    const child = execFile(
      program,
      [...flags, "-I", "-S", ...args],
      { env, timeout, windowsHide: true },
      (error, stdout) => (error ? reject(error) : resolve(stdout)),
    );
    child.stdin.on("error", () => {}); // it may exit without reading
    child.stdin.end(stdin);
  });
}

async function findPython() {
  for (const python of PYTHONS) {
    try {
      await run(python, ["-c", VERSION_TEST], "", TIMEOUT);
      return python;
    } catch {
      continue;
    }
  }
  throw new Error("none of python3, python and py -3 is Python 3.9 or later");
}

function joined(...texts) {
  return texts.filter(Boolean).join("\n\n");
}

export const Memtoad = async ({ client, directory }) => {
  const subagents = new Set();
  const briefings = new Map(); // by session, so that a request starts no Python
  const held = new Map(); // by session: context that waits for a tool's result
  let python;
  let apologised = false;

  async function tellUser(message) {
    try {
      await client.tui.showToast({ body: { message, variant: "warning" } });
    } catch {
      console.error(message);
    }
  }

  async function ask(name, fields, timeout = TIMEOUT) {
    try {
      if (!existsSync(LAUNCHER)) return {}; // a branch without Memtoad
      python ??= findPython();
      const payload = { hook_event_name: name, cwd: directory, ...fields };
      const stdin = JSON.stringify(payload);
      const args = [LAUNCHER, "--hook", "opencode"];
      const text = await run(await python, args, stdin, timeout);
      const reply = JSON.parse(text || "{}");
      if (reply.notice) tellUser(reply.notice);
      return reply;
    } catch (error) {
      if (!apologised) tellUser(`Memtoad is not checking: ${error.message}`);
      apologised = true;
      return {};
    }
  }

  function briefing(sessionID) {
    if (!briefings.has(sessionID)) {
      const subagent = subagents.has(sessionID);
      const fields = { input: { sessionID }, subagent };
      briefings.set(sessionID, ask(BRIEFING, fields, BRIEFING_TIMEOUT));
    }
    return briefings.get(sessionID);
  }

  return {
    async event({ event }) {
      if (event.type === "session.created" && event.properties.info.parentID) {
        subagents.add(event.properties.info.id);
      }
    },

    async [BRIEFING](input, output) {
      if (!input.sessionID) return;
      const { context } = await briefing(input.sessionID);
      // Some models refuse a second system message.
      if (context) output.system.push(joined(output.system.pop(), context));
    },

    async "chat.message"(input, output) {
      await briefing(input.sessionID); // or the prompt's entries would repeat it
      const { context } = await ask("chat.message", { input, output });
      if (!context) return;
      output.parts.push({
        id: `${output.parts.at(-1).id}m`, // parts are ordered by their ids
        sessionID: input.sessionID,
        messageID: output.message.id,
        type: "text",
        text: context,
        synthetic: true, // not shown as the user's words
      });
    },

    async "tool.execute.before"(input, output) {
      if (input.tool !== "bash" && !FILE_TOOLS.includes(input.tool)) return;
      const reply = await ask("tool.execute.before", { input, output });
      if (reply.denial) throw new Error(joined(reply.denial, reply.context));
      const session = input.sessionID;
      held.set(session, joined(held.get(session), reply.context));
    },

    async "tool.execute.after"(input, output) {
      if (typeof output?.output !== "string") return; // from an MCP server
      let reply = {};
      if (input.tool === "bash") {
        reply = await ask("tool.execute.after", { input, output });
      }
      const earlier = held.get(input.sessionID);
      held.delete(input.sessionID);
      output.output = joined(output.output, earlier, reply.context);
    },

    async "experimental.session.compacting"(input, output) {
      briefings.delete(input.sessionID); // the next one lets entries come again
      const name = "experimental.session.compacting";
      const { context } = await ask(name, { input });
      if (context) output.context.push(context);
    },
  };
};
