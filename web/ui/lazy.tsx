import type { ComponentType } from "preact";
import { useAsync } from "./use-async.ts";

export function LoadError({ error }: { error: string | undefined }) {
  return !error ? null : (
    <p class="error" role="alert">
      {error}
    </p>
  );
}

/** A component whose code is fetched when it is first shown, which keeps it out of the page's first load. */
export function lazy(load: () => Promise<ComponentType>): ComponentType {
  let Loaded: ComponentType | undefined;
  return () => {
    const { error } = useAsync(async () => (Loaded ??= await load()), []);
    return Loaded ? <Loaded /> : <LoadError error={error} />;
  };
}
