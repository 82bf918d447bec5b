import assert from "node:assert/strict";
import { join } from "node:path";
import { before, describe, test } from "node:test";
import { waitUntilPlaying } from "./support/browser";
import { put } from "./support/fixtures";
import { type Bot, until } from "./support/programs";
import { Visit } from "./support/visit";

const SCRIPT = `
gather.on("joined", function(event)
  event.player:send("weather", { sky = "<b>clear</b>" })
  event.player:send("panel", { title = "Well", buttons = {
    { label = "Wish", call = "wish", args = { coins = 3 } }, { label = "Jump in", call = "jump" } } })
end)
gather.rpc("wish", function(player, args)
  player:exchange { give = { coins = args.coins } }
  return { granted = args.coins }
end)
gather.rpc("jump", function() gather.refuse("It is too deep.") end)
`;

describe("the panels, by mouse and keys", () => {
  const visit = new Visit({
    prepare: (folder) => put(join(folder, "world/scripts/well.lua"), SCRIPT),
  });
  let bo: Bot;
  before(async () => {
    bo = await visit.venue.join("Bo");
    await visit.give({ logs: 3, coins: 1999, carving: 1 });
  });

  const cells = (section: string) =>
    visit.page.$$eval(`[data-section=${section}] .cell`, (all) =>
      all.map((cell) => cell.getAttribute("data-item") ?? ""),
    );
  /** A double click whose second half comes after the server's answer to the first. */
  async function slowDoubleClick(selector: string, answered: string): Promise<void> {
    const { mouse } = visit.page;
    await visit.page.locator(selector).first().click();
    await visit.page.locator(answered).first().waitFor();
    await mouse.down({ clickCount: 2 });
    await mouse.up({ clickCount: 2 });
    await visit.settle();
  }

  test("Enter opens the chat after a click on a cell, and the words are not keys", async () => {
    await visit.cell("bag", "coins").click();
    await visit.reads(".card", "Coins × 1,999");
    await visit.reads("[data-item=coins] .badge", "1,999");
    await visit.page.keyboard.press("Enter");
    await visit.page.keyboard.type("brb wasd\n");
    await bo.expect("chat", { text: "brb wasd" });
    assert.equal(await visit.page.evaluate(() => app.game.drawn), false);
    assert.deepEqual((await visit.inspect()).position, [0, 0, 0]);
  });

  test("keys alone drop an item, from the cell that they chose", async () => {
    const before = await cells("bag");
    const middle = before.indexOf("logs") + 1;
    await visit.page.locator("[data-section=bag] .cell").nth(middle).press("Enter");
    await visit.page.locator(".card .button:focus", { hasText: "Drop 1" }).waitFor();
    await visit.page.keyboard.press("Enter");
    await visit.sees(() => app.game.count("logs") === 2);
    assert.deepEqual(await cells("bag"), before.with(middle, ""));
    await visit.settle();
    await visit.page.keyboard.press("e");
    await visit.sees(() => app.game.count("logs") === 3);
  });

  test("a double click never moves a second, different item", async () => {
    await visit.cell("bag", "wooden_shield").click();
    await visit.cell("equipment", "wooden_shield").waitFor();
    await visit.cell("bag", "bronze_hatchet").click();
    await visit.cell("equipment", "bronze_hatchet").waitFor();
    await visit.give({ plank: 2 });
    // The hatchet comes back into the very cell that the sword leaves.
    await slowDoubleClick(
      "[data-item=bronze_sword]",
      "[data-section=bag] [data-item=bronze_hatchet]",
    );
    assert.deepEqual(await cells("equipment"), ["bronze_sword", "wooden_shield"]);
    await slowDoubleClick(
      "[data-item=bronze_sword]",
      "[data-section=bag] [data-item=bronze_sword]",
    );
    assert.deepEqual(await cells("equipment"), ["", "wooden_shield"]);
    await visit.cell("equipment", "wooden_shield").click();
  });

  test("the bank takes only what was gathered, and its cells stay put", async () => {
    await visit.useFixture("bank");
    await visit.cell("bag", "carving").click();
    await visit.press("Deposit everything gathered");
    await visit.cell("bank", "logs").waitFor();
    await visit.settle();
    assert.deepEqual((await cells("bank")).filter(Boolean), ["carving", "logs"]);
    await slowDoubleClick("[data-item=carving]", "[data-section=bag] [data-item=carving]");
    assert.deepEqual((await cells("bank")).slice(0, 2), ["", "logs"]);
    await visit.cell("bank", "logs").click({ modifiers: ["Shift"] });
    await visit.sees(() => app.game.count("logs") === 3);
  });

  test("Esc closes what is on top, and walking away closes the bank", async () => {
    await visit.press("Menu");
    await visit.page.keyboard.press("Escape");
    await visit.page.locator("[data-panel=bank]").waitFor();
    await visit.page.keyboard.down("d");
    await visit.page.locator("[data-panel=bag]").waitFor();
    await visit.page.keyboard.up("d");
  });

  test("a recipe says what it lacks, and is made at a station that the player walks to", async () => {
    await visit.page.keyboard.press("m");
    await visit.reads("li[data-key$=carving]", "Needs Woodcutting 40");
    await visit.press("All");
    await visit.sees(() => app.game.count("plank") === 5 && app.game.count("logs") === 0);
  });

  test("a store sells and buys any amount", async () => {
    await visit.useFixture("store");
    await visit.cell("wares", "logs").click();
    await visit.reads(".card", "7 Coins each · 4 in stock");
    await visit.page.getByLabel("Amount").fill("4");
    await visit.press("Buy 4");
    await visit.reads("[data-section=wares] .badge", "Sold out");
    await visit.cell("bag", "plank").click();
    await visit.reads(".card", "Sells for 5 Coins each");
    await visit.press("Sell all");
    await visit.reads("[data-section=wares]", "You have 1,996 Coins");
  });

  test("a script's messages show, its buttons call, and no player can forge one", async () => {
    bo.send("gameMessage", { topic: "panel", data: { title: "Forged" }, to: "near" });
    await visit.page.locator("[data-tool=game].news").click();
    await visit.reads("#panel", "Sky: <b>clear</b>");
    await visit.press("Jump in");
    await visit.reads(".toast.trouble", "It is too deep.");
    await visit.press("Wish");
    await visit.reads("#panel", "Granted: 3");
    await visit.press("Call by name");
    await visit.page.getByLabel("Name").fill("wish");
    await visit.page.getByLabel("Arguments").fill('{"coins": 1}');
    await visit.press("Call");
    await visit.sees(() => app.game.count("coins") === 2000);
    assert.doesNotMatch(await visit.page.innerText("#panel"), /forged/i);
  });

  test("a player is blocked from their line of chat, reported, and unblocked", async () => {
    bo.send("chat", { text: "rude words" });
    await visit.press("Chat");
    await visit.press("Bo");
    await visit.press("Block");
    await visit.page.locator(".tag", { hasText: "Bo" }).waitFor({ state: "detached" });
    await visit.press("Spam");
    await visit.press("Send report");
    await visit.reads(".toast", "Your report was sent");
    assert.match(JSON.stringify(await visit.venue.ask("/Reports")), /Spam.*rude words/);
    await visit.press("People");
    await visit.press("Unblock");
    await visit.sees(() => probe.body("Bo")?.playerId);
  });

  test("a new line leaves a scrolled log where it is, and one at its end follows", async () => {
    await visit.press("Chat");
    await visit.announce(20);
    const log = visit.page.locator("#log");
    const belowPx = () => log.evaluate((it) => it.scrollHeight - it.scrollTop - it.clientHeight);
    assert.ok((await belowPx()) < 1);
    await log.evaluate((it) => it.scrollTo(0, 30));
    await visit.announce(1);
    assert.equal(await log.evaluate((it) => it.scrollTop), 30);
  });

  test("a line that is too long, refused or typed in an outage is not lost", async () => {
    const say = async (text: string) => {
      await visit.page.fill("#say", text);
      await visit.page.press("#say", "Enter");
    };
    await say("é".repeat(253));
    await visit.reads("#chat", "3 characters too long");
    assert.equal(await visit.page.inputValue("#say"), "é".repeat(253));

    await visit.venue.ask("/Mute", "Ada");
    await say("muffled");
    await visit.reads("#feed .failed", "muffled");
    await visit.venue.ask("/Unmute", "Ada");
    await visit.press("Chat");
    await visit.press("Send again");
    await bo.expect("chat", { text: "muffled" });

    await visit.venue.server?.stop();
    await visit.reads("#outage", "Reconnecting");
    await say("anyone there?");
    await visit.reads("#feed .waiting", "anyone there?");
    await visit.startServer();
    await waitUntilPlaying(visit.page);
    await until("the line to be said", () =>
      visit.page.evaluate(() =>
        app.hud.chat.lines.some(({ kind, text }) => kind === "said" && text === "anyone there?"),
      ),
    );
  });
});
