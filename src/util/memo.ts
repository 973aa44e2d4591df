/** Gives a function that makes one value for each object, and keeps it for as long as that object lives. */
export function onePer<Key extends object, Value>(make: (key: Key) => Value): (key: Key) => Value {
  const values = new WeakMap<Key, Value>();
  return (key) => {
    if (!values.has(key)) values.set(key, make(key));
    return values.get(key) as Value;
  };
}

/** Gives a function that makes one value for each key, and keeps the 100 values that were asked for last. */
export function onePerRecent<Value>(): (key: string, make: () => Value) => Value {
  const values = new Map<string, Value>();
  return (key, make) => {
    const value = values.get(key) ?? make();
    values.delete(key);
    values.set(key, value);
    if (values.size > 100) values.delete(values.keys().next().value as string);
    return value;
  };
}
