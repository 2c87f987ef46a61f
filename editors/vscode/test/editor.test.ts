// One session in one browser, since starting is the slow part. Each step builds on those before it.
import assert from "node:assert/strict";
import * as fs from "node:fs";
import * as http from "node:http";
import type { AddressInfo } from "node:net";
import { after, before, test } from "node:test";
import { PATIENCE_MS, STATUS_ITEM, until, Workbench } from "./workbench";

const CHECK = 'Objects.requireNonNull(item, "item");';
const HINT = "the size of the file in bytes";
const CALL = "Files.size"; // The models decide the rank, so the choice is found by its call.
const HAS_THE_CODE = /import java.nio.file.Files;[^]*sizeOfLedger\(Path ledger\)[^}]*\n +return [^;]*Files\.size\(/;
const OFFER = "Download it from huggingface.co?";

const code = new Workbench();
const press = (key: string) => code.page.keyboard.press(key);
const type = (text: string) => code.page.keyboard.type(text);
const shows = (selector: string, text: string) => async () => (await code.read(selector)).includes(text);
const ghostIs = (text: string) => async () => (await code.ghostText()) === text.replace(/\s/g, "");
const statusIs = (pattern: RegExp) => until(`the status ${pattern}`, async () => pattern.test(await code.status()));
const hasLoaded = () => statusIs(/Limner, ready: [^]*JDK \d+/);
const retypeSpace = () => press("Backspace").then(() => type(" "));
let hasFailed = false;

function step(name: string, run: () => Promise<void>): void {
  void test(name, async (context) => {
    if (hasFailed) {
      return context.skip("an earlier step failed");
    }
    try {
      await run();
    } catch (error) {
      hasFailed = true;
      console.log(`${await code.read(".view-lines, .notifications-toasts, .statusbar")}\n${code.log()}`);
      await code.picture("failure");
      throw error;
    }
  });
}

/** What the writer's model says. While it is undefined, the model says nothing and never ends. */
let answer: string | undefined = "";
const writer = http.createServer((_, response) => {
  if (answer !== undefined) {
    response.end(`data: ${JSON.stringify({ choices: [{ delta: { content: answer }, finish_reason: "stop" }] })}\n\n`);
  }
});

before(async () => {
  await new Promise<void>((listening) => writer.listen(0, "127.0.0.1", listening));
  await code.start(
    {
      "limner.server.path": "/nowhere/limner",
      "limner.jdk": "/nowhere/jdk",
      "limner.model": "/nowhere/model",
      "limner.writer.url": "http://127.0.0.1/nowhere?refused-if-it-were-read",
      "limner.writer.allowRemote": true,
    },
    {
      "limner.writer.model": "coder",
      "limner.writer.url": `http://127.0.0.1:${(writer.address() as AddressInfo).port}`,
    },
  );
});
after(async () => {
  await code.stop();
  writer.close().closeAllConnections();
});
for (const signal of ["SIGINT", "SIGTERM"]) {
  process.once(signal, () => void code.stop().finally(() => process.exit(1)));
}

step("with no server, the extension offers to install one, and cancelling leaves nothing behind", async () => {
  await statusIs(/Limner, fault: .*not installed/);
  await code.run("Notifications: Show Notifications");
  await until("the offer", shows(".notifications-center", "Install it now?"));
  await code.picture("install");
  await code.clickInNotifications("Install");
  await until("the installer", () => code.log().includes("Installing Limner into"));
  await code.clickInNotifications("Cancel");
  await until("an empty storage", () => fs.readdirSync(code.storage).length === 0);
});

step("it installs the server into its own storage, in place of an older one", async () => {
  fs.mkdirSync(`${code.storage}/older-version`);
  await code.run("Limner: Install server");
  await until("the end", () => /Limner is installed|could not install/.test(code.log()), 4 * PATIENCE_MS);
  assert.match(code.log(), /old-python.*needs Python 3.11[^]*Limner is installed/);
  await hasLoaded();
  assert.ok(code.log().includes(`Starting ${code.storage}`));
  assert.equal(fs.readdirSync(code.storage).length, 1);
});

step("an untrusted workspace chooses neither the server, the JDK, the model nor the writer", async () => {
  await hasLoaded();
  assert.match(await code.read(".statusbar"), /Restricted Mode/);
  assert.match(await code.status(), /Language model: \w+\/\S+ \(not downloaded\)/);
  assert.match(await code.status(), /Writer: coder at http:\/\/127\.0\.0\.1:\d+\/v1/);
  assert.doesNotMatch(await code.status(), /nowhere/);
});

step("the model is offered", async () => {
  await code.run("Notifications: Show Notifications");
  await until("the offer", shows(".notifications-center", OFFER));
  await code.picture("offer");
  await code.run("Notifications: Clear All Notifications");
});

step("the menu has an item of several tokens", async () => {
  await code.goTo("void remove", 1);
  await type("        Objects.re");
  const ask = async () => {
    await press("Escape");
    await press("Control+Space");
  };
  await code.askUntil("the menu", ask, shows(".suggest-widget", "requireNonNull(item"));
  await code.picture("menu");
  await press("Escape");
});

step("ghost text is accepted with Tab", async () => {
  const expected = fs.readFileSync(code.file, "utf8").replace(/(?<=remove\(String item\) \{\n)/, `        ${CHECK}`);
  await type("quireNonNull(item, ");
  await code.askUntil("ghost text", retypeSpace, async () => (await code.ghostText()).includes('"item"'));
  await code.picture("ghost-text");
  await press("Tab");
  await code.saved((text) => text === expected);
});

step("ghost text goes on from the item that is selected in another provider's menu", async () => {
  const before = await code.saved(() => true);
  await press("Enter");
  await type("counts.");
  const ghostStarts = (text: string) => async () => (await code.ghostText()).startsWith(text);
  // No one guess for the line goes on from both.
  for (const label of ["getOrDefault", "put"]) {
    const select = async () => {
      await press("Escape");
      await press("Control+Space");
      await until("the menu", shows(".suggest-widget", "getOrDefault"));
      await code.arrowTo(".suggest-widget", `${label} of another provider`);
    };
    await code.askUntil(`ghost text for ${label}`, select, ghostStarts(`${label}(item`));
  }
  await code.picture("beside-menu");
  await press("Tab"); // This takes the menu's item, and the next the ghost text.
  await until("the rest", ghostStarts("(item"));
  await press("Tab");
  await code.saved((text) => /void remove.*\n.*\n {8}counts\.put\(item/.test(text));
  await press("Control+Shift+k");
  await code.saved((text) => text === before);
});

step("a hint's action writes the code and its imports", async () => {
  await code.goTo("sizeOfLedger", 1);
  await type(`        /// ${HINT}`);
  const ask = async () => {
    await press("Escape");
    await press("Control+.");
  };
  await code.askUntil("the actions", ask, shows(".action-widget", CALL));
  await code.arrowTo(".action-widget", CALL);
  await code.picture("actions");
  await press("Enter");
  await code.saved((text) => HAS_THE_CODE.test(text) && !text.includes("///"));
  await press("Control+z");
  await code.saved((text) => text.includes(HINT) && !text.includes("Files"));
  await code.goTo(HINT);
  await press("Shift+Home");
  await press("Delete");
  await press("ArrowLeft");
  await press("Delete"); // One space, which the next step types again.
});

step("the writer's action can be cancelled, and its code is previewed", async () => {
  const before = await code.saved((text) => !text.includes("///"));
  const choose = async (command: string, list: string, entry: string, hint = "") => {
    const ask = async () => {
      await press("Escape");
      await code.run(command);
      if (hint) {
        await until("the prompt", shows(".quick-input-title", "Generate from hint"));
        await code.page.keyboard.insertText(hint);
        await press("Enter");
      }
    };
    await code.askUntil(entry, ask, shows(list, entry));
    await code.arrowTo(list, entry);
    await press("Enter");
  };

  answer = undefined;
  await choose("Quick Fix...", ".action-widget", "Implement with coder");
  await code.clickInNotifications("Cancel");
  await until("the end", async () => !(await shows(".notifications-center", "coder")()));
  await press("Escape");
  assert.equal(await code.saved(() => true), before);

  answer = "return ledger.getNameCount();";
  await code.goTo("sizeOfLedger", 1);
  await choose("Quick Fix...", ".action-widget", "Implement with coder");
  await code.saved((text) => text.includes("        return ledger.getNameCount();"));
  await press("Control+z");
  await code.saved((text) => text === before);

  await choose("Limner: Generate from hint", ".quick-input-list", "Write with coder", "its wobbliness");
  await until("the preview", shows(".editor.modified .view-lines", "getNameCount"));
  await until("the choice", shows(".quick-input-list", "getNameCount"));
  await press("Escape");
  await until("the preview to close", async () => !(await shows(".tabs-container", "preview")()));
  assert.equal(await code.saved(() => true), before);
});

step("Generate from hint previews, and changes the file only on Enter", async () => {
  const before = await code.saved((text) => !text.includes("///"));
  await type(" "); // Unsaved, as a file mostly is.
  const ask = async () => {
    await press("Escape");
    await code.run("Limner: Generate from hint");
    await until("the prompt", shows(".quick-input-title", "Generate from hint"));
    await code.page.keyboard.insertText(HINT);
    await press("Enter");
  };
  const preview = async () => {
    await code.askUntil("the candidates", ask, shows(".quick-input-list", CALL));
    await code.arrowTo(".quick-input-list", CALL);
    await until("the preview", shows(".editor.modified .view-lines", `${CALL}(ledger)`));
  };
  const isClosed = async () => !(await shows(".tabs-container", "preview")());

  await preview();
  await code.picture("preview");
  await press("Escape");
  await until("the preview to close", isClosed);
  const kept = await code.saved((text) => text !== before);
  assert.equal(kept, before.replace(/(?<=sizeOfLedger.*\n)/, " "));

  await preview();
  await press("Enter");
  await until("the preview to close", isClosed);
  await code.saved((text) => HAS_THE_CODE.test(text));
});

step("an action for older text does not apply", async () => {
  const before = await code.saved(() => true);
  await code.goTo("int getCount");
  await press("Home");
  const ask = async () => {
    await press("Escape");
    await press("Control+.");
  };
  await code.askUntil("the actions", ask, shows(".action-widget", "Javadoc"));
  await code.arrowTo(".action-widget", "Javadoc");
  // As a formatter or a change of branch would, while the menu is open. No line moves, so the menu stays.
  const changed = before.replace("int getCount", "int getCount ");
  fs.writeFileSync(code.file, changed);
  await until("the new text", shows(".view-lines", "int getCount ("));
  await press("Enter");
  await code.run("Notifications: Show Notifications");
  await until("the warning", shows(".notifications-center", "The text has changed"));
  await code.run("Notifications: Clear All Notifications");
  assert.equal(await code.saved(() => true), changed);
});

step("hover describes an undocumented method, and Javadoc is written for it", async () => {
  await code.goTo("int getCount");
  for (let moved = 0; moved < "nt(String item) {".length; moved++) {
    await press("ArrowLeft");
  }
  const ask = () => code.run("Show or Focus Hover");
  await code.askUntil("the hover", ask, shows(".monaco-hover", "Generated by Limner"));
  await code.picture("hover");
  await press("Escape");
  await code.askUntil("Javadoc", () => code.run("Limner: Write Javadoc"), shows(".view-lines", "@param item"));
  await code.saved((text) => /\/\*\*[^/]+@param item[^/]+\*\/\n {4}public int getCount/.test(text));
});

step("the status menu pauses, resumes and restarts, and the model is not offered again", async () => {
  const choose = (entry: string) => code.choose(entry, () => code.page.locator(STATUS_ITEM).click());
  await choose("Pause");
  await statusIs(/Limner, paused/);
  await choose("Resume");
  await hasLoaded();
  await choose("Restart server");
  await until("a second start", () => code.log().match(/Starting .*bin\/limner/g)?.length === 2);
  await hasLoaded();
  await code.run("Notifications: Show Notifications");
  await until("the notifications", () => code.page.locator(".notifications-center").isVisible());
  assert.doesNotMatch(await code.read(".notifications-center"), /huggingface/);
  await press("Escape");
});

step("ghost text of several lines has alternatives, and keeps its indentation whole or in parts", async () => {
  const best = "(String clé : List.of(item)) {\n            clear(clé);\n\n        }";
  const second = "(int n = 0; n < 2; n++) {\n            clear(item);\n        }";
  const before = await code.saved(() => true);
  await code.run("Limner: Locate server");
  await until("the prompt", shows(".quick-input-title", "Locate server"));
  await code.page.keyboard.insertText(code.scriptedServer());
  await press("Enter");
  await until("the scripted server", () => /Starting .*scripted-server/.test(code.log()));
  const startLoop = async () => {
    await press("Enter");
    await type("for ");
    await code.askUntil("ghost text", retypeSpace, ghostIs(best));
  };
  const pressFor = (key: string, text: string) => press(key).then(() => until(text, ghostIs(text)));

  await code.goTo("int getCount", 1); // High up, since only lines in view can be read.
  await startLoop();
  await pressFor("Alt+]", second);
  await pressFor("Alt+]", "(;;) {}");
  await pressFor("Alt+[", second);
  await pressFor("Tab", "");

  await startLoop();
  await pressFor("Control+ArrowRight", best.slice("(".length));
  await pressFor("Control+ArrowRight", best.slice("(String".length));
  for (const rest of ["clear(clé); }", "}", "}", ""]) {
    await pressFor("Control+Alt+l", rest);
  }
  const loops = before.replace(/(?<=int getCount.*\n.*\n)/, `        for ${second}\n        for ${best}\n`);
  await code.saved((text) => text === loops.replace("import", "import java.util.List;\nimport"));
});

step("once trusted, the workspace's settings count, and a missing server is explained", async () => {
  await code.run("Workspaces: Manage Workspace Trust");
  await code.page
    .locator(".workspace-trust-editor .monaco-button", { hasText: /^Trust/ })
    .first()
    .click();
  await statusIs(/Limner, fault: There is no server at limner.server.path/);
  await code.run("Notifications: Show Notifications");
  await until("the advice", shows(".notifications-center", "clear that setting"));
  await code.picture("missing");
});
