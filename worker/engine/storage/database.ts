import { createStore, get, promisifyRequest, type UseStore } from "idb-keyval";
import { customAlphabet } from "nanoid";
import { CallError, messageOf } from "../../base/errors.ts";

/** Every record is stamped with this. A change to any record's shape raises it and adds a migration. */
export const FORMAT_VERSION = 2;

/** Makes an id for a run, a save or an item of the bin. With no dashes or capitals, it survives a double click and a shell. */
export const newId = customAlphabet("0123456789abcdefghijklmnopqrstuvwxyz", 12);

export type Key = (string | number)[];
type Stored<Value> = Value & { format: number };

let opened: UseStore | undefined;

function store(): UseStore {
  opened ??= createStore("romtab", "records");
  return opened;
}

/** Every key that starts with `prefix`. An array sorts after any string or number. */
function startingWith(prefix: Key): IDBKeyRange {
  return IDBKeyRange.bound(prefix, [...prefix, []]);
}

function checked<Value>(record: Stored<Value>): Value {
  if (record.format <= FORMAT_VERSION) return record;
  throw new CallError(
    `This library was stored by a newer romtab (format ${record.format}; this one reads ${FORMAT_VERSION}). Update romtab.`,
    409,
  );
}

/** Changes that reach the disk together or not at all. */
export class Batch {
  readonly #changes: ((records: IDBObjectStore) => void)[] = [];
  readonly #afterwards: (() => void)[] = [];
  #hasReads = false;

  /** Commits what `fill` adds. */
  static async of(fill: (batch: Batch) => unknown): Promise<void> {
    const batch = new Batch();
    await fill(batch);
    await batch.commit();
  }

  get isEmpty(): boolean {
    return this.#changes.length === 0;
  }

  add(change: (records: IDBObjectStore) => void): void {
    this.#changes.push(change);
  }

  /** Adds a change to a record that another thread may write first. `change` sees the record as it is at the commit. */
  addAfterReading<Value>(key: Key, change: (stored: Value | undefined) => object | undefined): void {
    this.#hasReads = true;
    this.add((records) => {
      const request = records.get(key);
      request.onsuccess = () => {
        const value = change(request.result);
        if (value) records.put({ ...value, format: FORMAT_VERSION }, key);
      };
    });
  }

  /** Runs `action` after the commit, for what must change in memory only once the disk has. */
  onCommit(action: () => void): void {
    this.#afterwards.push(action);
  }

  async commit(): Promise<void> {
    if (!this.isEmpty) await store()("readwrite", (records) => this.#write(records)).catch(explainFailure);
    for (const action of this.#afterwards) action();
  }

  /** Commits early, for records that another thread must read before the rest is decided, and that are harmless alone. */
  async commitSoFar(): Promise<void> {
    await this.commit();
    this.#changes.length = 0;
    this.#afterwards.length = 0;
  }

  #write(records: IDBObjectStore): Promise<unknown> {
    const { transaction } = records;
    try {
      for (const change of this.#changes) change(records);
    } catch (error) {
      transaction.abort();
      throw error;
    }
    // A transaction that is told to commit takes no more requests.
    if (!this.#hasReads) transaction.commit();
    // At `onerror` the transaction does not have its error yet, so this waits for `onabort`.
    return new Promise((resolve, reject) => {
      transaction.oncomplete = resolve;
      transaction.onabort = () => reject(transaction.error);
    });
  }
}

function explainFailure(error: unknown): never {
  if (!(error instanceof DOMException && error.name === "QuotaExceededError")) {
    throw new CallError(
      `The browser could not write to its storage (${messageOf(error)}), so this was not done. Try again, or reload the page.`,
      500,
    );
  }
  throw new CallError(
    "The browser's storage is full, so this was not done; all that was stored before is intact. Free some disk space, or empty the library's bin.",
    507,
  );
}

type Prefix<K extends Key> = Partial<K> & Key;

async function entriesIn<K extends Key, Value>(
  records: IDBObjectStore,
  table: string,
  prefix: Key,
): Promise<[K, Value][]> {
  const range = startingWith([table, ...prefix]);
  const [keys, values] = await Promise.all([
    promisifyRequest(records.getAllKeys(range)),
    promisifyRequest(records.getAll(range)),
  ]);
  return keys.map((key, at) => [(key as Key).slice(1) as K, checked<Value>(values[at])]);
}

export type Row = [table: string, key: Key, value: object];

/** Reads several tables in one transaction, so that a running machine's commit cannot come between them. */
export async function readTogether(tables: { name: string }[], ...prefix: Key): Promise<Row[]> {
  const read = async (records: IDBObjectStore, table: string) =>
    (await entriesIn<Key, object>(records, table, prefix)).map((entry): Row => [table, ...entry]);
  return (
    await store()("readonly", (records) => Promise.all(tables.map(({ name }) => read(records, name))))
  ).flat();
}

export function putRow(batch: Batch, [table, key, value]: Row): void {
  batch.add((records) => records.put({ ...value, format: FORMAT_VERSION }, [table, ...key]));
}

/** The records of one kind. All kinds share one object store, so that one transaction can span them. */
export class Table<K extends Key, Value extends object> {
  constructor(readonly name: string) {}

  async get(...key: K): Promise<Value | undefined> {
    const record = await get<Stored<Value>>([this.name, ...key], store());
    return record && checked(record);
  }

  async entries(...prefix: Prefix<K>): Promise<[K, Value][]> {
    return store()("readonly", (records) => entriesIn<K, Value>(records, this.name, prefix));
  }

  async values(...prefix: Prefix<K>): Promise<Value[]> {
    return (await this.entries(...prefix)).map(([, value]) => value);
  }

  async keys(...prefix: Prefix<K>): Promise<K[]> {
    const range = startingWith([this.name, ...prefix]);
    const keys = await store()("readonly", (records) => promisifyRequest(records.getAllKeys(range)));
    return keys.map((key) => (key as Key).slice(1) as K);
  }

  put(batch: Batch, key: K, value: Value): void {
    putRow(batch, [this.name, key, value]);
  }

  /** Reads and writes within the transaction. The record stays as it is if `change` returns nothing. */
  update(batch: Batch, key: K, change: (stored: Value | undefined) => Value | undefined): void {
    batch.addAfterReading([this.name, ...key], change);
  }

  /** Picks this table's records out of `rows`. */
  among(rows: Row[]): [K, Value][] {
    return rows.filter(([table]) => table === this.name).map(([, key, value]) => [key as K, value as Value]);
  }

  row(key: K, value: Value): Row {
    return [this.name, key, value];
  }

  /** Deletes every record whose key starts with `prefix`. */
  delete(batch: Batch, ...prefix: Prefix<K>): void {
    batch.add((records) => records.delete(startingWith([this.name, ...prefix])));
  }
}
