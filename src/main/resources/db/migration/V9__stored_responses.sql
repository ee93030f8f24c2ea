-- account names the provider and the provider key that hold the object. It is null if no provider does.
-- tokens is the input that continuing a response adds to a call. It is a lower bound unless exact is true.
CREATE TABLE owned_ids (
    id         TEXT PRIMARY KEY,
    kind       TEXT NOT NULL,
    key_id     TEXT NOT NULL,
    team       TEXT,
    account    TEXT,
    tokens     BIGINT NOT NULL,
    exact      BOOLEAN NOT NULL,
    updated_at BIGINT NOT NULL
) ${clustered};
CREATE INDEX owned_ids_by_key ON owned_ids (key_id, kind, updated_at);

-- This table has rows only with responses.durable.
CREATE TABLE response_state (
    name       TEXT PRIMARY KEY,
    key_id     TEXT NOT NULL,
    expires_at BIGINT NOT NULL,
    bytes      BIGINT NOT NULL,
    body       BYTEA NOT NULL
);
CREATE INDEX response_state_by_key ON response_state (key_id, expires_at, bytes);
CREATE INDEX response_state_by_expiry ON response_state (expires_at);
