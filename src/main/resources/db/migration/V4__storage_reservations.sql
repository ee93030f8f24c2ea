-- Room within a key's storage quota that is held for a turn in flight. A row is deleted when its turn is stored or fails.
-- If its replica dies first, it stops counting at expires_at.
CREATE TABLE storage_reservations (
    key_id     TEXT NOT NULL,
    id         TEXT NOT NULL,
    bytes      BIGINT NOT NULL,
    expires_at BIGINT NOT NULL,
    PRIMARY KEY (key_id, id)
);
