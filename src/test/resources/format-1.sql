-- A database as the first release leaves it. The checksums are those of its migrations, which must never change.
CREATE TABLE audit (id TEXT PRIMARY KEY, changed_at BIGINT NOT NULL, address TEXT NOT NULL, action TEXT NOT NULL,
    subject TEXT NOT NULL, detail TEXT NOT NULL);
CREATE TABLE calls (id TEXT PRIMARY KEY, started_at BIGINT NOT NULL, key_id TEXT NOT NULL, key_name TEXT NOT NULL, team
    TEXT NOT NULL, client TEXT NOT NULL, session TEXT NOT NULL, request_id TEXT NOT NULL, trace_id TEXT NOT NULL,
    dialect TEXT NOT NULL, stream BOOLEAN NOT NULL, model TEXT NOT NULL, provider TEXT NOT NULL, task TEXT NOT NULL,
    cache TEXT NOT NULL, rescued BOOLEAN NOT NULL, status INTEGER NOT NULL, outcome TEXT NOT NULL, latency_ms BIGINT NOT
    NULL, first_content_ms BIGINT, cost_usd TEXT, attempts TEXT NOT NULL) WITHOUT ROWID;
CREATE TABLE client_keys (id TEXT PRIMARY KEY, role TEXT NOT NULL, secret_hash TEXT NOT NULL UNIQUE, terms TEXT NOT
    NULL, created_at BIGINT NOT NULL, revoked_at BIGINT, revision BIGINT NOT NULL);
CREATE TABLE "flyway_schema_history" ("installed_rank" INT NOT NULL PRIMARY KEY, "version" VARCHAR(50), "description"
    VARCHAR(200) NOT NULL, "type" VARCHAR(20) NOT NULL, "script" VARCHAR(1000) NOT NULL, "checksum" INT, "installed_by"
    VARCHAR(100) NOT NULL, "installed_on" TEXT NOT NULL DEFAULT (strftime('%Y-%m-%d %H:%M:%f','now')), "execution_time"
    INT NOT NULL, "success" BOOLEAN NOT NULL);
CREATE TABLE key_revision (latest BIGINT NOT NULL);
CREATE TABLE open_calls (id TEXT PRIMARY KEY, replica TEXT NOT NULL, line TEXT NOT NULL);
CREATE TABLE usage_totals (dimension TEXT NOT NULL, grain TEXT NOT NULL, starts_at BIGINT NOT NULL, name TEXT NOT NULL,
    calls BIGINT NOT NULL, errors BIGINT NOT NULL, rate_limited BIGINT NOT NULL, rescued BIGINT NOT NULL, cache_hits
    BIGINT NOT NULL, cache_misses BIGINT NOT NULL, estimated BIGINT NOT NULL, unpriced BIGINT NOT NULL, input_tokens
    BIGINT NOT NULL, output_tokens BIGINT NOT NULL, cache_read_tokens BIGINT NOT NULL, cache_write_tokens BIGINT NOT
    NULL, cost_micros BIGINT NOT NULL, cost_picos BIGINT NOT NULL, latency_ms BIGINT NOT NULL, within_5 BIGINT NOT NULL,
    within_10 BIGINT NOT NULL, within_20 BIGINT NOT NULL, within_35 BIGINT NOT NULL, within_60 BIGINT NOT NULL,
    within_100 BIGINT NOT NULL, within_160 BIGINT NOT NULL, within_250 BIGINT NOT NULL, within_400 BIGINT NOT NULL,
    within_600 BIGINT NOT NULL, within_1000 BIGINT NOT NULL, within_1500 BIGINT NOT NULL, within_2500 BIGINT NOT NULL,
    within_4000 BIGINT NOT NULL, within_6000 BIGINT NOT NULL, within_10000 BIGINT NOT NULL, within_15000 BIGINT NOT
    NULL, within_25000 BIGINT NOT NULL, within_40000 BIGINT NOT NULL, within_60000 BIGINT NOT NULL, within_120000 BIGINT
    NOT NULL, within_300000 BIGINT NOT NULL, within_900000 BIGINT NOT NULL, PRIMARY KEY (dimension, grain, starts_at,
    name)) WITHOUT ROWID;
CREATE INDEX calls_by_key ON calls (key_name, id, model, status);
CREATE INDEX calls_by_model ON calls (model, id, status);
CREATE INDEX calls_by_status ON calls (status, id, key_name, model) WHERE status <> 200;
CREATE INDEX calls_by_session ON calls (session, id) WHERE session <> '';
CREATE INDEX calls_by_request ON calls (request_id, id) WHERE request_id <> '';
CREATE INDEX calls_by_trace ON calls (trace_id, id) WHERE trace_id <> '';
CREATE INDEX client_keys_by_revision ON client_keys (revision);
CREATE INDEX "flyway_schema_history_s_idx" ON "flyway_schema_history" ("success");
CREATE INDEX sessions_by_cost ON usage_totals (grain, starts_at, cost_micros, name) WHERE dimension = 'session';

INSERT INTO flyway_schema_history VALUES (1, '1', 'keys', 'SQL', 'V1__keys.sql', -161093109, '', '2026-08-14 11:00:00', 1, 1);
INSERT INTO flyway_schema_history VALUES (2, '2', 'ledger', 'SQL', 'V2__ledger.sql', -359404631, '', '2026-08-14 11:00:00', 1, 1);
INSERT INTO key_revision VALUES (1);
-- Its secret is drv-first.
INSERT INTO client_keys VALUES ('key_1', 'client', 'ac08746fa77a32fdcaee1dac9510bdf3adf25343b49724995cab606c4abd4f57',
    '{"name":"web","team":"crew","models":["m*"],"providers":["p2"],"rpm":1,"tpm":2,"max_concurrent":3,"budget":{"usd":9.5,"period":"total"},"allowed_ips":["127.0.0.0/8"],"best_priority":4,"expires_at":"2999-01-01T00:00:00Z"}',
    1786706395136, NULL, 1);
INSERT INTO audit VALUES ('change_01a000000000aaaaaaaaaaaaaaaa', 1786706395136, '127.0.0.1', 'key.change', 'key_1', '{"rpm":1}');
INSERT INTO calls VALUES ('call_01a000000000aaaaaaaaaaaaaaaa', 1786706395136, 'key_1', 'web', 'crew', 'curl', 's1', 'r1', 't1',
    'chat', 1, 'm2', 'p2', 'code', 'miss', 0, 200, 'ok', 70, 60, NULL,
    '[["m1","p1","k1","timeout",1,2,[[0,0,0,0,0],null,true,false,null]],["m2","p2","k2","ok",3,4,[[11,12,13,14,15],0.00000025,false,true,[1,2,0.3,4,5]]]]');
INSERT INTO open_calls VALUES ('call_01a000000000cccccccccccccccc', 'replica_1',
    '["call_01a000000000cccccccccccccccc",1786706395136,["key_1","web","crew","curl","","",""],["chat",false,"m2","p2","","",false],500,"interrupted",0,null,[["m2","p2","k2","interrupted",0,0,[[9,0,0,0,0],0.00000001,true,false,[1,2,null,null,null]]]]]');
INSERT INTO usage_totals VALUES ('key_id', 'day', 1786665600000, 'key_1', 1, 0, 0, 0, 0, 1, 0, 0, 11, 12, 13, 29, 500000, 240000, 70,
    0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0);
