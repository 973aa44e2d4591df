/** 32 hex digits. The Lua scripts rely on that width. */
export const newId = (): string => crypto.randomUUID().replaceAll("-", "");
