import { useEffect, useState } from "preact/hooks";
import { messageOf } from "../../worker/base/errors.ts";

export interface Loaded<Value> {
  value?: Value;
  error?: string;
}

/** Gives the latest result of `load`. The previous result stays until the next arrives, so that nothing flickers. */
export function useAsync<Value>(load: () => Promise<Value>, inputs: unknown[]): Loaded<Value> {
  const [loaded, setLoaded] = useState<Loaded<Value>>({});
  useEffect(() => {
    let isCurrent = true;
    load().then(
      (value) => isCurrent && setLoaded({ value }),
      (error) => isCurrent && setLoaded({ error: messageOf(error) }),
    );
    return () => {
      isCurrent = false;
    };
  }, inputs);
  return loaded;
}
