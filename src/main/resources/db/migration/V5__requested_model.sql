-- The default is for earlier calls, and for the rows that a replica of an earlier release still inserts.
ALTER TABLE calls ADD COLUMN requested_model TEXT NOT NULL DEFAULT '';
