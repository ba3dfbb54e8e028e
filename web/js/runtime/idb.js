// What the page needs to know of IndexedDB, and of a workspace's store in it (web/host/src/store/mod.rs).

const PREFIX = "glasskey:";
/** Begins the name of an example's workspace. No name typed in the playground can have a tab. */
export const EXAMPLES = "example\t";
const CHUNKS = "chunks";
export const OWNER = 0;
const SNAPSHOTS = 2 ** 32;
export const JOURNAL = 2 ** 48;

/**
 * @template T
 * @param {IDBRequest<T>} request
 * @returns {Promise<T>}
 */
export function result(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

/** Safari may never answer a request. A page's start waits for one for this many milliseconds. */
const PATIENCE = 5_000;

/**
 * @template T
 * @param {Promise<T>} answer
 * @param {T} otherwise What to go on with if it is late.
 * @returns {Promise<T>}
 */
export const inTime = (answer, otherwise) =>
  Promise.race([answer, new Promise((resolve) => setTimeout(resolve, PATIENCE, otherwise))]);

/**
 * Runs one transaction and closes the database. Resolves once the transaction is on disk.
 * @template T
 * @param {IDBOpenDBRequest} opening
 * @param {string} table
 * @param {IDBTransactionMode} mode
 * @param {(table: IDBObjectStore) => Promise<T>} work
 */
export async function transact(opening, table, mode, work) {
  const database = await result(opening);
  try {
    const transaction = database.transaction(table, mode, { durability: "strict" });
    const committed = new Promise((resolve, reject) => {
      transaction.oncomplete = resolve;
      transaction.onabort = () => reject(transaction.error);
    });
    return (await Promise.all([work(transaction.objectStore(table)), committed]))[0];
  } finally {
    database.close();
  }
}

/**
 * Runs one transaction on a workspace's store, and rejects rather than create it.
 * @template T
 * @param {string} name
 * @param {IDBTransactionMode} mode
 * @param {(chunks: IDBObjectStore) => Promise<T>} work
 */
export function inStore(name, mode, work) {
  const opening = indexedDB.open(PREFIX + name);
  opening.onupgradeneeded = () => opening.transaction?.abort();
  return transact(opening, CHUNKS, mode, work);
}

/** @param {string} name */
export const drop = (name) => result(indexedDB.deleteDatabase(PREFIX + name));

/** The name of every workspace that has a store. */
export async function stored() {
  const databases = await indexedDB.databases();
  return databases.flatMap(({ name }) => (name?.startsWith(PREFIX) ? [name.slice(PREFIX.length)] : []));
}

/**
 * The keys of the chunks that hold data.
 * @param {IDBObjectStore} chunks
 */
export const dataKeys = (chunks) =>
  /** @type {Promise<number[]>} */ (result(chunks.getAllKeys(IDBKeyRange.bound(SNAPSHOTS, Infinity))));
