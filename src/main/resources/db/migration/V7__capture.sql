-- The fields of a key's policy that the first release does not know. It refuses to read them in terms.
ALTER TABLE client_keys ADD COLUMN later_terms TEXT NOT NULL DEFAULT '{}';

-- root is the hash of the piece that holds the call's content. It is null unless state is kept.
CREATE TABLE captured_calls (
    id     TEXT PRIMARY KEY,
    key_id TEXT NOT NULL,
    state  TEXT NOT NULL,
    root   TEXT
) ${clustered};
CREATE INDEX captured_calls_by_key ON captured_calls (key_id, id) WHERE root IS NOT NULL;

-- A hash that begins with t names text. One that begins with l names a list of hashes, which are joined by commas.
-- refs counts the calls and lists that name the piece.
CREATE TABLE captured_pieces (
    key_id TEXT NOT NULL,
    hash   TEXT NOT NULL,
    refs   BIGINT NOT NULL,
    body   BYTEA NOT NULL,
    PRIMARY KEY (key_id, hash)
);

-- A transaction locks a key's row here before it changes that key's pieces.
CREATE TABLE captured_bytes (
    key_id TEXT PRIMARY KEY,
    bytes  BIGINT NOT NULL
);
