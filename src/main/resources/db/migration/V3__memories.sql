-- generation changes when a conversation is replaced, so that a summary of the old one is not put on the new.
-- summary stands for the messages from summary_from up to, and not including, summary_to.
CREATE TABLE memories (
    key_id       TEXT NOT NULL,
    id           TEXT NOT NULL,
    generation   TEXT NOT NULL,
    updated_at   BIGINT NOT NULL,
    messages     INTEGER NOT NULL,
    bytes        BIGINT NOT NULL,
    summary      TEXT NOT NULL,
    summary_from INTEGER NOT NULL,
    summary_to   INTEGER NOT NULL,
    PRIMARY KEY (key_id, id)
);

-- message is JSON in Chat form. seq counts from 0.
CREATE TABLE memory_messages (
    key_id    TEXT NOT NULL,
    memory_id TEXT NOT NULL,
    seq       INTEGER NOT NULL,
    message   TEXT NOT NULL,
    PRIMARY KEY (key_id, memory_id, seq)
);
