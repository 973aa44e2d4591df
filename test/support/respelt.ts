const FORM = "application/x-www-form-urlencoded";
const numbers = (count) => Array.from({ length: count }, (_, index) => (index * 7) % count);
const bothWays = (type, items, write) => [type, write(items), write([...items].reverse())];
const nested = (open, close) => `${open.repeat(5000)}0${close.repeat(5000)}`;

const upload = (head) =>
  bothWays("multipart/form-data; boundary=XbX", numbers(625), (files) =>
    files
      .map(
        (file) =>
          `--XbX\r\nContent-Disposition: form-data; name="f${file}"${head}\r\n\r\n"é\r\n--${file}${" ".repeat(40)}\r\n`,
      )
      .concat("--XbX--\r\n")
      .join(""),
  );

/** A media type and two spellings of one body, which is large or has the rarities of its type. */
export const RESPELT = {
  "JSON with escapes": [
    "application/json",
    '\uFEFF{"\\uffff":"\\/\\u000A\\u0001\\u0022","\\uD83D\\uDE00":["\\uD800",-1.0E+2,{},[]],"a b":null,"a":true}',
    '{"a":true,"a b":null,"😀":["\\ud800",-1.0E+2,{ },[ ]],"\uffff":"/\\n\\u0001\\""}',
  ],
  "wide JSON": bothWays(
    "application/json",
    numbers(5000),
    (keys) => `{${keys.map((key) => `"${key}":${key}`)}}`,
  ),
  "deep JSON": ["application/json", nested('[{"b":', ',"a":1}]'), nested('[{"a":1,"b":', "}]")],
  "a form with escapes": [FORM, "b=%00%22+%&&a[]y&a%5B%5Dx==&%C3%A9", "é=&a[]y=&a[]x=%3D&b=%00%22%20%25"],
  "a large form": bothWays(FORM, numbers(5000), (names) => names.map((name) => `${name}=v`).join("&")),
  "an upload of many fields": upload(""),
  "an upload of many files": upload('; filename="é.txt"\r\nContent-Type: text/plain'),
  "an upload of files with no type": upload('; filename="a%22.txt"'),
};
