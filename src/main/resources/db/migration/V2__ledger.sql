-- An id begins with its call's start time, so it serves for time ranges and paging too.
-- A call's tokens and cost are the sums over its attempts, which are a JSON array.
CREATE TABLE calls (
    id               TEXT PRIMARY KEY,
    started_at       BIGINT NOT NULL,
    key_id           TEXT NOT NULL,
    key_name         TEXT NOT NULL,
    team             TEXT NOT NULL,
    client           TEXT NOT NULL,
    session          TEXT NOT NULL,
    request_id       TEXT NOT NULL,
    trace_id         TEXT NOT NULL,
    dialect          TEXT NOT NULL,
    stream           BOOLEAN NOT NULL,
    model            TEXT NOT NULL,
    provider         TEXT NOT NULL,
    task             TEXT NOT NULL,
    cache            TEXT NOT NULL,
    rescued          BOOLEAN NOT NULL,
    status           INTEGER NOT NULL,
    outcome          TEXT NOT NULL,
    latency_ms       BIGINT NOT NULL,
    first_content_ms BIGINT,
    cost_usd         TEXT,
    attempts         TEXT NOT NULL
) ${clustered};
-- The columns after id let a search by several common values run within one index.
CREATE INDEX calls_by_key ON calls (key_name, id, model, status);
CREATE INDEX calls_by_model ON calls (model, id, status);
CREATE INDEX calls_by_status ON calls (status, id, key_name, model) WHERE status <> 200;
CREATE INDEX calls_by_session ON calls (session, id) WHERE session <> '';
CREATE INDEX calls_by_request ON calls (request_id, id) WHERE request_id <> '';
CREATE INDEX calls_by_trace ON calls (trace_id, id) WHERE trace_id <> '';

-- Calls that have reached a provider and not yet ended, as their latest journal line.
CREATE TABLE open_calls (
    id      TEXT PRIMARY KEY,
    replica TEXT NOT NULL,
    line    TEXT NOT NULL
);

-- grain is 'day' or 'hour', in UTC. The cost is cost_micros / 10^6 + cost_picos / 10^12 dollars, so sums stay exact.
-- within_N counts the calls that took at most N milliseconds and more than the N before it.
CREATE TABLE usage_totals (
    dimension          TEXT NOT NULL,
    grain              TEXT NOT NULL,
    starts_at          BIGINT NOT NULL,
    name               TEXT NOT NULL,
    calls              BIGINT NOT NULL,
    errors             BIGINT NOT NULL,
    rate_limited       BIGINT NOT NULL,
    rescued            BIGINT NOT NULL,
    cache_hits         BIGINT NOT NULL,
    cache_misses       BIGINT NOT NULL,
    estimated          BIGINT NOT NULL,
    unpriced           BIGINT NOT NULL,
    input_tokens       BIGINT NOT NULL,
    output_tokens      BIGINT NOT NULL,
    cache_read_tokens  BIGINT NOT NULL,
    cache_write_tokens BIGINT NOT NULL,
    cost_micros        BIGINT NOT NULL,
    cost_picos         BIGINT NOT NULL,
    latency_ms         BIGINT NOT NULL,
    within_5           BIGINT NOT NULL,
    within_10          BIGINT NOT NULL,
    within_20          BIGINT NOT NULL,
    within_35          BIGINT NOT NULL,
    within_60          BIGINT NOT NULL,
    within_100         BIGINT NOT NULL,
    within_160         BIGINT NOT NULL,
    within_250         BIGINT NOT NULL,
    within_400         BIGINT NOT NULL,
    within_600         BIGINT NOT NULL,
    within_1000        BIGINT NOT NULL,
    within_1500        BIGINT NOT NULL,
    within_2500        BIGINT NOT NULL,
    within_4000        BIGINT NOT NULL,
    within_6000        BIGINT NOT NULL,
    within_10000       BIGINT NOT NULL,
    within_15000       BIGINT NOT NULL,
    within_25000       BIGINT NOT NULL,
    within_40000       BIGINT NOT NULL,
    within_60000       BIGINT NOT NULL,
    within_120000      BIGINT NOT NULL,
    within_300000      BIGINT NOT NULL,
    within_900000      BIGINT NOT NULL,
    PRIMARY KEY (dimension, grain, starts_at, name)
) ${clustered};
CREATE INDEX sessions_by_cost ON usage_totals (grain, starts_at, cost_micros, name) WHERE dimension = 'session';
