import assert from "node:assert/strict";
import test from "node:test";
import { allowsSite, parseRule, switchSite } from "../../extension/shared/sites.js";

const EXCEPT = { siteMode: "except", offSites: ["bank.test"], onSites: ["mail.test"] };
const ONLY = { ...EXCEPT, siteMode: "only" };

test("what people enter as a site", () => {
  for (const [entry, rule] of [
    ["Example.Test", "example.test"],
    ["example.test.", "example.test"],
    ["example.test:8443/inbox", "example.test"],
    ["https://name:word@www.example.test/a?b#c", "www.example.test"],
    ["*.example.test", "example.test"],
    ["https://*.example.test/*", "example.test"],
    ["bücher.test", "xn--bcher-kva.test"],
    ["localhost:3000", "localhost"],
    ["http://[::1]:3000", "[::1]"],
    ["http://wiki/", "wiki"],
    ["bank", null],
    ["", null],
    ["*", null],
    ["a*b.test", null],
    ["about:blank", null],
    ["chrome://extensions", null],
    ["file:///notes.txt", null],
  ]) {
    assert.equal(parseRule(entry), rule, entry);
  }
});

test("a rule covers its subdomains, and no name that merely ends like it", () => {
  const sites = ["bank.test", "my.bank.test", "mybank.test", "bank.test.other.test", null];
  assert.deepEqual(
    sites.map((site) => allowsSite(EXCEPT, site)),
    [false, false, true, true, true],
  );
});

test("with only some sites on, a frame goes by the page around it", () => {
  assert.equal(allowsSite(ONLY, "mail.test", "editor.test"), true);
  assert.equal(allowsSite(ONLY, "other.test", "mail.test"), false);
  assert.equal(allowsSite(ONLY, null), false);
});

test("a switch works in both modes, and leaves the other list alone", () => {
  assert.deepEqual(switchSite(EXCEPT, "a.test", false), { offSites: ["bank.test", "a.test"] });
  assert.deepEqual(switchSite(EXCEPT, "bank.test", true), { offSites: [] });
  assert.deepEqual(switchSite(ONLY, "a.test", true), { onSites: ["mail.test", "a.test"] });
  assert.deepEqual(switchSite(ONLY, "mail.test", false), { onSites: [] });
});
