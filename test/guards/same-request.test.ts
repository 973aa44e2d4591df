import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { ADAPTERS, isReplay } from "../support/adapters.js";
import { RESPELT } from "../support/respelt.js";
import { setUp } from "../support/site.js";

const typed = (type) => (body) => ({ body, headers: { "content-type": type } });
const json = typed("application/json");
const form = typed("application/x-www-form-urlencoded");
const at = (url, headers) => ({ url, headers });

function upload({ title = "a", bytes = [1, 255], file = "a.png", isReversed = false } = {}) {
  const fields = [
    ["title", title],
    ["file", new File([Uint8Array.from(bytes)], file)],
  ];
  const body = new FormData();
  for (const field of isReversed ? fields.reverse() : fields) body.append(...field);
  return { body };
}

const paddedJson = (bytes) => ['{"a":1,"b":2}', '{"b":2,"a":1}'].map((text) => json(text.padEnd(bytes)));

const underTwoBoundaries = (parts) =>
  ["one", "two"].map((boundary) =>
    typed(`multipart/form-data; boundary=${boundary}`)(
      `${parts.map((part) => `--${boundary}\r\nContent-Disposition: form-data; ${part}\r\n`).join("")}--${boundary}--\r\n`,
    ),
  );
const manyParts = (count) => underTwoBoundaries(Array(count).fill('name="a"\r\n\r\n1'));
const commentedUpload = () =>
  underTwoBoundaries([`name="a"; filename="a.sql"\r\n\r\n${"-- a comment\n".repeat(100_000)}`]);

const largeUpload = ({ title = "a", last = 0, isReversed } = {}) =>
  upload({ title: title.padStart(100_000), bytes: [...Array(100_000).keys(), last], isReversed });

const SAME = {
  "a large upload in another order": [largeUpload(), largeUpload({ isReversed: true })],
  "a new boundary": [upload(), upload({ isReversed: true })],
  "JSON spelt otherwise": [
    json('{"a":[{"x":1,"y":"é"}],"b":{}}'),
    json('{ "b":{ },\n"a" : [{"y":"\\u00e9","x":1}]}'),
  ],
  "a +json type": ['{"a":1,"b":2}', '{"b":2,"a":1}'].map(typed("application/merge-patch+json")),
  "a type spelt otherwise": [json("{}"), typed('Application/JSON; Charset="UTF-8"')("{}")],
  "broken JSON": [json("{a"), json("{a")],
  "a form": [form("a=x+y&b=%7e"), form("b=~&a=x%20y")],
  "a URL": [at("https://a.example/%7eu/%c3%a9?a=1&b=2"), at("http://A.example./~u/é?b=2&a=1")],
  "the type of no body": [{}, json(undefined)],
  "another instance": ["http://one:3000/", "http://two:3000/"].map((url) => at(url, { host: "a.example" })),
};

const [LARGE_JSON] = paddedJson(256 * 1024 + 1);

const DIFFERENT = {
  host: [at("https://billing.example/"), at("https://mail.example/")],
  "Host header": ["a.example", "b.example"].map((host) => at("http://localhost:3000/", { host })),
  "host of a large body": ["a", "b"].map((host) => ({ ...LARGE_JSON, url: `https://${host}.example/` })),
  "media type of a large body": [LARGE_JSON, typed("application/ld+json")(LARGE_JSON.body)],
  "escaped slash": [at("https://a.example/a/b"), at("https://a.example/a%2Fb")],
  "media type": [json("{}"), typed("text/plain")("{}")],
  charset: ["utf-8", "latin1"].map((charset) => typed(`text/plain;charset=${charset}`)("é")),
  field: [upload(), upload({ title: "b" })],
  "file byte": [upload(), upload({ bytes: [1, 254] })],
  "end of a large field": [largeUpload(), largeUpload({ title: "b" })],
  "end of a large file": [largeUpload(), largeUpload({ last: 1 })],
  "file name": [upload(), upload({ file: "b.png" })],
  "last digit": [json('{"id":9007199254740992}'), json('{"id":9007199254740993}')],
  fraction: [json("0.1"), json("0.10000000000000001")],
  "split of digits": [json("[1,23]"), json("[12,3]")],
  "repeated key": [json('{"a":1,"a":2}'), json('{"a":2}')],
  __proto__: [json('{"__proto__":1}'), json('{"__proto__":2}')],
  "spacing in broken JSON": [json("[1 2]"), json("[1,2]")],
  "trailing comma": [json("[1]"), json("[1,]")],
  "escape outside a string": [json("[1]"), json("[\\u0031]")],
  "order of a repeated key": [json('{"a":1,"a":2}'), json('{"a":2,"a":1}')],
  "order of a long list": ["a=1&a=2", "a=2&a=1"].map((end) => form("a=0&".repeat(15) + end)),
  "byte that is not UTF-8": [254, 255].map((byte) => json(Uint8Array.of(34, byte, 34))),
  "escape that is not UTF-8": [form("a=%FE"), form("a=%FF")],
  "order in a list": [form("a[][x]=1&a[][y]=2&a[][x]=3"), form("a[][x]=1&a[][x]=3&a[][y]=2")],
};

