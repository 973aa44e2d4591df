/** Tells a retry from another request under the same `Idempotency-Key`. */
import { isOnWorkers } from "../core/platform.js";
import { idFor, sha256 } from "../util/ids.js";
import { ignore } from "../util/time.js";
import { fieldsOf, isTooLargeToParse, meaningOf } from "./body-meaning.js";
import type { Body } from "./request-body.js";

export interface Fingerprints {
  /** A hash of the request as it was spelt, which decides when either run has no `details`. */
  fingerprint: string;
  /** A hash of what the request means. Absent if the body is too large to parse. */
  details?: string;
  /** A hash of the host and the media type, which `fingerprint` leaves out. Present only in place of `details`. */
  envelope?: string;
}

/** The media type and its sorted parameters, without a multipart boundary or the default charset, UTF-8. */
function mediaTypeOf(contentType: string): string[] {
  const [type = "", ...parameters] = contentType.split(";").map((part) => part.trim());
  const kept = parameters
    .map((parameter) => parameter.replace(/^(charset=.*|[^=]*)/i, (name) => name.toLowerCase()))
    .map((parameter) => parameter.replace(/="(.*)"$/, "=$1"))
    .filter((parameter) => !/^(boundary=.*|charset=utf-?8|)$/.test(parameter));
  return [type.toLowerCase(), ...kept.sort()];
}

/** Servers on Node.js, such as Next's, may put their own address in the URL, whatever the client asked for. */
function hostOf(request: Request, url: URL): string {
  const host = (!isOnWorkers() && request.headers.get("host")) || url.host;
  return host.toLowerCase().replace(/\.?(:80|:443)?$/, "");
}

/** As RFC 3986 has it: an escape's case does not count, nor whether an unreserved character is escaped. */
const pathOf = ({ pathname }: URL): string =>
  pathname.replace(/%[\da-f]{2}/gi, (escaped) => {
    const character = String.fromCharCode(Number.parseInt(escaped.slice(1), 16));
    return /[\w.~-]/.test(character) ? character : escaped.toUpperCase();
  });

export async function fingerprintsOf(
  request: Request,
  body: Body,
  countsHost: boolean,
): Promise<Fingerprints> {
  const url = new URL(request.url);
  // `fetch` labels a string body `text/plain` by itself, where other clients send no type.
  const contentType = (body.length > 0 && request.headers.get("content-type")) || "text/plain";
  const mediaType = mediaTypeOf(contentType);
  const [type = ""] = mediaType;
  const host = countsHost && hostOf(request, url);
  const bytes = await sha256(body);
  const fingerprint = await idFor(request.method, url.pathname, url.search, bytes);
  // Details made from the bytes would differ from those stored by a release that parsed larger bodies.
  if (isTooLargeToParse(body, type, contentType))
    return { fingerprint, envelope: await idFor(host, mediaType) };

  const meaning = await meaningOf(body, type, contentType).catch(ignore);
  const details = await idFor(
    request.method,
    host,
    pathOf(url),
    fieldsOf(url.search.slice(1)),
    mediaType,
    meaning ? { meaning } : { bytes },
  );
  return { fingerprint, details };
}
