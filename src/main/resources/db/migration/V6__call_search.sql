-- The defaults are for earlier calls, and for the rows that a replica of an earlier release still inserts.
ALTER TABLE calls ADD COLUMN error_message TEXT NOT NULL DEFAULT '';
ALTER TABLE calls ADD COLUMN skipped TEXT NOT NULL DEFAULT '[]';

CREATE INDEX calls_by_key_id ON calls (key_id, id, model, status);
CREATE INDEX calls_by_team ON calls (team, id, model, status) WHERE team <> '';
-- These two begin with id, so a new call is appended, and a search reads them newest first without sorting.
CREATE INDEX failed_calls ON calls (id, outcome, latency_ms, key_id, key_name, team, model) WHERE outcome <> 'ok';
CREATE INDEX slow_calls ON calls (id, latency_ms, key_id, key_name, team, model, status, outcome) WHERE latency_ms >= 1000;

-- The ids that providers gave to a call's attempts.
CREATE TABLE provider_requests (
    call_id    TEXT NOT NULL,
    request_id TEXT NOT NULL,
    PRIMARY KEY (call_id, request_id)
) ${clustered};
CREATE INDEX provider_requests_by_id ON provider_requests (request_id);
