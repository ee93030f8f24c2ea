-- Times are milliseconds since 1970, UTC.
CREATE TABLE client_keys (
    id          TEXT PRIMARY KEY,
    role        TEXT NOT NULL,
    secret_hash TEXT NOT NULL UNIQUE,
    terms       TEXT NOT NULL,
    created_at  BIGINT NOT NULL,
    revoked_at  BIGINT,
    revision    BIGINT NOT NULL
);
CREATE INDEX client_keys_by_revision ON client_keys (revision);

-- One row. Every change to a key counts it up first, so changes take turns and can be followed in order.
CREATE TABLE key_revision (latest BIGINT NOT NULL);
INSERT INTO key_revision (latest) VALUES (0);

CREATE TABLE audit (
    id         TEXT PRIMARY KEY,
    changed_at BIGINT NOT NULL,
    address    TEXT NOT NULL,
    action     TEXT NOT NULL,
    subject    TEXT NOT NULL,
    detail     TEXT NOT NULL
);
