import assert from "node:assert/strict";
import test from "node:test";
import { hintsAtReveal, hintsForbid } from "../../extension/content/hints.js";

const verdicts = (hint) => [true, false].map((oneLine) => hintsForbid(["", hint], { oneLine }));

test("secrets rule out every kind of field", () => {
  const hints =
    "newPassword,user[passwd],PIN,otp-1,2FA code,one_time_code,CVV2,cc-number,Card number,IBAN," +
    "api_key,clientSecret,Seed phrase,Security answer,shippingAddress,Kartennummer,请输入密码";
  for (const hint of hints.split(",")) assert.deepEqual(verdicts(hint), [true, true], hint);
});

test("short answers rule out only one-line inputs", () => {
  const hints = "displayName,lname,Work e-mail,billing_city,zip,mailaddress,Explain your code,tags";
  for (const hint of hints.split(",")) assert.deepEqual(verdicts(hint), [true, false], hint);
});

test("a recipient or a search rules out a field of any shape", () => {
  for (const hint of ["To", "Cc", "Full name", "Search messages", "Address line 2"]) {
    assert.deepEqual(verdicts(hint), [true, true], hint);
  }
});

test("a field that asks for prose is not ruled out by whom it is for", () => {
  for (const hint of ["Email subject", "Message #secret-santa", "Reply to Pin Chen", "user[bio]"]) {
    assert.deepEqual(verdicts(hint), [false, false], hint);
  }
});

test("words that merely contain a hint rule out nothing", () => {
  const hints = "Subject,Your opinion,shopping,Reply to Ann,message,Add a title,statement";
  for (const hint of hints.split(",")) assert.deepEqual(verdicts(hint), [false, false], hint);
});

test("a button that reveals a password is told from other buttons", () => {
  for (const hint of ["Show", " Hide ", "togglePasswordVisibility", "Reveal PIN"]) {
    assert.ok(hintsAtReveal([hint]), hint);
  }
  for (const hint of ["Send", "Show more", "Hide pinned messages", ""]) {
    assert.ok(!hintsAtReveal([hint]), hint);
  }
});