describe.each(ADAPTERS)("$form", ({ idempotencyGuard }) => {
  async function outcomes(pairs, [firstName, secondName] = []) {
    const { locks } = await setUp();
    const send = (name, key, { url = "https://a.example/", body, headers }) =>
      idempotencyGuard(
        locks,
        { name, scope: () => "u" },
        () => new Response("ok"),
      )(new Request(url, { method: "POST", body, headers: { ...headers, "idempotency-key": key } }));
    const results = {};
    for (const [key, [first, second]] of Object.entries(pairs)) {
      await send(firstName, key, first);
      const response = await send(secondName, key, second);
      results[key] = isReplay(response) ? "replay" : response.status;
    }
    return results;
  }
  const all = (pairs, outcome) => Object.fromEntries(Object.keys(pairs).map((key) => [key, outcome]));

  test("what a retry may spell differently does not count", async () => {
    expect(await outcomes(SAME)).toEqual(all(SAME, "replay"));
  });

  test("a difference in meaning is 422", async () => {
    expect(await outcomes(DIFFERENT)).toEqual(all(DIFFERENT, 422));
  });

  test("a large or unusual body replays when respelt, and not with one character changed", async () => {
    const pairs = (change) =>
      Object.fromEntries(
        Object.entries(RESPELT).map(([key, [type, first, second]]) => [
          key,
          [first, change(second)].map(typed(type)),
        ]),
      );
    expect(await outcomes(pairs((body) => body))).toEqual(all(RESPELT, "replay"));
    expect(await outcomes(pairs((body) => body.replace(/0(?=[^0]*$)/, "9")))).toEqual(all(RESPELT, 422));
  });

  test("a body is parsed up to 256 KiB or 2,000 parts, and past that is compared as bytes", async () => {
    const parsed = { json: paddedJson(256 * 1024), parts: manyParts(2000), upload: commentedUpload() };
    expect(await outcomes(parsed)).toEqual(all(parsed, "replay"));
    const unparsed = { json: paddedJson(256 * 1024 + 1), parts: manyParts(2001) };
    expect(await outcomes(unparsed)).toEqual(all(unparsed, 422));
    const repeated = { json: Array(2).fill(unparsed.json[0]), parts: Array(2).fill(unparsed.parts[0]) };
    expect(await outcomes(repeated)).toEqual(all(repeated, "replay"));
  });

  test("a name takes the place of the host", async () => {
    expect(await outcomes({ k: DIFFERENT.host }, ["billing", "billing"])).toEqual({ k: "replay" });
    expect(await outcomes({ k: [{}, {}] }, ["billing", "mail"])).toEqual({ k: 200 });
  });

  test("any JSON replays when respelt, and no other value does", async () => {
    const reversed = (_, value) =>
      value?.constructor === Object ? Object.fromEntries(Object.entries(value).reverse()) : value;
    const values = fc.sample(fc.jsonValue(), { seed: 1, numRuns: 30 });
    const pairs = (other) =>
      Object.fromEntries(
        values.map((value, index) => [index, [json(JSON.stringify(value)), json(other(value))]]),
      );
    const respelt = pairs((value) => JSON.stringify(value, reversed, 2));
    expect(await outcomes(respelt)).toEqual(all(respelt, "replay"));
    expect(await outcomes(pairs((value) => JSON.stringify([value])))).toEqual(all(respelt, 422));
  });
});
