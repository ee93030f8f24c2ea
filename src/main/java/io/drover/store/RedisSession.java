package io.drover.store;

import io.lettuce.core.ScriptOutputType;
import io.lettuce.core.api.StatefulRedisConnection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/**
 * A connection to Redis, together with the name under which this replica has joined on it.
 *
 * @param replica the replica's name, which is empty while a new connection is being tested
 * @param joinedAtNanos the time of the join, by {@link System#nanoTime}
 */
record RedisSession(StatefulRedisConnection<String, String> connection, String replica, long joinedAtNanos) {
    /** The number is the version of the layout of the keys, which replicas of different releases share. */
    private static final String KEY_PREFIX = "drover:1:";

    /** Sends the script. As {@code common.lua} expects, the first key is the set of replicas, and the first argument is this one. */
    CompletableFuture<List<String>> eval(RedisScript script, List<String> keys, List<String> arguments) {
        return connection
                .async()
                .<List<String>>eval(
                        script.text(),
                        ScriptOutputType.MULTI,
                        Stream.concat(Stream.of("replicas"), keys.stream())
                                .map(KEY_PREFIX::concat)
                                .toArray(String[]::new),
                        Stream.concat(Stream.of(replica), arguments.stream()).toArray(String[]::new))
                .toCompletableFuture();
    }
}
